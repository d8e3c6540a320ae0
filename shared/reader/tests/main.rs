//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod countries;
mod invoices;
mod misreadings;
mod receipts;
mod sellers;

use countersign_core::page::Witness;
use countersign_rules::examine::{Examination, examine};
use countersign_rules::facts::ConfirmedVendor;
use countersign_testing::page;

fn examined(witness: &Witness) -> Examination {
    examine(&countersign_reader::read(witness), witness, &ConfirmedVendor::default())
}

/// The date and the total that would be booked, or else the codes of the reasons.
fn outcome(witness: &Witness) -> String {
    let Examination { document, reasons } = examined(witness);
    let mut codes: Vec<String> = reasons.iter().map(|reason| reason.code.to_string()).collect();
    codes.sort();
    codes.dedup();
    match document.date.zip(document.money()) {
        Some((date, total)) if codes.is_empty() => format!("{date} {total}"),
        _ => codes.join(" "),
    }
}

/// The pages of a file in `pages/`. Each follows a line `== what it shows: outcome`.
fn cases(file: &str) -> Vec<(&str, &str, &str)> {
    let cases = file.split("== ").skip(1).map(|case| {
        let (heading, page) = case.split_once('\n').unwrap();
        let (name, expected) = heading.rsplit_once(": ").unwrap();
        (name, expected, page)
    });
    cases.collect()
}

fn assert_outcomes(file: &str, witness: fn(&str) -> Witness) {
    let wrong = cases(file).into_iter().filter_map(|(name, expected, page)| {
        let page = witness(&page.replace("(next page)", "\u{c}"));
        let found = outcome(&page);
        (found != expected).then(|| format!("{name}: {found}, not {expected} {:?}", examined(&page).reasons))
    });
    let wrong: Vec<String> = wrong.collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
