//! The ledger, in the order of the days on which entries were posted. It only grows.

use countersign_core::ids::DocumentId;
use countersign_rules::entry::Entry;
use countersign_store::{Keys, Record, StoreError, Transaction};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::audit::{AuditRecord, Signature};
use crate::{Books, policy};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LedgerEntry {
    pub document: DocumentId,
    /// Of the audit record that it was committed with.
    pub revision: u32,
    pub at: Timestamp,
    /// `None` where the policy booked it alone.
    pub signature: Option<Signature>,
    pub entry: Entry,
}

impl Record for LedgerEntry {
    const KIND: &'static str = "entry";
}

impl LedgerEntry {
    /// The entries that an audit record stands for.
    pub fn of(audit: &AuditRecord) -> impl Iterator<Item = Self> {
        let entries = audit.reversal.iter().chain(audit.booking.as_ref().map(|booking| &booking.entry));
        entries.map(|entry| Self {
            document: audit.document.clone(),
            revision: audit.revision,
            at: audit.at,
            signature: audit.event.signature().cloned(),
            entry: entry.clone(),
        })
    }

    /// Names the entry in exports, and its original beside them. It fits QuickBooks' 21 characters.
    pub fn reference(&self) -> String {
        format!("{:.12}-{}{}", self.document, self.revision, if self.entry.is_reversal { "r" } else { "" })
    }

    /// An amendment's reversal sorts before its new booking.
    pub fn key(&self) -> String {
        format!("{}#{}#{:06}#{}", self.entry.posted, self.document, self.revision, u8::from(!self.entry.is_reversal))
    }
}

impl Books {
    /// The entries posted on `first`, on `last`, and between.
    pub fn entries(
        &self,
        first: Option<Date>,
        last: Option<Date>,
    ) -> BoxStream<'static, Result<LedgerEntry, StoreError>> {
        let [first, last] = [first, last].map(|day| day.map(|day| day.to_string()).unwrap_or_default());
        self.records.list(Keys::between(&first, &last)).map_ok(|(_, entry)| entry).boxed()
    }
}

pub(crate) async fn post(transaction: &mut Transaction, audit: &AuditRecord) -> Result<(), StoreError> {
    let entries: Vec<LedgerEntry> = LedgerEntry::of(audit).collect();
    for entry in entries {
        policy::fix_currency(transaction, entry.entry.total.currency()).await?;
        transaction.put(&entry.key(), &entry)?;
    }
    Ok(())
}
