//! `init`: a policy to start from.

use std::fs::File;
use std::io::Write;

use anyhow::{Context, Result};
use countersign_core::country::Country;
use countersign_core::money::Currency;

use crate::context::POLICY_FILE;
use crate::output::say;

#[derive(clap::Args)]
pub struct Args {
    /// Where the company is, such as US, GB or DE
    #[arg(long, value_name = "CODE")]
    country: Country,
    /// The currency of its books [default: the country's]
    #[arg(long, value_name = "CODE")]
    currency: Option<Currency>,
    /// The company's name, as its suppliers address it; repeat it for each spelling
    #[arg(long, value_name = "NAME")]
    company: Vec<String>,
}

pub fn run(Args { country, currency, company }: &Args) -> Result<()> {
    let currency = currency.or(country.currency()).context("name the currency of the books with --currency")?;
    // A currency without decimals has a unit about a hundred times smaller.
    let limit = if currency.scale() == 0 { "25000" } else { "250.00" };
    let names = match company.is_empty() {
        true => r#"# names = ["Example Trading Ltd"]"#.to_owned(),
        false => format!("names = {}", toml::Value::from(company.clone())),
    };
    let policy =
        format!(include_str!("policy.toml.in"), country = country, currency = currency, limit = limit, names = names);
    let written = File::create_new(POLICY_FILE).and_then(|mut file| file.write_all(policy.as_bytes()));
    written.with_context(|| format!("cannot write {POLICY_FILE}"))?;
    say(format!("Wrote {POLICY_FILE}: books in {currency}, and a person reviews anything above {limit} {currency}."))?;
    if company.is_empty() {
        say("Put the company's name under [company], so that its own invoices are not booked as expenses.")?;
    }
    say("Check its limits, then run: countersign ingest FOLDER")
}
