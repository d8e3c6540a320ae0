//! Numbers as a person types them into a form or a settings file.

use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer};

use crate::money::{Currency, MAX_NUMBER, Money};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    #[error("{0:?} is not a number: write it like 1234.50")]
    NotANumber(String),
    #[error("{0:?} could be thousands or decimals: write it like 1234 or 1.2340")]
    Ambiguous(String),
    #[error("{0:?} is too large")]
    TooLarge(String),
    #[error("{0:?} has more decimals than {1} has")]
    TooFine(String, Currency),
}

/// An amount is never rounded on its way in.
pub fn amount(text: &str, currency: Currency) -> Result<Decimal, NumberError> {
    let value = number(text, currency.scale())?;
    let amount = Money::new(value, currency).amount();
    if amount == value { Ok(amount) } else { Err(NumberError::TooFine(text.to_owned(), currency)) }
}

/// Takes either decimal mark and any usual grouping. `1,234` and `1.234` are refused, except that
/// the point is the decimal mark where three decimals are `expected_scale`.
pub fn number(text: &str, expected_scale: u32) -> Result<Decimal, NumberError> {
    let trimmed = text.trim().replace('−', "-");
    let mut readings: Vec<Decimal> =
        NOTATIONS.iter().flatten().filter_map(|notation| read(notation, &trimmed)).collect();
    readings.dedup();
    let value = match readings[..] {
        [] => return Err(NumberError::NotANumber(text.to_owned())),
        [only] => only,
        [with_point, _] if expected_scale == 3 && trimmed.contains('.') => with_point,
        _ => return Err(NumberError::Ambiguous(text.to_owned())),
    };
    if value.abs() > MAX_NUMBER {
        return Err(NumberError::TooLarge(text.to_owned()));
    }
    Ok(value)
}

/// With a decimal point, then with a decimal comma.
static NOTATIONS: LazyLock<[Option<Regex>; 2]> = LazyLock::new(|| {
    [(r"\.", ","), (",", ".")].map(|(mark, group)| {
        let group = format!(r"[{group}'’\s]");
        let whole = format!("[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{2,3}})*{group}[0-9]{{3}}");
        Regex::new(&format!("^([+-]?)({whole})(?:{mark}([0-9]+))?$")).ok()
    })
});

fn read(notation: &Regex, text: &str) -> Option<Decimal> {
    let parts = notation.captures(text)?;
    let whole: String = parts[2].chars().filter(char::is_ascii_digit).collect();
    let fraction = parts.get(3).map(|digits| format!(".{}", digits.as_str())).unwrap_or_default();
    format!("{}{whole}{fraction}", &parts[1]).parse().ok()
}

/// A number in a settings file that must not be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(into = "String")]
pub struct Setting(pub Decimal);

/// Three decimals would read as ambiguous when the stored value is opened again.
impl From<Setting> for String {
    fn from(Setting(value): Setting) -> Self {
        if value.scale() == 3 { format!("{value}0") } else { value.to_string() }
    }
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "expected a number, such as \"150.00\"")]
        enum Written {
            Whole(i64),
            Text(String),
        }
        let text = match Written::deserialize(deserializer)? {
            Written::Whole(whole) => whole.to_string(),
            Written::Text(text) => text,
        };
        let value = number(&text, 2).map_err(serde::de::Error::custom)?;
        if value < Decimal::ZERO {
            return Err(serde::de::Error::custom(format!("{text:?} must not be negative")));
        }
        Ok(Self(value))
    }
}
