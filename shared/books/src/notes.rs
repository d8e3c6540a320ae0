//! The notes that came with a file when it was sent again. The first is in the document's arrival.

use countersign_core::ids::DocumentId;
use countersign_store::{FileHash, Keys, Record, StoreError, until_settled};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::books::Books;
use crate::documents::DocumentRecord;

#[derive(Serialize, Deserialize)]
struct Note {
    at: Timestamp,
    text: String,
}

impl Record for Note {
    const KIND: &'static str = "note";
}

/// The same words are kept once.
pub async fn add(books: &Books, id: &DocumentId, text: &str) -> Result<(), StoreError> {
    let key = format!("{id}#{}", FileHash::of(text.as_bytes()));
    until_settled(|| async {
        let mut transaction = books.begin();
        if transaction.read::<Note>(&key).await?.is_none() {
            transaction.put(&key, &Note { at: books.now(), text: text.to_owned() })?;
        }
        transaction.commit().await
    })
    .await
}

/// Every note on the document, oldest first.
pub async fn all(books: &Books, record: &DocumentRecord) -> Result<Vec<String>, StoreError> {
    let mut later: Vec<Note> = books.records().all(Keys::starting_with(record.id.as_str())).await?;
    later.sort_by_key(|note| note.at);
    let first = record.arrival.note.as_ref();
    let later = later.into_iter().map(|note| note.text).filter(|text| Some(text) != first);
    Ok(first.cloned().into_iter().chain(later).collect())
}
