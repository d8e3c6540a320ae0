//! A total needs support, and must be an amount in its currency.

use countersign_core::document::Document;
use countersign_core::extraction::Source;
use countersign_core::money::printed_scale;
use countersign_core::reason::{Cause, ReadingFault, Reason, Subject};
use rust_decimal::Decimal;

use super::figures::Figures;
use crate::corrections::Corrections;

/// `is_proved` says that other figures come to the total exactly.
pub fn check(read: &Figures, document: &Document, corrections: &Corrections, is_proved: bool) -> Vec<Reason> {
    let mut reasons = if corrections.total.is_some() { Vec::new() } else { as_read(read, document, is_proved) };
    if let Some((total, currency)) = document.total.zip(document.currency)
        && is_finer(total, currency.scale())
    {
        reasons.push(Reason::from(ReadingFault::TooFine(total.abs())).at(read.extraction.total.region()));
    }
    reasons
}

fn as_read(read: &Figures, document: &Document, is_proved: bool) -> Vec<Reason> {
    let (extraction, field) = (read.extraction, &read.extraction.total);
    let Some(total) = read.total else { return field.doubts_with(ReadingFault::NoTotal.into()) };
    let mut reasons = field.doubts.clone();
    let is_not_shown =
        |doubt: &Reason| matches!(doubt.cause, Cause::Reading(ReadingFault::NotShown { what: Subject::Total, .. }));
    if extraction.source != Source::Page || reasons.iter().any(is_not_shown) {
        return reasons;
    }
    let at_total = |fault: ReadingFault| Reason::from(fault).at(total.region);
    if is_finer(total.value, read.scale()) {
        reasons.push(at_total(ReadingFault::TooFine(total.value)));
    }
    let parses_otherwise = |currency: &_| extraction.sums.differ_at_scales.contains(&printed_scale(Some(*currency)));
    reasons.extend(document.currency.filter(parses_otherwise).map(ReadingFault::OtherScale).map(at_total));
    if !is_proved && field.support.is_empty() {
        // That it is faint, too, adds nothing.
        reasons.retain(|doubt| !matches!(doubt.cause, Cause::Reading(ReadingFault::Faint(_))));
        reasons.push(at_total(ReadingFault::Unproved(total.value)));
    }
    reasons
}

fn is_finer(total: Decimal, scale: u32) -> bool {
    total.normalize().scale() > scale
}
