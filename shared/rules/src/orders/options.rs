//! What a reviewer can do with an exception, and what each choice would book.

use std::fmt;
use std::str::FromStr;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::order::Billing;
use countersign_core::money::{Money, round, share};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    Approve,
    Adjust,
    Reject,
    Escalate,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is no option: use approve, adjust, reject or escalate")]
pub struct UnknownAction(String);

impl FromStr for Action {
    type Err = UnknownAction;

    fn from_str(name: &str) -> Result<Self, UnknownAction> {
        let mut all = [Self::Approve, Self::Adjust, Self::Reject, Self::Escalate].into_iter();
        all.find(|action| action.to_string().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| UnknownAction(name.to_owned()))
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Offer {
    pub action: Action,
    /// In the document's currency.
    pub amount: Option<Decimal>,
}

/// A short payment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Adjusted {
    pub total: Money,
    /// Within the total.
    pub tax: Decimal,
    pub billing: Billing,
}

/// The options for any document that waits in review, with or without an order.
pub fn options(total: Money, adjusted: Option<&Adjusted>) -> Vec<Offer> {
    let offer = |action, money: Money| Offer { action, amount: Some(money.amount()) };
    let offers = [
        Some(offer(Action::Approve, total)),
        adjusted.map(|adjusted| offer(Action::Adjust, adjusted.total)),
        Some(offer(Action::Reject, Money::new(Decimal::ZERO, total.currency()))),
        Some(Offer { action: Action::Escalate, amount: None }),
    ];
    offers.into_iter().flatten().collect()
}

/// How much of an invoice its order does not cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Size {
    /// Of the invoice's total.
    pub percent: Decimal,
    pub money: Money,
}

impl Size {
    pub(super) fn of(total: Money, covered: Decimal) -> Self {
        let whole = total.amount().abs();
        let excess = whole - covered.clamp(Decimal::ZERO, whole);
        Self {
            percent: round(share(Decimal::ONE_HUNDRED, excess, whole), 2),
            money: Money::new(excess, total.currency()),
        }
    }

    /// At least as large, both in percent and in money.
    pub fn reaches(self, other: Self) -> bool {
        self.money.currency() == other.money.currency()
            && self.percent >= other.percent
            && self.money.amount() >= other.money.amount()
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({}% of the invoice)", self.money, self.percent)
    }
}
