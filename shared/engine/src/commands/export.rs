//! Chooses the entries of an export, and records a new batch.

use std::collections::HashSet;

use countersign_books::batches::{self, Batch};
use countersign_books::{Books, ledger, originals};
use countersign_formats::export::{self, ExportFile, Format};
use countersign_pages::FileType;
use countersign_rules::chart::Chart;
use countersign_rules::ledger::LedgerEntry;
use countersign_store::{StoreError, until_settled};
use futures::TryStreamExt;
use jiff::civil::Date;

use crate::error::EngineError;
use crate::lookup;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// By the day of posting. It is not recorded.
    Days { first: Option<Date>, last: Option<Date> },
    /// Every entry that is in no batch yet. They become the next batch.
    SinceLast,
    /// A batch again, as it was.
    Batch(u32),
}

pub struct Export {
    /// `None` for a range of days, and when nothing was new.
    pub batch: Option<u32>,
    pub entries: Vec<LedgerEntry>,
    chart: Chart,
}

impl Export {
    pub fn files(&self, format: Format) -> Vec<ExportFile> {
        export::files(format, &self.entries, &self.chart)
    }
}

pub async fn export(books: &Books, selection: Selection) -> Result<Export, EngineError> {
    match selection {
        Selection::Days { first, last } => {
            lookup::check_days(first, last)?;
            let chart = Chart::of(lookup::policy(books).await?);
            Ok(Export { batch: None, entries: ledger::entries(books, first, last).try_collect().await?, chart })
        }
        Selection::SinceLast => until_settled(|| new_batch(books)).await,
        Selection::Batch(number) => {
            let missing = || EngineError::refused(format!("there is no batch {number}"));
            let Batch { entries, chart, .. } = batches::get(books, number).await?.ok_or_else(missing)?;
            let keys: HashSet<String> = entries.into_iter().collect();
            Ok(Export { batch: Some(number), entries: entries_where(books, |key| keys.contains(key)).await?, chart })
        }
    }
}

/// The file behind an entry, named by the entry's reference.
pub async fn named_original(books: &Books, entry: &LedgerEntry) -> Result<(String, Vec<u8>), StoreError> {
    let bytes = originals::get(books, &entry.document).await?;
    let extension = FileType::of(&bytes).map_or("bin", |file_type| file_type.extension());
    Ok((format!("{}.{extension}", entry.reference()), bytes))
}

async fn new_batch(books: &Books) -> Result<Export, EngineError> {
    let (chart, earlier) = (Chart::of(lookup::policy(books).await?), batches::all(books).await?);
    let number = earlier.last().map_or(1, |last| last.number + 1);
    let exported: HashSet<String> = earlier.into_iter().flat_map(|batch| batch.entries).collect();
    let entries = entries_where(books, |key| !exported.contains(key)).await?;
    if entries.is_empty() {
        return Ok(Export { batch: None, entries, chart });
    }
    let batch = Batch { number, at: books.now(), entries: entries.iter().map(LedgerEntry::key).collect(), chart };
    batches::add(books, &batch).await?;
    Ok(Export { batch: Some(number), entries, chart: batch.chart })
}

async fn entries_where(books: &Books, keep: impl Fn(&String) -> bool) -> Result<Vec<LedgerEntry>, StoreError> {
    ledger::entries(books, None, None).try_filter(|entry| std::future::ready(keep(&entry.key()))).try_collect().await
}
