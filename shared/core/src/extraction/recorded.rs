//! Format 1 stored no extraction, so one is derived from its decision. No old reader is needed for that.

use super::by_country::Dates;
use super::field::Field;
use super::sums::{Line, Sum, Sums};
use super::whole::{Extraction, Party, ReaderId, Source};
use crate::document::{Document, Item};
use crate::proposal::{Printed, Proposal};
use crate::reason::{Code, Reason};

const READER: &str = "format-1";

/// Where a recorded reason is kept.
#[derive(Clone, Copy)]
enum Place {
    /// The decision finds it again from the document and the facts.
    Nowhere,
    Failures,
    Whole,
    Vendor,
    Country,
    Number,
    Order,
    Date,
    DueDate,
    Currency,
    Total,
    Tax,
}

/// Format 1's sentences no longer change, so their words tell the field where their code does not.
const WORDINGS: [(Place, &[&str]); 10] = [
    (Place::Nowhere, &[" cannot be checked.", ", and no vendor was read."]),
    (Place::Vendor, &["No vendor's name", "\" as the vendor."]),
    (Place::Country, &["The vendor was read as in "]),
    (Place::Number, &["the document's number"]),
    (Place::Order, &["the order number"]),
    (Place::Date, &["No date was found", "\" as its date.", "The date was read as", "\" is not certain."]),
    (Place::DueDate, &["\" as the due date."]),
    (Place::Currency, &["The currency was read as", "The attached e-invoice is in "]),
    (Place::Tax, &["\" as a tax", "\" as the tax.", "The page shows the tax ", "of tax, but the page shows"]),
    (
        Place::Total,
        &[
            "No total was found",
            "The total of ",
            "The total was read as",
            "The attached e-invoice has a total",
            "The page shows a ",
            "the total.",
            "the final total",
            "this document's total.",
            "seems to be the total",
            "proves the total",
            "may not be what was spent",
            "was paid or refunded.",
        ],
    ),
];

impl Extraction {
    /// Deciding it under the recorded facts, policy and day gives the same document and the same reasons. The
    /// document has the corrections of its time in it, except for the category and the card's charge.
    pub fn recorded(document: &Document, reasons: &[Reason]) -> Self {
        let party = |name: &Option<String>, tax_number: &Option<String>, country| Party {
            name: Field::of(name.clone(), None),
            tax_number: tax_number.clone(),
            country: Field::of(country, None),
        };
        let was_read = *document != Document::default() || reasons.iter().any(|reason| !is_failure(reason.code()));
        let recorded = Source::Recorded { paid: document.paid, lines_include_tax: document.lines_include_tax };
        let mut extraction = Self {
            reader: ReaderId { name: READER.to_owned(), hash: String::new() },
            source: if was_read { recorded } else { Source::Nothing },
            kind: document.kind,
            title: reasons.iter().find(|reason| reason.code() == Code::NotAReceipt).and_then(|reason| reason.region),
            exact: document.exact,
            seller: party(&document.vendor, &document.vendor_tax_number, document.country),
            buyer: party(&document.buyer, &document.buyer_tax_number, None),
            number: Field::of(document.number.clone(), None),
            other_numbers: document.other_numbers.clone(),
            order_number: Field::of(document.order_number.clone(), None),
            accounts: document.ibans.clone(),
            dates: Dates {
                issued: Field::of(document.date.iter().chain(&document.possible_dates).copied(), None),
                due: Field::of(document.due_date, None),
            },
            time: document.time,
            currency: Field::of(document.currency, None),
            total: Field::of(document.total, None),
            tax: Field::of([document.tax], None),
            tip: document.tip.abs(),
            sums: Sums {
                lines: document.lines.iter().map(line).collect(),
                lines_complete: document.lines_complete,
                adjustments: vec![document.adjustments.into()],
                prepaid: Some(document.prepaid.into()),
                ..Sums::default()
            },
            ..Self::default()
        };
        for reason in reasons {
            if let Some(doubts) = extraction.doubts_in(place(reason, document)) {
                doubts.push(reason.clone());
            }
        }
        extraction
    }

    /// Adds what a recorded document lacks of the proposal that it came from: the vendor's name as read and the
    /// proposed category, on both of which a limit can depend, and the boxes.
    pub fn proposed_as(mut self, proposal: &Proposal) -> Self {
        fn locate<T>(field: &mut Field<T>, printed: &Option<Printed>) {
            let region = printed.as_ref().and_then(|printed| printed.region);
            field.candidates.iter_mut().for_each(|candidate| candidate.region = region);
        }
        locate(&mut self.seller.name, &proposal.seller.name);
        locate(&mut self.number, &proposal.number);
        locate(&mut self.order_number, &proposal.order_number);
        locate(&mut self.dates.issued, &proposal.date);
        locate(&mut self.dates.due, &proposal.due_date);
        locate(&mut self.total, &proposal.total);
        self.seller.name.printed = proposal.seller.name.as_ref().map(|name| name.text.clone());
        self.category.clone_from(&proposal.category);
        self
    }

    fn doubts_in(&mut self, place: Place) -> Option<&mut Vec<Reason>> {
        Some(match place {
            Place::Nowhere => return None,
            Place::Failures => &mut self.failures,
            Place::Whole => &mut self.doubts,
            Place::Vendor => &mut self.seller.name.doubts,
            Place::Country => &mut self.seller.country.doubts,
            Place::Number => &mut self.number.doubts,
            Place::Order => &mut self.order_number.doubts,
            Place::Date => &mut self.dates.issued.doubts,
            Place::DueDate => &mut self.dates.due.doubts,
            Place::Currency => &mut self.currency.doubts,
            Place::Total => &mut self.total.doubts,
            Place::Tax => &mut self.tax.doubts,
        })
    }
}

fn is_failure(code: Code) -> bool {
    matches!(code, Code::UnreadableFile | Code::Abstained | Code::ReaderFailed)
}

fn place(reason: &Reason, document: &Document) -> Place {
    match reason.code() {
        code if is_failure(code) => Place::Failures,
        Code::AmbiguousDate if document.date.is_none() => Place::Date,
        Code::AmbiguousCurrency if document.currency.is_none() => Place::Currency,
        Code::AmbiguousDate | Code::AmbiguousCurrency | Code::SeveralDocuments => Place::Whole,
        Code::Arithmetic => Place::Total,
        Code::TaxRate => Place::Tax,
        Code::MissingField | Code::Unwitnessed | Code::LowConfidence => {
            let sentence = reason.to_string();
            let worded = WORDINGS.iter().find(|(_, phrases)| phrases.iter().any(|phrase| sentence.contains(phrase)));
            match worded {
                // A model's own doubt can have any words.
                Some((Place::Nowhere, _)) if reason.code() != Code::MissingField => Place::Whole,
                Some((place, _)) => *place,
                None => Place::Whole,
            }
        }
        _ => Place::Nowhere,
    }
}

fn line(item: &Item) -> Line {
    Line {
        code: item.code.clone(),
        description: item.description.clone(),
        quantity: item.quantity,
        price: item.unit_price,
        percent: item.tax_percent.map(Sum::from),
        amount: item.amount.into(),
        ..Line::default()
    }
}
