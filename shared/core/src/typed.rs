//! Numbers as a person types them into a form or a settings file.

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
        [('.', ','), (',', '.')].into_iter().filter_map(|(mark, group)| read(&trimmed, mark, group)).collect();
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

/// With `mark` before the decimals, and `group`, an apostrophe or a space between thousands or lakhs.
fn read(text: &str, mark: char, group: char) -> Option<Decimal> {
    let is_digits = |digits: &str| !digits.is_empty() && digits.chars().all(|c| c.is_ascii_digit());
    let (sign, unsigned) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let (whole, fraction) = unsigned.split_once(mark).map_or((unsigned, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<&str> = whole.split(|c: char| [group, '\'', '’'].contains(&c) || c.is_whitespace()).collect();
    let is_grouped = match groups[..] {
        [first, ref between @ .., last] => {
            let are_even = between.iter().all(|group| matches!(group.len(), 2 | 3));
            first.len() <= 3 && !first.starts_with('0') && are_even && last.len() == 3
        }
        _ => true,
    };
    if !is_grouped || !groups.iter().copied().chain(fraction).all(is_digits) {
        return None;
    }
    let fraction = fraction.map(|digits| format!(".{digits}")).unwrap_or_default();
    format!("{sign}{}{fraction}", groups.concat()).parse().ok()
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
