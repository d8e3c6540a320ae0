//! What an audit found, with its evidence.

use std::fmt;

use countersign_core::bill::{Charge, Usage};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    /// As the contract spells it.
    pub service: String,
    /// `billed` less `due`: to recover on this bill, or to save each month. Before tax.
    pub amount: Decimal,
    /// For a saving, what the line costs a month once the carrier's errors are put right.
    pub billed: Decimal,
    /// What the contract asks for these rows, or what the line would cost after the change.
    pub due: Decimal,
    pub term: Term,
    pub rows: Vec<Charge>,
    /// For a saving, the cycles that it rests on, oldest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub usage: Vec<Usage>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rule {
    RateDrift,
    OrphanAddon,
    BilledAfterCancellation,
    DuplicateCharge,
    ZombieLine,
    OversizedPlan,
    ChronicOverage,
}

impl Rule {
    /// The carrier's errors go in the letter. The rest are the customer's own savings.
    pub fn is_carrier_error(self) -> bool {
        !matches!(self, Self::ZombieLine | Self::OversizedPlan | Self::ChronicOverage)
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::RateDrift => "Price above the contract",
            Self::OrphanAddon => "Extra not in the contract",
            Self::BilledAfterCancellation => "Billed after cancellation",
            Self::DuplicateCharge => "Charged twice",
            Self::ZombieLine => "Unused line",
            Self::OversizedPlan => "Plan too large",
            Self::ChronicOverage => "Plan too small",
        }
    }
}

/// The rule as JSON spells it.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The part of the contract that a finding rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    /// The monthly fee of a plan or an add-on.
    Fee {
        name: String,
        fee: Decimal,
    },
    OverageRate {
        per_gb: Decimal,
        gb: Decimal,
    },
    /// The add-ons that the contract does give the line.
    Addons(Vec<String>),
    Cancelled(Date),
    /// A recurring charge is due once in a period.
    OncePerPeriod,
    /// The line's plan, and the one that fits its use.
    BetterPlan {
        from: String,
        to: String,
    },
}
