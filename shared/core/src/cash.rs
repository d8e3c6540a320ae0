//! Rounding to the smallest coin.

use rust_decimal::{Decimal, dec};

use crate::country::Country;
use crate::money::Currency;

pub const COMMON_STEP: Decimal = dec!(0.05);

/// The step to which a country's tills round a cash total.
pub fn step(country: Country) -> Option<Decimal> {
    Some(match country.as_str() {
        "AU" | "BE" | "CA" | "CH" | "EE" | "FI" | "IE" | "IT" | "LT" | "MX" | "MY" | "NL" | "SG" | "SK" => COMMON_STEP,
        "CN" | "HK" | "NZ" | "ZA" => dec!(0.10),
        "AE" => dec!(0.25),
        "DK" => dec!(0.50),
        "CZ" | "IN" | "NO" | "SE" => dec!(1),
        "HU" => dec!(5),
        "ID" => dec!(100),
        _ => return None,
    })
}

/// The most that rounding adds to an invoice's total. In few currencies are invoices rounded as cash is.
pub fn on_invoice(currency: Currency) -> Decimal {
    let rounded_to = match currency.as_str() {
        // To the krone, though there is a coin of half that.
        "DKK" => Some(Decimal::ONE),
        code @ ("CZK" | "HUF" | "INR" | "NOK" | "NZD" | "SEK") => code[..2].parse().ok().and_then(step),
        _ => None,
    };
    rounded_to.map_or(Decimal::new(2, currency.scale()), |step| step / Decimal::TWO)
}
