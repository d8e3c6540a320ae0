//! The look-ups. They take no amount, and each answer is recorded under an id.

use async_trait::async_trait;
use countersign_core::country::Country;
use countersign_core::exchange::Rate;
use countersign_core::money::Currency;
use countersign_core::tax_table;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, timeout_at};

use crate::limits::MAX_QUOTES;
use crate::tool::Call;
use countersign_core::trace::{Quote, Quoted};

const NOT_KNOWN: &str = "No rate is known. Submit what is printed.";

#[async_trait]
pub trait ExchangeRates: Send + Sync {
    /// From `currency` into the tenant's.
    async fn rate(&self, currency: Currency, day: Date) -> Option<Rate>;
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct TaxQuery {
    /// Two letters, such as DE.
    #[schemars(with = "String")]
    country: Country,
    /// YYYY-MM-DD
    #[schemars(with = "String")]
    date: Date,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ExchangeQuery {
    /// Three letters, such as EUR.
    #[schemars(with = "String")]
    currency: Currency,
    /// YYYY-MM-DD
    #[schemars(with = "String")]
    date: Date,
}

pub struct Quotes<'a> {
    rates: &'a dyn ExchangeRates,
    deadline: Instant,
    look_ups: usize,
    pub given: Vec<Quote>,
}

impl<'a> Quotes<'a> {
    pub fn new(rates: &'a dyn ExchangeRates, deadline: Instant) -> Self {
        Self { rates, deadline, look_ups: 0, given: Vec::new() }
    }

    pub fn tax_rate(&mut self, call: &Call) -> Result<String, String> {
        let TaxQuery { country, date } = call.parse()?;
        self.count()?;
        Ok(self.record(date, tax_table::rates(country, date).map(|percents| Quoted::Tax { country, percents })))
    }

    pub async fn exchange_rate(&mut self, call: &Call) -> Result<String, String> {
        let ExchangeQuery { currency, date } = call.parse()?;
        self.count()?;
        let rate = timeout_at(self.deadline, self.rates.rate(currency, date)).await.ok().flatten();
        Ok(self.record(date, rate.map(|rate| Quoted::Exchange { currency, rate })))
    }

    pub fn cite(&mut self, ids: &[String]) -> Result<(), String> {
        if let Some(id) = ids.iter().find(|&id| !self.given.iter().any(|quote| quote.id == *id)) {
            return Err(format!("quote_ids: no look-up gave the quote {id:?}, so leave it out"));
        }
        for quote in &mut self.given {
            quote.cited = ids.contains(&quote.id);
        }
        Ok(())
    }

    fn count(&mut self) -> Result<(), String> {
        self.look_ups += 1;
        if self.look_ups > MAX_QUOTES {
            return Err(format!("the {MAX_QUOTES} look-ups are used up, so submit or abstain"));
        }
        Ok(())
    }

    fn record(&mut self, day: Date, quoted: Option<Quoted>) -> String {
        let Some(quoted) = quoted else { return NOT_KNOWN.to_owned() };
        let id = format!("q{}", self.given.len() + 1);
        let answer = json!({"quote_id": id, "quote": quoted}).to_string();
        self.given.push(Quote { id, day, quoted, cited: false, used: false });
        answer
    }
}
