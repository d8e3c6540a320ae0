//! ISO 3166 country codes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::money::Currency;
use crate::names::fold;

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is no country code: use two letters, such as US, GB or DE")]
pub struct UnknownCountry(String);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Country([u8; 2]);

impl Country {
    /// For tables in code. Input goes through `parse`, which checks the code.
    pub const fn known(code: &[u8; 2]) -> Self {
        Self(*code)
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let codes = (b'A'..=b'Z').flat_map(|first| (b'A'..=b'Z').map(move |second| Self([first, second])));
        codes.filter(|code| code.as_str().parse::<iso_currency::Country>().is_ok())
    }

    /// The country that issued a VAT number.
    pub fn of_tax_number(number: &str) -> Option<Self> {
        match fold(number).get(..2)? {
            "el" => Some(Self::known(b"GR")),
            "xi" => Some(Self::known(b"GB")),
            prefix => prefix.parse().ok(),
        }
    }

    pub fn as_str(&self) -> &str {
        std::str::from_utf8(&self.0).unwrap_or_default()
    }

    /// The currency in which a company there keeps its books today.
    pub fn currency(self) -> Option<Currency> {
        let country = self.as_str().parse().ok()?;
        let currencies = iso_currency::Currency::from_country(country);
        let in_use = |currency: &&iso_currency::Currency| {
            !currency.is_fund() && !currency.is_special() && currency.is_superseded().is_none()
        };
        let national = |currency: &&iso_currency::Currency| currency.code().starts_with(self.as_str());
        let found = currencies.iter().filter(in_use).find(national);
        found.or_else(|| currencies.iter().find(in_use))?.code().parse().ok()
    }
}

impl FromStr for Country {
    type Err = UnknownCountry;

    fn from_str(text: &str) -> Result<Self, UnknownCountry> {
        let code = text.trim().to_ascii_uppercase();
        let code = if code == "UK" { "GB" } else { &code };
        match (code.parse::<iso_currency::Country>(), code.as_bytes().try_into()) {
            (Ok(_), Ok(letters)) => Ok(Self(letters)),
            _ => Err(UnknownCountry(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Country {
    type Error = UnknownCountry;

    fn try_from(text: String) -> Result<Self, UnknownCountry> {
        text.parse()
    }
}

impl From<Country> for String {
    fn from(country: Country) -> Self {
        country.as_str().to_owned()
    }
}

impl fmt::Display for Country {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Country {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
