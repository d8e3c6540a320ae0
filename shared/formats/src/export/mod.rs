//! The ledger as files for a spreadsheet or an accounting program.

mod hledger;
mod quickbooks;
mod sheet;
mod table;
mod wording;
mod xero;

use std::str::FromStr;

use countersign_rules::chart::Chart;
use countersign_rules::ledger::LedgerEntry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Hledger,
    Xero,
    QuickBooks,
}

#[derive(Debug, thiserror::Error)]
#[error("{0:?} is no format: use csv, hledger, xero or quickbooks")]
pub struct UnknownFormat(String);

impl FromStr for Format {
    type Err = UnknownFormat;

    fn from_str(name: &str) -> Result<Self, UnknownFormat> {
        match name.to_ascii_lowercase().as_str() {
            "csv" => Ok(Self::Csv),
            "hledger" => Ok(Self::Hledger),
            "xero" => Ok(Self::Xero),
            "quickbooks" => Ok(Self::QuickBooks),
            _ => Err(UnknownFormat(name.to_owned())),
        }
    }
}

pub struct ExportFile {
    /// Goes behind the stem of the file's name. It is empty for the first file of an export.
    pub suffix: &'static str,
    pub content: String,
}

pub fn files(format: Format, entries: &[LedgerEntry], chart: &Chart) -> Vec<ExportFile> {
    let file = |suffix, content| ExportFile { suffix, content };
    match format {
        Format::Csv => vec![file("", table::write(entries, chart))],
        Format::Hledger => vec![file("", hledger::write(entries, chart))],
        Format::QuickBooks => vec![file("", quickbooks::write(entries, chart))],
        Format::Xero => vec![file("", xero::bills(entries, chart)), file("-paid", xero::journals(entries, chart))],
    }
}
