//! The euro reference rates as the European Central Bank serves them in XML.

use std::error::Error;

use countersign_core::exchange::Rates;
use countersign_core::money::MAX_NUMBER;
use rust_decimal::Decimal;

/// A `Cube` with a `time` for each day holds one with a `currency` and a `rate` for each quote.
pub fn rates(xml: &str) -> Result<Rates, Box<dyn Error + Send + Sync>> {
    let (document, mut rates) = (roxmltree::Document::parse(xml)?, Rates::new());
    for quote in document.descendants().filter(|node| node.has_tag_name("Cube")) {
        let day = quote.parent().and_then(|day| day.attribute("time"));
        let (Some(day), Some(currency), Some(rate)) = (day, quote.attribute("currency"), quote.attribute("rate"))
        else {
            continue;
        };
        let rate = rate.parse().ok().filter(|rate| Decimal::ZERO < *rate && *rate <= MAX_NUMBER);
        let rate = rate.ok_or_else(|| format!("{currency} has no usable rate on {day}"))?;
        // A currency that is newer than this release must not stop the others.
        rates.entry(day.parse()?).or_default().extend(currency.parse().ok().map(|currency| (currency, rate)));
    }
    if rates.is_empty() { Err("the answer holds no rates".into()) } else { Ok(rates) }
}
