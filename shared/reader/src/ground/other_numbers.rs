//! The other numbers that a page prints for the same purchase, as a payment receipt does its invoice's.
//! The page gives them whatever the reader says.

use countersign_core::extraction::Extraction;
use countersign_core::names::fold;
use countersign_core::proposal::Kind;
use rust_decimal::Decimal;

use crate::text::figures::Role;
use crate::text::references::{self, Names};
use crate::text::sheet::{Sheet, Span};
use crate::text::survey::Survey;
use crate::text::words::Term;

const MAX_NUMBERS: usize = 3;
/// A card terminal soon uses a shorter number again.
const MIN_SLIP_CHARS: usize = 5;
/// These say that a number is of another purchase.
const ELSEWHERE: [Term; 7] =
    [Term::Previous, Term::Deposit, Term::CreditNote, Term::Refund, Term::Order, Term::PurchaseOrder, Term::Statement];

pub fn find(survey: &Survey, found: &Extraction) -> Vec<String> {
    let is_refund = found.sums.is_negative || found.total.best().is_some_and(|total| *total < Decimal::ZERO);
    // A refund cites the purchase that it undoes.
    if is_refund || found.kind == Kind::CreditNote {
        return Vec::new();
    }
    let (sheet, is_receipt) = (&survey.sheet, confirms_payment(survey));
    // After its own number, an invoice names other invoices: its instalments, or one that it replaces.
    let labelled = survey.named(Names::Document).enumerate();
    let labelled = labelled.filter(|(at, number)| is_receipt || *at == 0 || number.caption.has(Term::Receipt));
    let cited = if is_receipt { references::cited_invoices(sheet) } else { Vec::new() };
    let mut spans: Vec<(bool, &Span)> = labelled.map(|(_, it)| (!it.caption.has(Term::Invoice), &it.span)).collect();
    spans.extend(cited.iter().map(|span| (false, span)));
    spans.retain(|(is_no_invoices, span)| !is_no_invoices || span.range.len() >= MIN_SLIP_CHARS);
    spans.sort_by_key(|(is_no_invoices, _)| *is_no_invoices);

    // A number may have a space in it, and its parts are then no numbers.
    let own = [&found.number, &found.order_number].into_iter().filter_map(|field| field.best());
    let own: Vec<String> = own.flat_map(|number| number.split(' ').chain([number.as_str()])).map(fold).collect();
    let mut numbers: Vec<String> = Vec::new();
    for (_, span) in spans.into_iter().filter(|(_, span)| !is_of_another_purchase(survey, span)) {
        let key = fold(sheet.text(span));
        if !own.contains(&key) && numbers.iter().all(|known| fold(known) != key) {
            numbers.push(sheet.text(span).to_owned());
        }
        if numbers.len() == MAX_NUMBERS {
            break;
        }
    }
    numbers
}

/// A receipt that gives its invoice's number can pass for an invoice, so its heading counts too.
fn confirms_payment(survey: &Survey) -> bool {
    let mut headings = survey.sheet.cells().filter(|cell| cell.phrase.is_plain() && !cell.phrase.has(Term::Invoice));
    survey.kind.is_from_till()
        || headings.any(|cell| {
            cell.phrase.has(Term::Receipt) && cell.phrase.has_only(&[Term::Receipt, Term::Paid, Term::Number])
        })
}

fn is_of_another_purchase(survey: &Survey, number: &Span) -> bool {
    let is_earlier_sum = survey.figures_in(number.row).iter().any(|f| f.is(&[Role::Previous, Role::Deposit]));
    is_earlier_sum || says_elsewhere(&survey.sheet, number)
}

fn says_elsewhere(sheet: &Sheet, number: &Span) -> bool {
    sheet.caption(number).has_any(&ELSEWHERE) || sheet.opening(number).has_any(&ELSEWHERE)
}
