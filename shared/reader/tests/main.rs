//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod codes;
mod countries;
mod einvoice;
mod entries;
mod grounding;
mod invoices;
mod misreadings;
mod parsing;
mod receipts;
mod sellers;
mod stored;

use countersign_core::extraction::Extraction;
use countersign_core::page::Witness;
use countersign_core::proposal::{Proposal, Reading};
use countersign_reader::Reader;
use countersign_rules::corrections::Corrections;
use countersign_rules::examine::{Examination, examine};
use countersign_rules::facts::ConfirmedVendor;
use countersign_testing::page;
use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

fn proposed(witness: &Witness) -> Proposal {
    let reader = Reader::builtin();
    reader.propose(&reader.survey(witness))
}

fn grounded(proposal: &Proposal, witness: &Witness) -> Extraction {
    let reader = Reader::builtin();
    reader.extract(&reader.survey(witness), &[Reading::Proposed(Box::new(proposal.clone()))])
}

fn read_by(reader: &Reader, witness: &Witness) -> Extraction {
    let survey = reader.survey(witness);
    reader.extract(&survey, &[Reading::Proposed(Box::new(reader.propose(&survey)))])
}

fn extracted(witness: &Witness) -> Extraction {
    read_by(&Reader::builtin(), witness)
}

fn uncorrected(extraction: &Extraction) -> Examination {
    examine(extraction, &Corrections::default(), &ConfirmedVendor::default())
}

fn examined(witness: &Witness) -> Examination {
    uncorrected(&extracted(witness))
}

/// The date and the total that would be booked, or else the codes of the reasons.
fn outcome(witness: &Witness) -> String {
    let Examination { document, reasons, .. } = examined(witness);
    let mut codes: Vec<String> = reasons.iter().map(|reason| reason.code().to_string()).collect();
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
