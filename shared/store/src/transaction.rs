//! The commit: one TransactWriteItems, conditional on everything that was read for it.

use std::collections::BTreeMap;

use aws_sdk_dynamodb::error::BuildError;
use aws_sdk_dynamodb::operation::transact_write_items::TransactWriteItemsError;
use aws_sdk_dynamodb::types::{CancellationReason, ConditionCheck, Delete, Put, TransactWriteItem};
use futures::FutureExt;

use crate::error::StoreError;
use crate::files::FileHash;
use crate::item::{FORMAT, Item, Key, MAX_INLINE_BYTES, number, text};
use crate::lease::Lease;
use crate::records::{Record, Records, Stored};

/// What was read of one item, and what is to become of it.
#[derive(Default)]
struct Slot {
    read: Option<FileHash>,
    body: Option<Stored>,
    written: bool,
}

/// Reads are remembered, so they see this transaction's own writes. The commit fails with
/// [`StoreError::Changed`] if any record that was read has changed, appeared or gone.
pub struct Transaction {
    records: Records,
    slots: BTreeMap<Key, Slot>,
    lease: Option<Lease>,
}

impl Records {
    pub fn begin(&self) -> Transaction {
        Transaction { records: self.clone(), slots: BTreeMap::new(), lease: None }
    }
}

impl Transaction {
    /// For listings, which no condition can guard.
    pub fn records(&self) -> &Records {
        &self.records
    }

    pub async fn read<T: Record>(&mut self, key: &str) -> Result<Option<T>, StoreError> {
        let full_key = self.records.key(T::KIND, key);
        if !self.slots.contains_key(&full_key) {
            let body = self.records.fetch(&full_key).await?;
            let read = body.as_ref().map(|body| body.hash.clone());
            self.slots.insert(full_key.clone(), Slot { read, body, written: false });
        }
        self.slots.get(&full_key).and_then(|slot| slot.body.as_ref()).map(|body| body.decode(key)).transpose()
    }

    /// A key that was not read first must be new, so nothing is ever overwritten unseen.
    pub fn put<T: Record>(&mut self, key: &str, record: &T) -> Result<(), StoreError> {
        self.put_hashed(key, record).map(drop)
    }

    /// Also gives the hash of the body that will be stored.
    pub fn put_hashed<T: Record>(&mut self, key: &str, record: &T) -> Result<FileHash, StoreError> {
        let json = serde_json::to_vec(record).map_err(|error| StoreError::damaged(T::KIND, error))?;
        let (hash, slot) = (FileHash::of(&json), self.slots.entry(self.records.key(T::KIND, key)).or_default());
        slot.written |= slot.body.as_ref().is_none_or(|body| body.hash != hash);
        slot.body = Some(Stored { hash: hash.clone(), json, format: FORMAT });
        Ok(hash)
    }

    /// Reads a record, or starts from its default, and writes back what `change` makes of it.
    pub async fn update<T: Record + Default>(
        &mut self,
        key: &str,
        change: impl FnOnce(&mut T),
    ) -> Result<(), StoreError> {
        let mut record = self.read(key).await?.unwrap_or_default();
        change(&mut record);
        self.put(key, &record)
    }

    pub async fn delete<T: Record>(&mut self, key: &str) -> Result<(), StoreError> {
        self.read::<T>(key).await?;
        if let Some(slot) = self.slots.get_mut(&self.records.key(T::KIND, key)) {
            slot.written |= slot.body.take().is_some();
        }
        Ok(())
    }

    /// Marks the lease's job as done, and commits only while that lease is the latest.
    pub fn finish(&mut self, lease: &Lease) {
        self.lease = Some(lease.clone());
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        if self.lease.is_none() && self.slots.values().all(|slot| !slot.written) {
            return Ok(());
        }
        let mut actions = Vec::new();
        if let Some(lease) = &self.lease {
            actions.push(TransactWriteItem::builder().update(lease.done_mark().map_err(malformed)?).build());
        }
        for (key, slot) in self.slots {
            actions.push(action(&self.records, &key, slot).await?);
        }
        let request = self.records.store.client.transact_write_items().set_transact_items(Some(actions));
        let Err(error) = request.send().boxed().await else { return Ok(()) };
        let cause = match error.as_service_error() {
            Some(TransactWriteItemsError::TransactionCanceledException(cancelled)) => {
                cause_of(cancelled.cancellation_reasons(), self.lease.is_some())
            }
            _ => None,
        };
        Err(cause.unwrap_or_else(|| StoreError::unavailable("commit", error)))
    }
}

async fn action(records: &Records, key: &Key, slot: Slot) -> Result<TransactWriteItem, StoreError> {
    let (condition, names, values) = match &slot.read {
        Some(hash) => (
            "#hash = :read",
            Some([("#hash".to_owned(), "hash".to_owned())].into()),
            Some(Item::from([(":read".to_owned(), text(hash))])),
        ),
        None => ("attribute_not_exists(pk)", None, None),
    };
    // The three builders have the same methods, and no trait in common.
    macro_rules! guarded {
        ($builder:expr) => {
            ($builder.table_name(&records.store.table).condition_expression(condition))
                .set_expression_attribute_names(names)
                .set_expression_attribute_values(values)
                .build()
                .map_err(malformed)?
        };
    }
    let action = TransactWriteItem::builder();
    let action = match (slot.written, slot.body) {
        (false, _) => action.condition_check(guarded!(ConditionCheck::builder().set_key(Some(key.item())))),
        (true, None) => action.delete(guarded!(Delete::builder().set_key(Some(key.item())))),
        (true, Some(body)) => action.put(guarded!(Put::builder().set_item(Some(item(records, key, body).await?)))),
    };
    Ok(action.build())
}

async fn item(records: &Records, key: &Key, Stored { hash, json, format }: Stored) -> Result<Item, StoreError> {
    let mut item = key.item();
    item.insert("format".to_owned(), number(format));
    item.insert("hash".to_owned(), text(hash));
    if json.len() <= MAX_INLINE_BYTES {
        item.insert("body".to_owned(), text(String::from_utf8_lossy(&json)));
    } else {
        records.write_file(json).await?;
    }
    Ok(item)
}

/// A conflict or throttling says nothing about the facts, but the remedy is the same: start again.
fn cause_of(reasons: &[CancellationReason], fenced: bool) -> Option<StoreError> {
    const FAILED: &str = "ConditionalCheckFailed";
    const PASSING: [&str; 4] = [FAILED, "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"];
    if fenced && reasons.first().and_then(CancellationReason::code) == Some(FAILED) {
        return Some(StoreError::LeaseLost);
    }
    let mut codes = reasons.iter().filter_map(CancellationReason::code);
    codes.any(|code| PASSING.contains(&code)).then_some(StoreError::Changed)
}

fn malformed(error: BuildError) -> StoreError {
    StoreError::unavailable("build the commit", error)
}
