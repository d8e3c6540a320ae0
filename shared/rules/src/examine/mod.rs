//! The first half of `decide`: what a proposal says, and whether the page and its own arithmetic bear it out.

mod arithmetic;
mod attached;
mod date_doubts;
mod dates;
mod en16931;
mod figures;
mod identity;
mod setting;
mod sums;
mod tax_rates;
mod total;

use rust_decimal::Decimal;

use self::sums::Sums;
use crate::facts::ConfirmedVendor;
use countersign_core::document::Document;
use countersign_core::money::round;
use countersign_core::page::{Region, Witness};
use countersign_core::proposal::{Kind, Origin, Printed, Proposal};
use countersign_core::reason::{Code, Reason};
use countersign_reader::text::amount::Notation;
use countersign_reader::text::sheet::Span;
use countersign_reader::text::survey::Survey;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Examination {
    /// Filled in as far as possible, whatever the reasons.
    pub document: Document,
    pub reasons: Vec<Reason>,
}

/// Gives every reason that needs neither the policy nor the table.
pub fn examine(proposal: &Proposal, witness: &Witness, confirmed: &ConfirmedVendor) -> Examination {
    let survey = Survey::of(witness);
    let mut case = Case { proposal, survey: &survey, reasons: Vec::new() };
    let mut document = Document {
        kind: kind(&mut case),
        exact: proposal.origin == Origin::EInvoice || witness.is_exact(),
        ..Document::default()
    };
    single_document(&mut case);
    identity::read(&mut case, &mut document);
    setting::read(&mut case, confirmed, &mut document);
    let notation = Notation { currency: document.currency.or(survey.notation.currency), ..survey.notation };
    let sums = Sums::parse(&mut case, notation);
    let adjustments = if proposal.origin == Origin::EInvoice {
        attached::witness(&mut case, &sums, &document);
        en16931::reconcile(&mut case, &sums)
    } else {
        figures::witness(&mut case, &sums, &document);
        let reconciled = arithmetic::reconcile(&mut case, &sums, document.country);
        total::witness(&mut case, &sums, reconciled.is_proved);
        reconciled.adjustments
    };
    tax_rates::check(&mut case, &sums, &document);
    proposal.doubts.iter().for_each(|doubt| case.object(Code::LowConfidence, doubt.clone(), None));
    sums.fill(&mut document, proposal, adjustments);
    document.total = document.total.map(|total| round(total, notation.scale()));
    Examination { document, reasons: case.reasons }
}

/// A proposal under examination.
struct Case<'a> {
    proposal: &'a Proposal,
    survey: &'a Survey,
    reasons: Vec<Reason>,
}

impl Case<'_> {
    fn object(&mut self, code: Code, message: impl Into<String>, region: Option<Region>) {
        let reason = Reason::new(code, message).at(region);
        if !self.reasons.contains(&reason) {
            self.reasons.push(reason);
        }
    }

    fn needs_witness(&self, printed: &Printed) -> bool {
        !printed.canonical && self.proposal.origin != Origin::EInvoice
    }

    fn not_on_page(&mut self, what: &str, printed: &Printed) {
        let message = format!("The page does not show \"{}\" as {what}.", printed.text);
        self.object(Code::Unwitnessed, message, printed.region);
    }

    fn left_out(&mut self, what: &str, span: &Span) {
        let message = format!("The page shows {what} \"{}\", which the reading lacks.", self.survey.sheet.text(span));
        self.object(Code::Unwitnessed, message, Some(self.survey.sheet.region(span)));
    }
}

/// The page says whether it is a receipt, a slip or an invoice. A reader can only add that it is none of them.
fn kind(case: &mut Case) -> Kind {
    let (proposed, survey) = (case.proposal.kind, case.survey);
    let title = survey.title.as_ref().map(|title| survey.sheet.region(title));
    // Some generators attach an invoice's XML to whatever they print.
    let is_titled_otherwise = title.is_some() && never_booked(survey.kind).is_some();
    let shown = if case.proposal.origin == Origin::EInvoice && !is_titled_otherwise { proposed } else { survey.kind };
    let kind = if never_booked(proposed).is_some() { proposed } else { shown };
    if let Some(what) = never_booked(kind) {
        case.object(Code::NotAReceipt, format!("This is {what}, which is not booked."), title);
    }
    kind
}

fn never_booked(kind: Kind) -> Option<&'static str> {
    match kind {
        Kind::Receipt | Kind::CardSlip | Kind::Invoice | Kind::CreditNote => None,
        Kind::DeliveryNote => Some("a delivery note"),
        Kind::Quote => Some("a quote or an order confirmation"),
        Kind::ProForma => Some("a pro-forma or a draft, or a sale that was cancelled or declined"),
        Kind::Reminder => Some("a reminder"),
        Kind::Statement => Some("a statement"),
        Kind::Other => Some("a document other than a receipt or an invoice"),
    }
}

fn single_document(case: &mut Case) {
    let second = case.survey.second_document.as_ref();
    if case.proposal.several || second.is_some() {
        let message = "The file holds more than one receipt or invoice. Send each as a file of its own.";
        case.object(Code::SeveralDocuments, message, second.map(|span| case.survey.sheet.region(span)));
    }
}

fn is_within(one: Decimal, other: Decimal, slack: Decimal) -> bool {
    (one - other).abs() <= slack
}
