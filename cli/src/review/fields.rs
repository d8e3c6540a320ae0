//! A reviewer's corrections, as options.

use anyhow::{Context, Result};
use countersign_core::country::Country;
use countersign_core::ids::DocumentId;
use countersign_core::money::Currency;
use countersign_core::typed;
use countersign_engine::Books;
use countersign_rules::corrections::Corrections;
use jiff::civil::Date;

#[derive(clap::Args)]
#[command(next_help_heading = "Corrections")]
pub struct Fields {
    #[arg(long, value_name = "NAME")]
    vendor: Option<String>,
    /// The invoice's or receipt's number
    #[arg(long)]
    number: Option<String>,
    /// The order that it bills
    #[arg(long, value_name = "NUMBER")]
    order: Option<String>,
    /// As 2026-03-31
    #[arg(long)]
    date: Option<Date>,
    #[arg(long, value_name = "DATE")]
    due_date: Option<Date>,
    /// The vendor's country
    #[arg(long, value_name = "CODE")]
    country: Option<Country>,
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
    /// Negative for a refund
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    total: Option<String>,
    /// The tax within the total
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    tax: Option<String>,
    #[arg(long)]
    category: Option<String>,
    /// What the card was charged, in the currency of the books; it takes the place of a rate
    #[arg(long, value_name = "AMOUNT", allow_hyphen_values = true)]
    charged: Option<String>,
}

impl Fields {
    pub async fn parse(self, books: &Books, id: &DocumentId) -> Result<Corrections> {
        let home = books.policy().await?.currency;
        let printed = self.currency.or(books.document(id).await?.decision.document.currency).unwrap_or(home);
        let amount = |option: &'static str, typed: Option<String>, currency: Currency| {
            typed.map(|typed| typed::amount(&typed, currency)).transpose().context(option)
        };
        let text = |typed: Option<String>| typed.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty());
        Ok(Corrections {
            vendor: text(self.vendor),
            number: text(self.number),
            order_number: text(self.order),
            date: self.date,
            due_date: self.due_date,
            country: self.country,
            currency: self.currency,
            total: amount("--total", self.total, printed)?,
            tax: amount("--tax", self.tax, printed)?,
            category: text(self.category),
            charged: amount("--charged", self.charged, home)?,
        })
    }
}
