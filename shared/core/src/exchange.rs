//! Conversion into the tenant's currency.

use std::collections::BTreeMap;

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::money::{Currency, MAX_NUMBER, Money};

/// Covers a weekend and the longest run of bank holidays.
pub const MAX_RATE_AGE_DAYS: i32 = 7;

/// The currency that the ECB's file quotes against.
pub const BASE: Currency = Currency::known(b"EUR");

/// For each day, the units of each currency that one unit of [`BASE`] buys.
pub type Rates = BTreeMap<Date, BTreeMap<Currency, Decimal>>;

/// Both legs are kept, so that nothing is rounded on the way through the base currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    pub day: Date,
    pub from: Currency,
    pub from_per_base: Decimal,
    pub to: Currency,
    pub to_per_base: Decimal,
}

impl Rate {
    /// The first day whose rate may serve for `date`.
    pub fn earliest_day(date: Date) -> Date {
        date.saturating_sub(MAX_RATE_AGE_DAYS.days())
    }

    /// The latest day on or shortly before `date` that quotes both currencies.
    pub fn find(rates: &Rates, date: Date, from: Currency, to: Currency) -> Option<Self> {
        rates.range(Self::earliest_day(date)..=date).rev().find_map(|(&day, quotes)| {
            let per_base =
                |currency| if currency == BASE { Some(Decimal::ONE) } else { quotes.get(&currency).copied() };
            Some(Self { day, from, from_per_base: per_base(from)?, to, to_per_base: per_base(to)? })
        })
    }

    pub fn applies(&self, date: Date, from: Currency, to: Currency) -> bool {
        self.from == from && self.to == to && (Self::earliest_day(date)..=date).contains(&self.day)
    }

    pub fn convert(&self, amount: Decimal) -> Option<Money> {
        let converted = amount.checked_mul(self.to_per_base)?.checked_div(self.from_per_base)?;
        (converted.abs() <= MAX_NUMBER).then(|| Money::new(converted, self.to))
    }
}
