//! What a tax return and an accounting program tell apart among parts.

use std::fmt;

use countersign_core::country::Country;
use rust_decimal::Decimal;
use serde::de::IntoDeserializer;
use serde::de::value::Error as NameError;
use serde::{Deserialize, Serialize};

use crate::entry::Supply;
use crate::part::{Part, Treatment};

const MEMBER_STATES: &str = "AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK";

/// A treatment, and where the seller is as far as that matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TaxCase {
    Claimed,
    /// A reverse charge on a service from another member state.
    EuService,
    /// A reverse charge from any other country, or from a seller whose country is not known.
    ForeignService,
    /// Such as on building work.
    DomesticReverseCharge,
    /// Goods from another member state.
    Acquisition,
    Zero,
    Exempt,
    Outside,
    NotClaimed,
    NotClaimedAbroad,
}

impl TaxCase {
    pub fn of(part: &Part, supply: &Supply, home: Country) -> Self {
        let seller = supply.seller();
        match part.treatment {
            Treatment::Claimed => Self::Claimed,
            Treatment::ReverseCharge if supply.is_acquisition => Self::Acquisition,
            Treatment::ReverseCharge if seller == Some(home) => Self::DomesticReverseCharge,
            Treatment::ReverseCharge if is_member_state(home) && seller.is_some_and(is_member_state) => Self::EuService,
            Treatment::ReverseCharge => Self::ForeignService,
            Treatment::Zero => Self::Zero,
            Treatment::Exempt => Self::Exempt,
            Treatment::Outside => Self::Outside,
            Treatment::NotClaimed if seller.is_some_and(|seller| seller != home) => Self::NotClaimedAbroad,
            Treatment::NotClaimed => Self::NotClaimed,
        }
    }

    /// Some tax is claimed or owed.
    pub fn is_taxed(self) -> bool {
        matches!(
            self,
            Self::Claimed | Self::EuService | Self::ForeignService | Self::DomesticReverseCharge | Self::Acquisition
        )
    }
}

pub fn is_member_state(country: Country) -> bool {
    MEMBER_STATES.split(' ').any(|code| code == country.as_str())
}

/// What one tax code stands for, as in `claimed 20` and `blocked eu_service 19`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TaxKey {
    pub case: TaxCase,
    /// Only of a case that is taxed.
    pub percent: Option<Decimal>,
    pub is_blocked: bool,
}

impl TaxKey {
    /// Also of a line that is no purchase.
    pub const OUTSIDE: Self = Self { case: TaxCase::Outside, percent: None, is_blocked: false };

    pub fn of(part: &Part, supply: &Supply, home: Country) -> Self {
        let case = TaxCase::of(part, supply, home);
        let is_blocked = part.is_blocked && part.treatment == Treatment::ReverseCharge;
        Self { case, percent: part.percent.filter(|_| case.is_taxed()), is_blocked }
    }
}

impl fmt::Display for TaxKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_blocked { "blocked " } else { "" })?;
        self.case.serialize(&mut *f)?;
        self.percent.iter().try_for_each(|percent| write!(f, " {}", percent.normalize()))
    }
}

impl From<TaxKey> for String {
    fn from(key: TaxKey) -> Self {
        key.to_string()
    }
}

impl TryFrom<String> for TaxKey {
    type Error = String;

    fn try_from(typed: String) -> Result<Self, String> {
        let plain = typed.replace('%', " ").replace(',', ".").replace('-', "_");
        let mut words: Vec<&str> = plain.split_whitespace().collect();
        let percent = words.last().and_then(|word| word.parse::<Decimal>().ok());
        words.truncate(words.len() - usize::from(percent.is_some()));
        let named = words.strip_prefix(&["blocked"]).unwrap_or(&words);
        let case = TaxCase::deserialize(named.join("_").into_deserializer());
        let case = case.map_err(|error: NameError| error.to_string())?;
        Ok(Self { case, percent: percent.filter(|_| case.is_taxed()), is_blocked: named.len() < words.len() })
    }
}
