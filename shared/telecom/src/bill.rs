//! A bill after parsing, whose charges add up.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::period::Period;
use super::words::Label;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bill {
    pub period: Period,
    /// Charges that belong to no phone line.
    pub account_charges: Vec<Charge>,
    /// Each phone line once.
    pub services: Vec<Service>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Service {
    /// As the bill spells it.
    pub number: String,
    pub charges: Vec<Charge>,
    pub usage: Usage,
}

/// One billed row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Charge {
    pub description: String,
    pub amount: Decimal,
    /// Counted from 1, as a person would cite it.
    pub page: u32,
    /// The data that the description names, as in `Data overage 2 GB`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub data_mb: Option<Decimal>,
}

impl Charge {
    pub fn is_tax(&self) -> bool {
        Label::new(&self.description).is_tax()
    }
}

pub(super) fn sum<'a>(charges: impl IntoIterator<Item = &'a Charge>) -> Decimal {
    charges.into_iter().map(|charge| charge.amount).sum()
}

/// What the bill does not print is `None`, and never taken for zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub data_mb: Option<Decimal>,
    pub minutes: Option<Decimal>,
}
