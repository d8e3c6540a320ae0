//! The ledger as files for a spreadsheet or an accounting program.

mod hledger;
mod quickbooks;
mod sheet;
mod table;
mod xero;

use std::collections::HashSet;
use std::str::FromStr;

use countersign_core::country::Country;
use countersign_pages::FileType;
use countersign_rules::entry::{Account, Entry};
use countersign_rules::policy::{Accounts, DEFAULT_CATEGORY, Policy};
use countersign_store::{Keys, Record};
use futures::TryStreamExt;
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::ledger::LedgerEntry;
use crate::{Books, EngineError, until_settled};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Hledger,
    Xero,
    QuickBooks,
}

impl FromStr for Format {
    type Err = EngineError;

    fn from_str(name: &str) -> Result<Self, EngineError> {
        match name.to_ascii_lowercase().as_str() {
            "csv" => Ok(Self::Csv),
            "hledger" => Ok(Self::Hledger),
            "xero" => Ok(Self::Xero),
            "quickbooks" => Ok(Self::QuickBooks),
            _ => Err(EngineError::refused(format!("{name:?} is no format: use csv, hledger, xero or quickbooks"))),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// By the day of posting. It is not recorded.
    Days { first: Option<Date>, last: Option<Date> },
    /// Every entry that is in no batch yet. They become the next batch.
    SinceLast,
    /// A batch again, as it was.
    Batch(u32),
}

/// The entries that were handed over together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// Counted from 1.
    pub number: u32,
    pub at: Timestamp,
    /// Their keys in the ledger.
    pub entries: Vec<String>,
    chart: Chart,
}

impl Record for Batch {
    const KIND: &'static str = "export";
}

fn batch_key(number: u32) -> String {
    format!("{number:08}")
}

/// What an export takes from the policy.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Chart {
    country: Country,
    accounts: Accounts,
}

impl Chart {
    fn of(policy: Policy) -> Self {
        Self { country: policy.country, accounts: policy.accounts }
    }

    /// `None` where the policy leaves the name to the format.
    fn name(&self, account: Account, entry: &Entry) -> Option<&str> {
        let Accounts { payable, paid, tax, expenses } = &self.accounts;
        match account {
            Account::Expense => expenses.get(&entry.category).or_else(|| expenses.get(DEFAULT_CATEGORY)),
            Account::RecoverableTax => tax.as_ref(),
            Account::Paid => paid.as_ref(),
            Account::Payable => payable.as_ref(),
        }
        .map(String::as_str)
    }

    /// Xero and QuickBooks read dates in the order of the company's region.
    fn regional(&self, day: Date) -> String {
        day.strftime(if self.country == Country::known(b"US") { "%m/%d/%Y" } else { "%d/%m/%Y" }).to_string()
    }
}

pub struct Export {
    /// `None` for a range of days, and when nothing was new.
    pub batch: Option<u32>,
    pub entries: Vec<LedgerEntry>,
    chart: Chart,
}

pub struct ExportFile {
    /// Goes behind the stem of the file's name. It is empty for the first file of an export.
    pub suffix: &'static str,
    pub content: String,
}

impl Export {
    pub fn files(&self, format: Format) -> Vec<ExportFile> {
        let (entries, chart) = (&self.entries[..], &self.chart);
        let file = |suffix, content| ExportFile { suffix, content };
        match format {
            Format::Csv => vec![file("", table::write(entries, chart))],
            Format::Hledger => vec![file("", hledger::write(entries, chart))],
            Format::QuickBooks => vec![file("", quickbooks::write(entries, chart))],
            Format::Xero => vec![file("", xero::bills(entries, chart)), file("-paid", xero::journals(entries, chart))],
        }
    }
}

impl Books {
    pub async fn export(&self, selection: Selection) -> Result<Export, EngineError> {
        match selection {
            Selection::Days { first: Some(first), last: Some(last) } if first > last => {
                Err(EngineError::refused(format!("the first day, {first}, is after the last, {last}")))
            }
            Selection::Days { first, last } => {
                let chart = Chart::of(self.policy().await?);
                Ok(Export { batch: None, entries: self.entries(first, last).try_collect().await?, chart })
            }
            Selection::SinceLast => until_settled(|| self.export_new()).await,
            Selection::Batch(number) => {
                let batch = self.records.get(&batch_key(number)).await?;
                let Batch { entries, chart, .. } =
                    batch.ok_or_else(|| EngineError::refused(format!("there is no batch {number}")))?;
                let keys: HashSet<String> = entries.into_iter().collect();
                Ok(Export { batch: Some(number), entries: self.entries_where(|key| keys.contains(key)).await?, chart })
            }
        }
    }

    /// Oldest first.
    pub async fn batches(&self) -> Result<Vec<Batch>, EngineError> {
        Ok(self.records.all(Keys::all()).await?)
    }

    /// Entries have no running number, since every commit would have to write it. So a batch lists
    /// its entries, and of two exports at once only one gets the next batch's number.
    async fn export_new(&self) -> Result<Export, EngineError> {
        let (chart, batches) = (Chart::of(self.policy().await?), self.batches().await?);
        let number = batches.last().map_or(1, |last| last.number + 1);
        let exported: HashSet<String> = batches.into_iter().flat_map(|batch| batch.entries).collect();
        let entries = self.entries_where(|key| !exported.contains(key)).await?;
        if entries.is_empty() {
            return Ok(Export { batch: None, entries, chart });
        }
        let batch = Batch { number, at: self.now(), entries: entries.iter().map(LedgerEntry::key).collect(), chart };
        let mut transaction = self.records.begin();
        transaction.put(&batch_key(number), &batch)?;
        transaction.commit().await?;
        Ok(Export { batch: Some(number), entries, chart: batch.chart })
    }

    async fn entries_where(&self, keep: impl Fn(&String) -> bool) -> Result<Vec<LedgerEntry>, EngineError> {
        let kept = self.entries(None, None).try_filter(|entry| std::future::ready(keep(&entry.key())));
        Ok(kept.try_collect().await?)
    }

    /// The file behind an entry, named by the entry's reference.
    pub async fn named_original(&self, entry: &LedgerEntry) -> Result<(String, Vec<u8>), EngineError> {
        let bytes = self.original(&entry.document).await?;
        let extension = FileType::of(&bytes).map_or("bin", |file_type| file_type.extension());
        Ok((format!("{}.{extension}", entry.reference()), bytes))
    }
}

/// What an entry is, in a few words.
fn describe(entry: &Entry) -> String {
    let number = entry.number.iter().map(|number| format!(" {number}"));
    let foreign = (entry.printed.currency() != entry.total.currency()).then(|| format!(", {}", entry.printed));
    let dated = (entry.date != entry.posted).then(|| format!(", dated {}", entry.date));
    let reversal = entry.is_reversal.then(|| ", reversal".to_owned());
    [entry.vendor.clone()].into_iter().chain(number).chain(foreign).chain(dated).chain(reversal).collect()
}
