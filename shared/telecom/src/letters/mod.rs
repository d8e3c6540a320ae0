//! The dispute letter for the carrier and the summary for the customer, as Markdown and PDF.
//!
//! Both are built as a list of blocks, which either format then sets. The same audit gives the same bytes.

mod blocks;
mod guard;
mod letter;
mod markdown;
mod pdf;
mod summary;
mod wording;

use crate::{Audit, Contract, Finding, MB_PER_GB};
use countersign_core::document::Document;
use countersign_core::money::Money;
use jiff::civil::Date;
use rust_decimal::Decimal;

pub use guard::Refusal;
pub use pdf::PdfError;
pub use wording::{INSTRUCTIONS, Sentence, Wording};

pub const LETTER_FILES: [&str; 2] = ["letter.md", "letter.pdf"];
const SUMMARY_FILES: [&str; 2] = ["summary.md", "summary.pdf"];

/// A bill, with the contract that it was audited against.
#[derive(Clone, Copy, Debug)]
pub struct Audited<'a> {
    pub contract: &'a Contract,
    pub document: &'a Document,
    pub audit: &'a Audit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

/// With nothing to dispute there is no letter.
pub fn files(bill: Audited<'_>, wording: &Wording) -> Result<Vec<File>, PdfError> {
    let letter = bill.errors().next().map(|_| (LETTER_FILES, letter::blocks(bill, wording)));
    let mut files = Vec::new();
    for ([as_text, as_pdf], blocks) in letter.into_iter().chain([(SUMMARY_FILES, summary::blocks(bill, wording))]) {
        files.push(File { name: as_text, bytes: markdown::render(&blocks).into_bytes() });
        files.push(File { name: as_pdf, bytes: pdf::render(&blocks)? });
    }
    Ok(files)
}

impl<'a> Audited<'a> {
    pub fn file_names(self) -> Vec<&'static str> {
        let letter = self.errors().next().map(|_| LETTER_FILES);
        letter.into_iter().flatten().chain(SUMMARY_FILES).collect()
    }

    /// The credit to ask of the carrier, before tax.
    pub fn recoverable(self) -> Money {
        self.money(self.errors().map(|finding| finding.amount).sum())
    }

    pub fn monthly_savings(self) -> Money {
        self.money(self.savings().map(|finding| finding.amount).sum())
    }

    fn errors(self) -> impl Iterator<Item = &'a Finding> {
        self.audit.findings.iter().filter(|finding| finding.rule.is_carrier_error())
    }

    fn savings(self) -> impl Iterator<Item = &'a Finding> {
        self.audit.findings.iter().filter(|finding| !finding.rule.is_carrier_error())
    }

    fn money(self, amount: Decimal) -> Money {
        Money::new(amount, self.contract.currency)
    }

    fn name(self) -> String {
        match &self.document.number {
            Some(number) => format!("bill {number}"),
            None => format!("the bill for {}", self.period()),
        }
    }

    fn period(self) -> String {
        format!("{} to {}", day(self.audit.bill.period.start), day(self.audit.bill.period.end))
    }

    fn references(self) -> blocks::Block {
        let facts = [
            ("Account", Some(self.contract.account.clone())),
            ("Bill number", self.document.number.clone()),
            ("Bill date", self.document.date.map(day)),
            ("Billing period", Some(self.period())),
        ];
        blocks::Block::Facts(facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }
}

/// With the month's name, which no country reads in another order.
fn day(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Enough decimals to tell an idle line from an unused one.
fn data(mb: Decimal) -> String {
    if mb < MB_PER_GB {
        format!("{} MB", mb.round_dp(1).normalize())
    } else {
        format!("{} GB", (mb / MB_PER_GB).round_dp(2).normalize())
    }
}
