//! From a decision to its entry, whether the policy books it or a reviewer does.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::decide::{self, Decision, Outcome};
use crate::duplicates;
use crate::entry::{Account, Entry, Posting};
use crate::orders::Billing;
use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::money::{Currency, Money};

/// What a reviewer says when booking. An automatic booking has the default terms.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    pub extent: Extent,
    /// The document that it seems to repeat is another purchase.
    pub separate_purchase: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    #[default]
    AsBilled,
    /// Only what was ordered and delivered, at the order's prices.
    Adjusted,
    /// Only what is left after a deposit that is booked already.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Booking {
    pub entry: Entry,
    pub terms: Terms,
    /// The quantities that it takes from an order.
    pub billing: Option<Billing>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("it cannot be booked without its {0}")]
    Missing(&'static str),
    #[error("it cannot be booked without an exchange rate, or the amount that the card was charged in {0}")]
    NoRate(Currency),
    #[error("the same purchase is booked as document {}; approve this one only as a separate purchase", .0.short())]
    AlreadyBooked(DocumentId),
    #[error(
        "no short payment is possible now: its order covers all of it or none of it, or cannot be compared with it"
    )]
    NothingToAdjust,
    #[error("it deducts no deposit that leaves a rest to book")]
    NoRest,
}

/// The amounts to book, in the document's currency.
struct Amounts {
    total: Decimal,
    tax: Decimal,
    paid: Decimal,
}

pub fn book(case: Case<'_>, decision: &Decision, terms: Terms) -> Result<Booking, Refusal> {
    let Decision { document, order_match, .. } = decision;
    let vendor = document.vendor.clone().ok_or(Refusal::Missing("vendor"))?;
    let date = document.date.ok_or(Refusal::Missing("date"))?;
    let currency = document.currency.ok_or(Refusal::Missing("currency"))?;
    let whole = document.total.ok_or(Refusal::Missing("total"))?;
    let home_whole = decision.home_total.ok_or(Refusal::NoRate(case.policy.currency))?;
    let booked_copy = duplicates::original(document, case.facts).filter(|holder| holder.outcome == Outcome::Booked);
    if let Some(copy) = booked_copy.filter(|_| !terms.separate_purchase) {
        return Err(Refusal::AlreadyBooked(copy.id.clone()));
    }

    let as_billed = order_match.as_ref().map(|matched| matched.as_billed.clone());
    let (amounts, billing) = match terms.extent {
        Extent::AsBilled => (Amounts { total: whole, tax: document.tax, paid: document.paid }, as_billed),
        Extent::Rest => (rest(document, whole)?, as_billed),
        Extent::Adjusted => {
            let adjusted = order_match.as_ref().and_then(|matched| matched.adjusted.as_ref());
            let adjusted = adjusted.ok_or(Refusal::NothingToAdjust)?;
            (
                Amounts { total: adjusted.total.amount(), tax: adjusted.tax, paid: document.paid },
                Some(adjusted.billing.clone()),
            )
        }
    };

    let rate = decide::rate(case, document);
    let home = case.policy.currency;
    let at_home = |part: Decimal| {
        let by_share = || Money::new(share(home_whole.amount(), part, whole), home);
        rate.and_then(|rate| rate.convert(part)).unwrap_or_else(by_share)
    };
    let total = at_home(amounts.total);
    let is_recoverable = case.policy.recover_tax && document.country == Some(case.policy.country);
    let tax = if is_recoverable && amounts.tax.abs() < amounts.total.abs() {
        within(amounts.tax, amounts.total)
    } else {
        Decimal::ZERO
    };
    let entry = Entry {
        posted: case.policy.first_open_day(date),
        date,
        due_date: document.due_date,
        vendor,
        number: document.number.clone(),
        category: decision.category.clone(),
        printed: Money::new(amounts.total, currency),
        rate,
        total,
        postings: postings(
            total.amount(),
            at_home(tax).amount(),
            at_home(within(amounts.paid, amounts.total)).amount(),
        ),
        is_reversal: false,
    };
    Ok(Booking { entry, terms, billing })
}

/// The deposit's own booking had its share of the tax.
fn rest(document: &Document, whole: Decimal) -> Result<Amounts, Refusal> {
    let total = whole - document.prepaid;
    if document.prepaid <= Decimal::ZERO || total <= Decimal::ZERO {
        return Err(Refusal::NoRest);
    }
    Ok(Amounts { total, tax: share(document.tax, total, whole), paid: document.paid - document.prepaid })
}

/// Expense and payable take what rounding leaves, so the entry sums to zero.
fn postings(total: Decimal, tax: Decimal, paid: Decimal) -> Vec<Posting> {
    let all = [
        (Account::Expense, total - tax),
        (Account::RecoverableTax, tax),
        (Account::Paid, -paid),
        (Account::Payable, paid - total),
    ];
    all.into_iter()
        .filter(|(_, amount)| !amount.is_zero())
        .map(|(account, amount)| Posting { account, amount })
        .collect()
}

fn share(amount: Decimal, part: Decimal, whole: Decimal) -> Decimal {
    amount.checked_mul(part).and_then(|product| product.checked_div(whole)).unwrap_or_default()
}

fn within(part: Decimal, total: Decimal) -> Decimal {
    part.clamp(total.min(Decimal::ZERO), total.max(Decimal::ZERO))
}
