//! One purchase, one booking: the claims that a document takes, and when two holders are the same.

use jiff::civil::{Date, Time};
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::decide::Outcome;
use crate::facts::Facts;
use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::money::Currency;
use countersign_core::names::{fold, resemble, vendor_key};
use countersign_core::proposal::Kind;
use countersign_core::reason::{BooksFault, Fate, Reason};

/// A till and its card terminal are never further apart.
const SAME_VISIT_MINUTES: i32 = 30;
/// Two different shops hardly print the same amount this close in time.
const SAME_MOMENT_MINUTES: i32 = 2;
const HALF_DAY_MINUTES: i32 = 12 * 60;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Claim {
    Number {
        vendor: String,
        number: String,
    },
    /// The currency is with the holder, so that a capture whose currency is in doubt still meets the others.
    Amount {
        date: Date,
        total: Decimal,
    },
}

/// A date with two readings is claimed under both. A vendor that a reviewer renamed is claimed
/// under the name `as_read` too, which its earlier documents have.
pub fn claims(document: &Document, as_read: Option<&str>) -> Vec<Claim> {
    let number = document.number.as_deref().map(fold).filter(|number| !number.is_empty());
    let vendors = document.vendor.as_deref().into_iter().chain(as_read).map(vendor_key);
    let by_number = vendors.filter_map(|vendor| Some(Claim::Number { vendor, number: number.clone()? }));
    let dates = document.date.iter().chain(&document.possible_dates);
    let by_amount = dates.filter_map(|&date| Some(Claim::Amount { date, total: document.total?.normalize() }));
    let mut claims: Vec<Claim> = by_number.chain(by_amount).collect();
    claims.dedup();
    claims
}

/// A document that holds a claim, with what could tell it from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Holder {
    pub id: DocumentId,
    pub outcome: Outcome,
    pub kind: Kind,
    pub exact: bool,
    pub vendor: Option<String>,
    pub tax_number: Option<String>,
    pub number: Option<String>,
    pub time: Option<Time>,
    pub currency: Option<Currency>,
}

impl Holder {
    pub fn new(id: DocumentId, outcome: Outcome, document: &Document) -> Self {
        Self {
            id,
            outcome,
            kind: document.kind,
            exact: document.exact,
            vendor: document.vendor.clone(),
            tax_number: document.vendor_tax_number.clone(),
            number: document.number.clone(),
            time: document.time,
            currency: document.currency,
        }
    }

    /// Whether the pages show two purchases, though date and total are the same.
    fn is_told_apart(&self, other: &Document) -> bool {
        let exact = self.exact && other.exact;
        let same_number = agree(self.number.as_deref(), other.number.as_deref());
        let same_tax_number = agree(self.tax_number.as_deref(), other.vendor_tax_number.as_deref());
        let minutes_apart = self.time.zip(other.time).map(|(one, other)| (minute_of(one) - minute_of(other)).abs());

        let other_currency = self.currency.zip(other.currency).is_some_and(|(one, other)| one != other);
        let other_number = exact && self.kind == other.kind && same_number == Some(false);
        // OCR can misread the hour or miss a "PM", and then leaves the minutes as they are.
        let maybe_misread =
            |apart: i32| !exact && (apart % 60 == 0 || (apart - HALF_DAY_MINUTES).abs() <= SAME_MOMENT_MINUTES);
        let other_time = minutes_apart.is_some_and(|apart| apart > SAME_VISIT_MINUTES && !maybe_misread(apart));
        // A logo can be read as anything, so what else the pages share outweighs their names.
        let same_paper =
            !exact && (same_number == Some(true) || minutes_apart.is_some_and(|apart| apart <= SAME_MOMENT_MINUTES));
        let names = self.vendor.as_deref().zip(other.vendor.as_deref());
        let other_vendor =
            names.is_some_and(|(one, other)| !resemble(one, other)) && same_tax_number != Some(true) && !same_paper;

        other_currency || other_number || other_vendor || (other_time && same_number != Some(true))
    }
}

/// `None` unless both are known.
fn agree(one: Option<&str>, other: Option<&str>) -> Option<bool> {
    Some(fold(one?) == fold(other?))
}

fn minute_of(time: Time) -> i32 {
    i32::from(time.hour()) * 60 + i32::from(time.minute())
}

/// The holder that is the same purchase: a booked one if there is one, or else the first.
pub fn original<'a>(document: &Document, facts: &'a Facts) -> Option<&'a Holder> {
    let same_amount = facts.same_amount.iter().filter(|holder| !holder.is_told_apart(document));
    facts.same_number.iter().chain(same_amount).min_by_key(|holder| holder.outcome != Outcome::Booked)
}

pub(crate) fn check(document: &Document, facts: &Facts) -> Option<Reason> {
    let original = original(document, facts)?;
    let fate = match original.outcome {
        Outcome::Booked => Fate::Booked,
        Outcome::Review => Fate::Review,
        Outcome::Rejected => Fate::Rejected,
        Outcome::Reversed => Fate::Reversed,
    };
    let other = original.id.clone();
    let fault = match document.number.clone() {
        Some(number) if facts.same_number.contains(original) => BooksFault::SameNumber { number, other, fate },
        _ => BooksFault::SameAmount { other, fate },
    };
    Some(Reason::from(fault).about(original.id.clone()))
}
