//! Whether all of a bill was read.

use rust_decimal::Decimal;

use super::bill::{Bill, Usage, sum};
use super::cell::Cell;
use super::words::{DATA, Label, TAX, USAGE, VOICE};
use countersign_core::document::Document;
use countersign_core::page::Witness;
use countersign_core::reason::{Code, Reason};
use countersign_reader::text::amount::Notation;

const MAX_TAX_ROWS: usize = 20;

/// The charges make the subtotal, and with the taxes the current charges. So no line is missing.
pub(super) fn check_sum(
    bill: &Bill,
    subtotal: Option<Decimal>,
    witness: &Witness,
    document: &Document,
    notation: Notation,
) -> Option<Reason> {
    let charges = || bill.services.iter().flat_map(|service| &service.charges).chain(&bill.account_charges);
    let (all, net) = (sum(charges()), sum(charges().filter(|charge| !charge.is_tax())));
    let of_lines = sum(bill.services.iter().flat_map(|service| &service.charges));
    let wrong = |message: String| Some(Reason::new(Code::Arithmetic, message));
    if let Some(subtotal) = subtotal.filter(|subtotal| ![all, net, of_lines].contains(subtotal)) {
        return wrong(format!("The lines' charges add up to {net}, but the bill's subtotal is {subtotal}."));
    }
    let Some(total) = document.total else {
        return Some(Reason::new(Code::MissingField, "The bill's current charges could not be read."));
    };
    if total == net && !document.tax.is_zero() {
        return wrong(format!("The lines' charges include {} of tax, and a contract's prices do not.", document.tax));
    }
    let taxes = tax_rows(witness, notation);
    let is_tax = |gap: Decimal| {
        let runs =
            (0..taxes.len()).flat_map(|first| (first..taxes.len()).take(MAX_TAX_ROWS).map(move |last| first..=last));
        [Decimal::ZERO, document.tax].contains(&gap)
            || runs.into_iter().any(|run| taxes[run].iter().sum::<Decimal>() == gap)
    };
    // The subtotal has proved the lines, so a discount or a fee on the whole bill may follow it.
    let is_adjusted = subtotal.is_some() && net + document.adjustments + document.tax == total;
    if is_tax(total - net) || is_tax(total - all) || is_adjusted {
        return None;
    }
    wrong(format!("The lines' charges add up to {net}, which with tax does not make the current charges of {total}."))
}

fn tax_rows(witness: &Witness, notation: Notation) -> Vec<Decimal> {
    let rows = witness.rows().filter(|row| {
        let label = Label::new(&row.text());
        label.has(TAX) || label.has("fees")
    });
    rows.filter_map(|row| {
        notation.money(&Cell::all(row).last()?.text).or_else(|| notation.money(&row.words.last()?.text))
    })
    .collect()
}

/// With no use read, no saving can be found, and the bill would pass for clean.
pub(super) fn check_usage_was_read(bill: &Bill, witness: &Witness) -> Option<Reason> {
    if bill.services.iter().any(|service| service.usage != Usage::default()) {
        return None;
    }
    let descriptions: Vec<&str> =
        bill.services.iter().flat_map(|s| &s.charges).map(|c| c.description.as_str()).collect();
    let shows_use = witness.rows().find(|row| {
        let text = row.text();
        let label = Label::new(&text);
        let is_use = label.has(USAGE) && (label.has(DATA) || label.has(VOICE)) || label.has(DATA) && label.has(VOICE);
        is_use && !descriptions.iter().any(|description| text.contains(description))
    })?;
    let message = "The bill shows its lines' use of data and minutes, but that could not be read.";
    Some(Reason::new(Code::MissingField, message).at(shows_use.region()))
}
