//! What the audit record keeps of a conversation. Its size is bounded, whatever the model sends.

use crate::country::Country;
use crate::document::Document;
use crate::exchange::Rate;
use crate::money::Currency;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Trace {
    pub model: String,
    pub prompt_version: String,
    /// One for each request.
    pub steps: Vec<Step>,
    pub quotes: Vec<Quote>,
    /// Why the conversation ended without an answer.
    pub failure: Option<String>,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

impl Trace {
    /// Marks the cited quotes that are for the document's own day, and its country or currency.
    pub fn mark_used_quotes(&mut self, document: &Document) {
        for quote in &mut self.quotes {
            let fits = match quote.quoted {
                Quoted::Tax { country, .. } => document.country == Some(country),
                Quoted::Exchange { currency, .. } => document.currency == Some(currency),
            };
            quote.used = quote.cited && fits && document.date == Some(quote.day);
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Step {
    pub calls: Vec<ToolCall>,
    /// What was wrong with the request or with the answer as a whole.
    pub problem: Option<String>,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The server did not count the tokens, so we did.
    pub estimated: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ToolCall {
    pub tool: String,
    /// The error that went back to the model.
    pub problem: Option<String>,
}

/// The answer to a look-up. It informs the model; the decision looks up its rates itself.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Quote {
    pub id: String,
    /// The day that the model asked about.
    pub day: Date,
    pub quoted: Quoted,
    pub cited: bool,
    /// See [`Trace::mark_used_quotes`].
    pub used: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quoted {
    Tax { country: Country, percents: Vec<Decimal> },
    Exchange { currency: Currency, rate: Rate },
}
