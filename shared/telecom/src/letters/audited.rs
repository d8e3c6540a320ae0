//! What the letter and the summary are both written from.

use countersign_core::document::Document;
use countersign_core::money::Money;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::blocks::Block;
use crate::audit::{Audit, Finding};
use crate::contract::{Contract, MB_PER_GB};

/// A bill, with the contract that it was audited against.
#[derive(Clone, Copy, Debug)]
pub struct Audited<'a> {
    pub contract: &'a Contract,
    pub document: &'a Document,
    pub audit: &'a Audit,
}

impl<'a> Audited<'a> {
    /// The credit to ask of the carrier, before tax.
    pub fn recoverable(self) -> Money {
        self.money(self.errors().map(|finding| finding.amount).sum())
    }

    pub fn monthly_savings(self) -> Money {
        self.money(self.savings().map(|finding| finding.amount).sum())
    }

    pub(super) fn errors(self) -> impl Iterator<Item = &'a Finding> {
        self.audit.findings.iter().filter(|finding| finding.rule.is_carrier_error())
    }

    pub(super) fn savings(self) -> impl Iterator<Item = &'a Finding> {
        self.audit.findings.iter().filter(|finding| !finding.rule.is_carrier_error())
    }

    pub(super) fn money(self, amount: Decimal) -> Money {
        Money::new(amount, self.contract.currency)
    }

    pub(super) fn name(self) -> String {
        match &self.document.number {
            Some(number) => format!("bill {number}"),
            None => format!("the bill for {}", self.period()),
        }
    }

    fn period(self) -> String {
        format!("{} to {}", day(self.audit.bill.period.start), day(self.audit.bill.period.end))
    }

    pub(super) fn references(self) -> Block {
        let facts = [
            ("Account", Some(self.contract.account.clone())),
            ("Bill number", self.document.number.clone()),
            ("Bill date", self.document.date.map(day)),
            ("Billing period", Some(self.period())),
        ];
        Block::Facts(facts.into_iter().filter_map(|(name, value)| Some((name, value?))).collect())
    }
}

/// With the month's name, which no country reads in another order.
pub fn day(date: Date) -> String {
    date.strftime("%-d %B %Y").to_string()
}

/// Enough decimals to tell an idle line from an unused one.
pub fn data(mb: Decimal) -> String {
    if mb < MB_PER_GB {
        format!("{} MB", mb.round_dp(1).normalize())
    } else {
        format!("{} GB", (mb / MB_PER_GB).round_dp(2).normalize())
    }
}
