//! A booked bill's letter and summary among the store's files.
//!
//! The commit notes that they are due, and the note goes once they are written. So a crash between the two
//! steps loses nothing: the retried job writes them, or the schedule does.

use countersign_core::ids::DocumentId;
use countersign_rules::decide::Outcome;
use countersign_store::{Keys, Record, StoreError, Transaction};
use serde::{Deserialize, Serialize};

use super::Dispute;
use crate::audit::AuditRecord;
use crate::{Books, EngineError, until_settled};

/// Under the key of its audit record.
#[derive(Serialize, Deserialize)]
struct FilesDue {
    document: DocumentId,
    revision: u32,
}

impl Record for FilesDue {
    const KIND: &'static str = "dispute-files-due";
}

pub(crate) fn note_due(transaction: &mut Transaction, audit: &AuditRecord) -> Result<(), StoreError> {
    let is_audited = audit.decided.as_ref().is_some_and(|decided| decided.decision.audit.is_some());
    if !is_audited || audit.outcome != Outcome::Booked {
        return Ok(());
    }
    let due = FilesDue { document: audit.document.clone(), revision: audit.revision };
    transaction.put(&AuditRecord::key(&due.document, due.revision), &due)
}

impl Books {
    /// Each audit has a folder of its own, so a slow worker cannot overwrite a later one's files.
    fn dispute_folder(&self, id: &DocumentId, revision: u32) -> String {
        format!("disputes/{}/{id}/{revision}", self.tenant)
    }

    /// Returns for how many audits it wrote them.
    pub async fn write_due_disputes(&self) -> Result<usize, EngineError> {
        let due: Vec<FilesDue> = self.records.all(Keys::all()).await?;
        for FilesDue { document, revision } in &due {
            self.write_dispute(document, *revision).await?;
        }
        Ok(due.len())
    }

    async fn write_dispute(&self, id: &DocumentId, revision: u32) -> Result<(), EngineError> {
        let key = AuditRecord::key(id, revision);
        let decided = self.records.get::<AuditRecord>(&key).await?.and_then(|audit| audit.decided);
        let decided = decided.ok_or_else(|| StoreError::damaged(&key, "its decision is missing"))?;
        for file in Dispute::of(decided, Outcome::Booked)?.files()? {
            let name = format!("{}/{}", self.dispute_folder(id, revision), file.name);
            self.engine.store.files().put(&name, file.bytes).await?;
        }
        until_settled(|| async {
            let mut transaction = self.records.begin();
            transaction.delete::<FilesDue>(&key).await?;
            Ok(transaction.commit().await?)
        })
        .await
    }
}
