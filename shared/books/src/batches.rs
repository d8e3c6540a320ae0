//! The entries that were handed over together.
//!
//! Entries have no running number, since every commit would have to write it. So a batch lists its entries.

use countersign_rules::chart::Chart;
use countersign_store::{Keys, Record, StoreError};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::books::Books;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Batch {
    /// Counted from 1.
    pub number: u32,
    pub at: Timestamp,
    /// Their keys in the ledger.
    pub entries: Vec<String>,
    /// As the policy had it when the batch was made.
    pub chart: Chart,
}

impl Record for Batch {
    const KIND: &'static str = "export";
}

fn key(number: u32) -> String {
    format!("{number:08}")
}

pub async fn get(books: &Books, number: u32) -> Result<Option<Batch>, StoreError> {
    books.records().get(&key(number)).await
}

/// Oldest first.
pub async fn all(books: &Books) -> Result<Vec<Batch>, StoreError> {
    books.records().all(Keys::all()).await
}

/// Of two exports at once, only one gets the number.
pub async fn add(books: &Books, batch: &Batch) -> Result<(), StoreError> {
    let mut transaction = books.begin();
    transaction.put(&key(batch.number), batch)?;
    transaction.commit().await
}
