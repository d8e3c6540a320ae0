//! Settles what the charges' words mean, so that the audit needs no word table.

use std::collections::BTreeMap;
use std::ops::Range;

use countersign_core::bill::{Bill, GroundedBill, MONTH_DAYS, Mark, Meaning, Period, ReadBill, Sense};
use countersign_core::document::Document;

use super::{period, words};
use crate::label::Label;

const SENSES: [(Sense, &str); 15] = [
    (Sense::Plan, words::PLAN),
    (Sense::Extra, words::EXTRA),
    (Sense::Pack, words::PACK),
    (Sense::Insurance, "protection|insurance"),
    (Sense::Overage, words::OVERAGE),
    (Sense::Data, words::DATA),
    (Sense::Voice, words::VOICE),
    (Sense::Messages, "sms|mms|text|texts"),
    (Sense::Cost, words::USAGE),
    (Sense::Cost, "charge*|cost*"),
    (Sense::Abroad, words::ABROAD),
    (Sense::OneOff, words::ONE_OFF),
    (Sense::Occasional, words::OCCASIONAL),
    (Sense::AboutPlan, "change|upgrade|usage"),
    (Sense::Earlier, words::EARLIER),
];

/// With its meanings, and nothing yet to prove it.
pub fn understood(bill: Bill) -> GroundedBill {
    let mut meanings = BTreeMap::new();
    for charge in bill.charges() {
        meanings.entry(charge.description.clone()).or_insert_with(|| meaning(&charge.description, bill.period));
    }
    GroundedBill { bill, meanings, subtotal: None, tax_rows: Vec::new(), unread_use: None, by_model: false }
}

/// The bill of an audit that was stored without its reading. Its sums held, so the rest of that total is tax.
pub fn recorded(bill: Bill, document: &Document) -> ReadBill {
    let mut grounded = understood(bill);
    grounded.tax_rows.extend(document.total.map(|total| total - grounded.net()));
    ReadBill::Grounded(Box::new(grounded))
}

fn meaning(description: &str, billed: Period) -> Meaning {
    let label = Label::new(description);
    let is_few_days = |pair: &[&str]| {
        pair[0].parse().is_ok_and(|days: i32| days < *MONTH_DAYS.start()) && Label::new(pair[1]).has(words::DAYS)
    };
    Meaning {
        is_tax: label.is_tax(),
        is_lump: label.has_only(&[words::SOME_EXTRAS]),
        is_part: label.has(words::PART_MONTH) || label.words().collect::<Vec<_>>().windows(2).any(is_few_days),
        days: period::find(description, Some(billed.end)).map(|printed| printed.readings[0]),
        marks: SENSES.iter().flat_map(|(sense, list)| marks(&label, *sense, list)).collect(),
    }
}

fn marks(label: &Label, sense: Sense, list: &str) -> Vec<Mark> {
    let mut marks: Vec<Mark> = label.find(list).map(|words| Mark { sense, words, around: None }).collect();
    let halves =
        list.split('|').flat_map(|phrase| phrase.match_indices(' ').map(|(at, _)| (&phrase[..at], &phrase[at + 1..])));
    for (head, tail) in halves {
        for first in label.find(head) {
            let split =
                |last: Range<usize>| Mark { sense, words: first.start..last.end, around: Some(first.end..last.start) };
            marks.extend(label.find(tail).find(|last| first.end < last.start).map(split));
        }
    }
    marks
}
