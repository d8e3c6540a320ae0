//! `import`: a file is checked as a whole before any of it is stored.

use std::path::PathBuf;

use anyhow::{Context as _, Result};
use countersign_engine::Books;
use countersign_engine::ecb::RatesSource;
use countersign_engine::recheck::Awaited;
use countersign_rules::telecom::Contract;

use crate::context::{Context, parse_file};
use crate::output::{count, plain, say};

#[derive(clap::Subcommand)]
pub enum Command {
    /// The ECB's euro reference rates, as in eurofxref-hist.csv
    Rates {
        /// Without one, they are fetched from the ECB
        file: Option<PathBuf>,
    },
    /// Order lines, as CSV
    Orders { file: PathBuf },
    /// Delivered quantities, as CSV
    Deliveries { file: PathBuf },
    /// A telecom contract, as TOML
    Contract { file: PathBuf },
}

pub async fn run(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::Rates { file } => {
            let rates = match file {
                Some(file) => parse_file(&file, |bytes| Ok(countersign_imports::rates(bytes)?))?,
                None => {
                    RatesSource::from_env().context("COUNTERSIGN_RATES_URL is `none`, so name a file")?.fetch().await?
                }
            };
            let books = context.books().await?;
            let changed = books.import_rates(&rates).await?;
            say(format!("Imported the rates of {}; {changed} new or changed.", count(rates.len(), "day")))?;
            point_to_recheck(&books, Awaited::Rate).await
        }
        Command::Orders { file } => {
            let rows = parse_file(&file, |bytes| Ok(countersign_imports::orders(bytes)?))?;
            let books = context.books().await?;
            let changed = books.import_orders(&rows).await?;
            say(format!("Imported {}; {} new or changed.", count(rows.len(), "order line"), count(changed, "order")))?;
            point_to_recheck(&books, Awaited::Order).await
        }
        Command::Deliveries { file } => {
            let rows = parse_file(&file, |bytes| Ok(countersign_imports::deliveries(bytes)?))?;
            let books = context.books().await?;
            let changed = books.import_deliveries(&rows).await?;
            say(format!("Imported {}; {} changed.", count(rows.len(), "delivery line"), count(changed, "order")))?;
            point_to_recheck(&books, Awaited::Order).await
        }
        Command::Contract { file } => {
            let contract = parse_file(&file, |bytes| Ok(Contract::parse(&countersign_imports::text(bytes)?)?))?;
            let state = if context.books().await?.import_contract(&contract).await? { "imported" } else { "unchanged" };
            let Contract { carrier, account, lines, .. } = &contract;
            say(plain(&format!(
                "The contract with {carrier} for account {account} is {state}: {}.",
                count(lines.len(), "line")
            )))
        }
    }
}

async fn point_to_recheck(books: &Books, fact: Awaited) -> Result<()> {
    match books.tasks_awaiting(fact).await? {
        0 => Ok(()),
        tasks => say(format!("This may settle {}: run `countersign recheck`.", count(tasks, "task"))),
    }
}
