//! The first half of `decide`: the document that an extraction comes to, and whether its own figures bear it out.

mod amounts;
mod arithmetic;
mod en16931;
mod figures;
mod setting;
mod tax_rates;
mod total;
mod vat;

use countersign_core::document::Document;
use countersign_core::extraction::{Extraction, Field, Source};
use countersign_core::reason::{BooksFault, Cause, ReadingFault, Reason};

use self::figures::Figures;
use self::setting::Setting;
use crate::corrections::{Correctable, Corrections};
use crate::facts::ConfirmedVendor;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Examination {
    /// Filled in as far as possible, whatever the reasons.
    pub document: Document,
    pub reasons: Vec<Reason>,
    /// About the document's `vat`. They are reasons only where they could change what a tenant claims or owes.
    pub vat_doubts: Vec<Reason>,
    /// About what is paid or withheld. A reviewer who types either lifts them.
    pub payment_doubts: Vec<Reason>,
}

/// Gives every reason that needs neither the policy nor another document.
///
/// A correction replaces its field and drops that field's doubts. What else was read stays as it was shown.
pub fn examine(extraction: &Extraction, corrections: &Corrections, confirmed: &ConfirmedVendor) -> Examination {
    let shown = Setting::read(extraction, confirmed);
    let setting = shown.corrected(extraction, confirmed, corrections);
    let read = Figures::read(extraction, &shown);
    let figures = read.corrected(&setting, corrections);

    let mut document = identity(extraction, corrections, confirmed);
    setting.fill(&mut document, corrections);
    amounts::fill(&mut document, &read, &figures, corrections);

    let mut reasons = extraction.failures.clone();
    if has_something_to_check(extraction, corrections) {
        let mut found = Vec::new();
        found.extend(not_bookable(extraction));
        found.extend(extraction.doubts.clone());
        found.extend(vendor(extraction, corrections, confirmed));
        found.extend(doubts(&extraction.number, corrections.names(Correctable::Number)));
        found.extend(doubts(&extraction.order_number, corrections.names(Correctable::Order)));
        found.extend(setting.reasons(extraction, corrections));
        found.extend(doubts(&extraction.tax, corrections.names(Correctable::Tax)));
        found.extend(extraction.line_doubts.iter().filter(|_| document.order_number.is_some()).cloned());
        found.extend(sums(&figures, &read, &document, corrections));
        found.extend(misspelt_category(corrections, confirmed));
        found.into_iter().for_each(|reason| reason.add_to(&mut reasons));
    }
    let mut found = Examination { document, reasons, vat_doubts: Vec::new(), payment_doubts: Vec::new() };
    if has_something_to_check(extraction, corrections) && !matches!(extraction.source, Source::Recorded { .. }) {
        rest_of_entry(&mut found, &figures, corrections);
    }
    found
}

/// What a decision of format 1 did not have: the VAT, the card and the due date that the terms give.
fn rest_of_entry(found: &mut Examination, figures: &Figures, corrections: &Corrections) {
    let (document, settlement) = (&mut found.document, &figures.extraction.settlement);
    let (vat, vat_doubts) = vat::of(figures, document, corrections);
    (document.vat, found.vat_doubts) = (Some(vat), vat_doubts);
    document.card = settlement.card.clone().filter(|_| !document.paid.is_zero());
    if let Some(terms) = settlement.terms.as_ref().filter(|_| !corrections.names(Correctable::DueDate)) {
        document.due_date = document.date.and_then(|issued| terms.due(issued));
    }
    let is_paid_by_figures = !document.kind.is_from_till() && Some(document.paid + document.withheld) == document.total;
    if !is_paid_by_figures {
        found.payment_doubts.clone_from(&settlement.doubts);
    }
}

/// Of a file that no reader got through, the failure says all, until a reviewer types it in.
pub(crate) fn has_something_to_check(extraction: &Extraction, corrections: &Corrections) -> bool {
    extraction.source != Source::Nothing || extraction.failures.is_empty() || !corrections.is_empty()
}

fn identity(extraction: &Extraction, corrections: &Corrections, confirmed: &ConfirmedVendor) -> Document {
    let Extraction { seller, buyer, .. } = extraction;
    let typed = |text: &Option<String>| text.as_ref().map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
    let corrected = |name, text, read: &Field<String>| corrections.replace(name, &typed(text), read.best().cloned());
    let remembered = confirmed.name.as_ref().filter(|_| !matches!(extraction.source, Source::Recorded { .. }));
    Document {
        kind: extraction.kind,
        exact: extraction.exact,
        vendor: typed(&corrections.vendor).or_else(|| remembered.or(seller.name.best()).cloned()),
        vendor_tax_number: seller.tax_number.clone(),
        buyer: buyer.name.best().cloned(),
        buyer_tax_number: buyer.tax_number.clone(),
        number: corrected(Correctable::Number, &corrections.number, &extraction.number),
        other_numbers: extraction.other_numbers.clone(),
        order_number: corrected(Correctable::Order, &corrections.order_number, &extraction.order_number),
        time: extraction.time,
        ibans: extraction.accounts.clone(),
        ..Document::default()
    }
}

fn doubts<T>(field: &Field<T>, is_corrected: bool) -> Vec<Reason> {
    if is_corrected { Vec::new() } else { field.doubts.clone() }
}

fn not_bookable(extraction: &Extraction) -> Option<Reason> {
    let kind = extraction.kind;
    (!kind.is_bookable()).then(|| Reason::from(ReadingFault::NotBookable(kind)).at(extraction.title))
}

fn vendor(extraction: &Extraction, corrections: &Corrections, confirmed: &ConfirmedVendor) -> Vec<Reason> {
    let name = &extraction.seller.name;
    if corrections.vendor.is_some() {
        return Vec::new();
    }
    match name.best() {
        None => name.doubts_with(ReadingFault::NoVendor.into()),
        Some(read) if confirmed.was_replaced => {
            let replaced = Reason::from(BooksFault::ReplacedVendor { name: read.clone() }).at(name.region());
            name.doubts.iter().cloned().chain([replaced]).collect()
        }
        Some(_) => {
            let is_settled = |doubt: &Reason| {
                confirmed.name.is_some() && matches!(doubt.cause, Cause::Reading(ReadingFault::UncertainVendor(_)))
            };
            name.doubts.iter().filter(|doubt| !is_settled(doubt)).cloned().collect()
        }
    }
}

fn sums(figures: &Figures, read: &Figures, document: &Document, corrections: &Corrections) -> Vec<Reason> {
    let (mut reasons, is_proved) = match figures.extraction.source {
        Source::Page | Source::Nothing => {
            let reconciled = arithmetic::reconcile(figures);
            (reconciled.reasons, reconciled.is_proved)
        }
        Source::EInvoice => (en16931::reconcile(figures), true),
        Source::Recorded { .. } => (Vec::new(), true),
    };
    reasons.extend(total::check(read, document, corrections, is_proved));
    reasons.extend(tax_rates::check(figures, document, corrections));
    reasons
}

fn misspelt_category(corrections: &Corrections, confirmed: &ConfirmedVendor) -> Option<Reason> {
    let category = confirmed.misspelt_category.clone().filter(|_| corrections.category.is_none())?;
    Some(BooksFault::MisspeltCategory { category }.into())
}
