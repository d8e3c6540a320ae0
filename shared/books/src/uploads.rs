//! Uploads that were answered with "accepted" before any reader saw them.
//!
//! In a data folder these records are the queue, so a restart loses nothing. A stack has SQS, and
//! they only tell a document that is on its way from an id that nobody sent.

use countersign_core::ids::DocumentId;
use countersign_store::{Keys, Record, StoreError, until_settled};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::books::{Books, day_of};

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

impl Accepted {
    /// The day by which its age is judged.
    pub fn day(&self) -> Date {
        day_of(self.at)
    }
}

pub async fn get(books: &Books, id: &DocumentId) -> Result<Option<Accepted>, StoreError> {
    books.records().get(id.as_str()).await
}

/// Oldest first.
pub async fn all(books: &Books) -> Result<Vec<Accepted>, StoreError> {
    let mut accepted: Vec<Accepted> = books.records().all(Keys::all()).await?;
    accepted.sort_by_key(|upload| upload.at);
    Ok(accepted)
}

/// Takes the `problem` of `accepted`. An upload of the same file that waits keeps all else, and is returned.
pub async fn note(books: &Books, accepted: &Accepted) -> Result<Option<Accepted>, StoreError> {
    until_settled(|| async {
        let mut transaction = books.begin();
        let first = transaction.read::<Accepted>(accepted.id.as_str()).await?;
        let kept = Accepted { problem: accepted.problem.clone(), ..first.as_ref().unwrap_or(accepted).clone() };
        transaction.put(accepted.id.as_str(), &kept)?;
        transaction.commit().await.map(|()| first)
    })
    .await
}

pub async fn forget(books: &Books, id: &DocumentId) -> Result<(), StoreError> {
    until_settled(|| async {
        let mut transaction = books.begin();
        transaction.delete::<Accepted>(id.as_str()).await?;
        transaction.commit().await
    })
    .await
}
