//! Uploads that were answered with "accepted" before any reader saw them.
//!
//! In a data folder these records are the queue, so a restart loses nothing. A stack has SQS, and
//! they only tell a document that is on its way from an id that nobody sent.

use countersign_core::ids::DocumentId;
use countersign_store::{Keys, Record};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use crate::ingest::{Content, Upload};
use crate::{Books, EngineError, until_settled};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Accepted {
    pub id: DocumentId,
    pub at: Timestamp,
    pub file_name: String,
    pub note: Option<String>,
    /// Why the last attempt left it undecided.
    pub problem: Option<String>,
}

impl Record for Accepted {
    const KIND: &'static str = "accepted";
}

impl Books {
    pub async fn accepted(&self, id: &DocumentId) -> Result<Option<Accepted>, EngineError> {
        Ok(self.records.get(id.as_str()).await?)
    }

    /// Oldest first.
    pub async fn all_accepted(&self) -> Result<Vec<Accepted>, EngineError> {
        let mut accepted: Vec<Accepted> = self.records.all(Keys::all()).await?;
        accepted.sort_by_key(|upload| upload.at);
        Ok(accepted)
    }

    pub async fn note_accepted(&self, accepted: &Accepted) -> Result<(), EngineError> {
        until_settled(|| async {
            let mut transaction = self.records.begin();
            transaction.read::<Accepted>(accepted.id.as_str()).await?;
            transaction.put(accepted.id.as_str(), accepted)?;
            Ok(transaction.commit().await?)
        })
        .await
    }

    /// Keeps the file where its original belongs, and queues it.
    pub async fn accept_into_folder(&self, accepted: &Accepted, bytes: Vec<u8>) -> Result<(), EngineError> {
        self.engine.store.files().put(&self.original_name(&accepted.id), bytes).await?;
        self.note_accepted(accepted).await
    }

    /// Its age is judged by the day on which it was accepted.
    pub async fn upload_of(&self, accepted: &Accepted) -> Result<Upload, EngineError> {
        Ok(Upload {
            content: Content::from_bytes(self.original(&accepted.id).await?),
            file_name: accepted.file_name.clone(),
            note: accepted.note.clone(),
            today: accepted.at.to_zoned_datetime(TimeZone::system()).date(),
            deadline: None,
        })
    }

    pub async fn forget_accepted(&self, id: &DocumentId) -> Result<(), EngineError> {
        until_settled(|| async {
            let mut transaction = self.records.begin();
            transaction.delete::<Accepted>(id.as_str()).await?;
            Ok(transaction.commit().await?)
        })
        .await
    }
}
