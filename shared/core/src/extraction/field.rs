//! One value of a document, with its evidence.

use serde::{Deserialize, Serialize};

use crate::page::Region;
use crate::reason::Reason;

/// In thousandths.
const CERTAIN: u16 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, bound(deserialize = "T: Deserialize<'de>"))]
pub struct Field<T> {
    /// The best first. Both readings of `02/03` and of `$` are kept, so that a fact can settle them later.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<Candidate<T>>,
    /// The print, where the value does not say it. It is only ever quoted or looked up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub support: Vec<Support>,
    /// A correction of the field drops them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub doubts: Vec<Reason>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate<T> {
    pub value: T,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// In thousandths. A reader that does not weigh its candidates gives each an equal part.
    #[serde(default = "certain", skip_serializing_if = "is_certain")]
    pub probability: u16,
}

fn certain() -> u16 {
    CERTAIN
}

fn is_certain(probability: &u16) -> bool {
    *probability == CERTAIN
}

/// Evidence that did not choose the value. The decision adds the arithmetic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Support {
    /// A PDF's own text has it, under a label that is understood in full.
    ExactText,
    SecondPrint,
    /// The sum above it comes to it when rounded to five cents.
    CashRounding,
    /// A quantity and a price above it come to it, as at a pump.
    Product,
    /// A suggested tip and the sum that it would make differ by it.
    SuggestedTip,
    /// Whatever their labels, the amounts right above it add up to it, or those in the table of taxes do.
    Addition,
    /// A fiscal or payment QR code has it.
    Code,
}

impl<T> Default for Field<T> {
    fn default() -> Self {
        Self { candidates: Vec::new(), printed: None, support: Vec::new(), doubts: Vec::new() }
    }
}

impl<T> Field<T> {
    /// The equally likely readings of one print.
    pub fn of(values: impl IntoIterator<Item = T>, region: Option<Region>) -> Self {
        let values: Vec<T> = values.into_iter().collect();
        let probability = CERTAIN / u16::try_from(values.len().max(1)).unwrap_or(u16::MAX);
        let candidates = values.into_iter().map(|value| Candidate { value, region, probability });
        Self { candidates: candidates.collect(), ..Self::default() }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.candidates.iter().map(|candidate| &candidate.value)
    }

    pub fn best(&self) -> Option<&T> {
        self.values().next()
    }

    /// The value, where no other is left.
    pub fn only(&self) -> Option<&T> {
        self.best().filter(|_| self.candidates.len() == 1)
    }

    pub fn region(&self) -> Option<Region> {
        self.candidates.first()?.region
    }

    /// Its doubts, and `reason` unless one of them has that code already.
    pub fn doubts_with(&self, reason: Reason) -> Vec<Reason> {
        let is_new = self.doubts.iter().all(|doubt| doubt.code() != reason.code());
        is_new.then_some(reason).into_iter().chain(self.doubts.iter().cloned()).collect()
    }
}
