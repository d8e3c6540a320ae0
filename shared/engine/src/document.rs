//! A document's present state. How it came to be so is in its audit records.

use countersign_core::ids::DocumentId;
use countersign_rules::booking::Booking;
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::{Decision, Outcome};
use countersign_rules::orders::Recommendation;
use countersign_store::{FileHash, Keys, Record, StoreError};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::claims::HeldClaim;
use crate::ingest::{Evidence, Usage};
use crate::{Books, EngineError};

const MIN_ID_PREFIX_CHARS: usize = 4;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DocumentRecord {
    pub id: DocumentId,
    pub arrival: Arrival,
    pub evidence: FileHash,
    pub usage: Usage,
    pub corrections: Corrections,
    pub outcome: Outcome,
    pub decision: Decision,
    pub recommendation: Option<Recommendation>,
    /// The booking that stands.
    pub booking: Option<Booking>,
    /// Only a senior reviewer may resolve it.
    pub escalated: bool,
    /// Who last acted on it. `None` while no person has.
    pub handled_by: Option<String>,
    /// The number of its audit records, which also tells a reviewer's stale page from a fresh one.
    pub revision: u32,
    pub(crate) claims: Vec<HeldClaim>,
}

impl Record for DocumentRecord {
    const KIND: &'static str = "document";
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Arrival {
    pub at: Timestamp,
    /// The day by which its age is judged, whenever it is decided again.
    pub day: Date,
    pub file_name: String,
    pub note: Option<String>,
}

impl Books {
    pub async fn document(&self, id: &DocumentId) -> Result<DocumentRecord, EngineError> {
        self.records.get(id.as_str()).await?.ok_or_else(|| EngineError::NotFound(id.to_string()))
    }

    /// In the order of their ids.
    pub fn documents(&self) -> BoxStream<'static, Result<DocumentRecord, StoreError>> {
        self.records.list(Keys::all()).map_ok(|(_, document)| document).boxed()
    }

    /// The one document whose id starts with what a person typed.
    pub async fn find(&self, typed: &str) -> Result<DocumentId, EngineError> {
        let prefix = typed.trim().to_ascii_lowercase();
        let not_found = || EngineError::NotFound(typed.to_owned());
        if !(MIN_ID_PREFIX_CHARS..=32).contains(&prefix.len()) {
            return Err(not_found());
        }
        let keys = self.records.list_keys::<DocumentRecord>(Keys::starting_with(&prefix));
        match &keys.take(2).try_collect::<Vec<_>>().await?[..] {
            [] => Err(not_found()),
            [only] => only.parse().map_err(|_| not_found()),
            _ => Err(EngineError::refused(format!("several documents start with {typed}; give more of the id"))),
        }
    }

    pub async fn evidence(&self, hash: &FileHash) -> Result<Evidence, EngineError> {
        Ok(self.records.attachment(hash).await?)
    }

    /// The file as it came.
    pub async fn original(&self, id: &DocumentId) -> Result<Vec<u8>, EngineError> {
        let name = self.original_name(id);
        Ok(self.engine.store.files().get(&name).await?.ok_or_else(|| StoreError::damaged(name, "it is missing"))?)
    }

    /// Its name among the store's files.
    pub fn original_name(&self, id: &DocumentId) -> String {
        format!("originals/{}/{id}", self.tenant)
    }
}
