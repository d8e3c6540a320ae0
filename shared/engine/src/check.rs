//! The check of the books: do a document's records still fit each other?
//!
//! It runs beside live writes and takes no lock. Every write about a document is one transaction that
//! also raises its revision, so what was read between two reads of one revision is a true picture.

use countersign_core::ids::DocumentId;
use countersign_rules::booking::Booking;
use countersign_rules::decide::Outcome;

use crate::audit::{AuditRecord, Event};
use crate::document::DocumentRecord;
use crate::ledger::LedgerEntry;
use crate::tasks::Task;
use crate::{Books, EngineError};

impl Books {
    /// What is wrong with a document's records, in words. It is empty too for a document that
    /// changed meanwhile, which the next check will see at rest.
    pub async fn check_document(&self, id: &DocumentId) -> Result<Vec<String>, EngineError> {
        let record = self.document(id).await?;
        let history = self.history(id).await?;
        let mut faults: Vec<String> = trail_fault(&record, &history).into_iter().collect();
        faults.extend(booking_fault(&record, &history));
        faults.extend(self.task_fault(&record).await?);
        faults.extend(self.done_mark_fault(id, &history).await?);
        for entry in history.iter().flat_map(LedgerEntry::of).collect::<Vec<_>>() {
            if self.records.get::<LedgerEntry>(&entry.key()).await?.is_none() {
                faults.push(format!("the entry of audit record {} is not in the ledger", entry.revision));
            }
        }
        if !self.engine.store.files().exists(&self.original_name(id)).await? {
            faults.push("its original is missing".to_owned());
        }
        if !faults.is_empty() && self.document(id).await?.revision != record.revision {
            faults.clear();
        }
        Ok(faults)
    }

    /// Entries and audit records never change, so these reads need no second look.
    pub(crate) async fn check_entry(&self, key: &str, posted: &LedgerEntry) -> Result<Option<String>, EngineError> {
        let audit = self.records.get::<AuditRecord>(&AuditRecord::key(&posted.document, posted.revision)).await?;
        let is_recorded = audit.is_some_and(|audit| LedgerEntry::of(&audit).any(|entry| entry == *posted));
        Ok(if !posted.entry.is_balanced() {
            Some(format!("the entry {key} does not balance"))
        } else if !is_recorded || posted.key() != key {
            Some(format!("the entry {key} is not one that an audit record holds"))
        } else {
            None
        })
    }

    /// A document may have been settled since its task was listed, but then the task is gone too.
    pub(crate) async fn check_task(&self, key: &str, task: &Task) -> Result<Option<String>, EngineError> {
        let record = self.records.get::<DocumentRecord>(task.id.as_str()).await?;
        let waits = record.is_some_and(|record| record.outcome == Outcome::Review && Task::of(&record).key() == key);
        let is_stray = !waits && self.records.get::<Task>(key).await?.is_some();
        Ok(is_stray.then(|| format!("the task {key} belongs to no document that waits")))
    }

    async fn task_fault(&self, record: &DocumentRecord) -> Result<Option<String>, EngineError> {
        let waits = record.outcome == Outcome::Review;
        let is_lost = waits && self.records.get::<Task>(&Task::of(record).key()).await?.is_none();
        Ok(is_lost.then(|| "it waits for review, but has no task".to_owned()))
    }

    async fn done_mark_fault(&self, id: &DocumentId, history: &[AuditRecord]) -> Result<Option<String>, EngineError> {
        let Some(Event::Received { fence, .. }) = history.first().map(|audit| &audit.event) else { return Ok(None) };
        let fits = self.records.done_under(id).await? == Some(*fence);
        Ok((!fits).then(|| "it is not marked as done by the worker that decided it".to_owned()))
    }
}

fn trail_fault(record: &DocumentRecord, history: &[AuditRecord]) -> Option<String> {
    let is_received = |audit: &AuditRecord| matches!(audit.event, Event::Received { .. });
    let is_whole = history.iter().map(|audit| audit.revision).eq(1..=record.revision)
        && history.iter().all(|audit| is_received(audit) == (audit.revision == 1));
    match history.last() {
        Some(last) if is_whole && last.outcome == record.outcome => None,
        Some(last) if is_whole => {
            Some(format!("it is {}, but its last audit record says {}", record.outcome, last.outcome))
        }
        _ => Some(format!("its audit trail is not whole: {} records for {} changes", history.len(), record.revision)),
    }
}

/// A booking may only follow the reversal of the one before, and the last must be the one that stands.
fn booking_fault(record: &DocumentRecord, history: &[AuditRecord]) -> Option<String> {
    let mut standing = None;
    for audit in history {
        if let Some(reversal) = &audit.reversal
            && standing.take().is_none_or(|booked: &Booking| booked.entry.total != -reversal.total)
        {
            return Some(format!("audit record {} reverses what was not booked", audit.revision));
        }
        if audit.booking.as_ref().is_some_and(|booking| standing.replace(booking).is_some()) {
            return Some(format!("audit record {} books it a second time", audit.revision));
        }
    }
    let fits = standing == record.booking.as_ref() && standing.is_some() == (record.outcome == Outcome::Booked);
    (!fits).then(|| format!("it is {}, which does not fit the bookings in its audit trail", record.outcome))
}
