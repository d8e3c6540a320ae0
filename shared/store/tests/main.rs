//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod backup;
mod paging;
mod seats;

use std::time::Duration;

use countersign_core::ids::DocumentId;
use countersign_store::{FileHash, Keys, Record, Records, StoreError, embedded};
use futures::TryStreamExt;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

const TERM: Duration = Duration::from_secs(20);

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Note(String);

impl Record for Note {
    const KIND: &'static str = "note";
}

fn open() -> (TempDir, Records) {
    let folder = TempDir::new().unwrap();
    let records = embedded::open(folder.path()).unwrap().of(&"acme".parse().unwrap());
    (folder, records)
}

fn second(second: i64) -> Timestamp {
    Timestamp::from_second(second).unwrap()
}

async fn write(records: &Records, key: &str, text: &str) {
    let mut transaction = records.begin();
    transaction.update(key, |note: &mut Note| note.0 = text.to_owned()).await.unwrap();
    transaction.commit().await.unwrap();
}

#[tokio::test]
async fn all_or_nothing_a_worker_whose_lease_was_taken_over_cannot_commit() {
    let (_folder, records) = open();
    let id = DocumentId::from_hash(&[7; 32]);
    let slow = records.lease(&id, second(0), TERM).await.unwrap().unwrap();
    assert!(records.lease(&id, second(19), TERM).await.unwrap().is_none());
    let next = records.lease(&id, second(20), TERM).await.unwrap().unwrap();

    let commit_under = async |lease, text: &str| {
        let mut transaction = records.begin();
        transaction.put(text, &Note(text.to_owned())).unwrap();
        transaction.finish(lease);
        transaction.commit().await
    };
    assert!(matches!(slow.renew(second(21), TERM).await, Err(StoreError::LeaseLost)));
    assert!(matches!(commit_under(&slow, "slow").await, Err(StoreError::LeaseLost)));
    commit_under(&next, "next").await.unwrap();

    assert_eq!(records.all::<Note>(Keys::all()).await.unwrap(), [Note("next".to_owned())]);
    assert_eq!(records.done_under(&id).await.unwrap(), Some(next.token));
    assert!(records.lease(&id, second(1000), TERM).await.unwrap().is_none());
}

#[tokio::test]
async fn all_or_nothing_a_fact_that_changed_or_appeared_stops_the_commit() {
    let (_folder, records) = open();
    write(&records, "changes", "old").await;
    for fact in ["changes", "appears"] {
        let mut transaction = records.begin();
        transaction.read::<Note>(fact).await.unwrap();
        transaction.put("outcome", &Note::default()).unwrap();
        write(&records, fact, "new").await;
        assert!(matches!(transaction.commit().await, Err(StoreError::Changed)), "{fact}");
        assert_eq!(records.get::<Note>("outcome").await.unwrap(), None);
    }
}

#[tokio::test]
async fn nothing_is_lost_or_rewritten_by_a_write_that_did_not_read() {
    let (_folder, records) = open();
    write(&records, "entry", "first").await;
    let mut transaction = records.begin();
    transaction.put("entry", &Note("second".to_owned())).unwrap();
    assert!(matches!(transaction.commit().await, Err(StoreError::Changed)));
}

#[tokio::test]
async fn a_record_larger_than_an_item_is_kept_whole_and_checked() {
    let (folder, records) = open();
    let long = "é".repeat(300_000);
    write(&records, "long", &long).await;
    assert_eq!(records.get("long").await.unwrap(), Some(Note(long)));

    let file = std::fs::read_dir(folder.path().join("records/acme")).unwrap().next().unwrap().unwrap();
    std::fs::write(file.path(), "\"forged\"").unwrap();
    assert!(matches!(records.get::<Note>("long").await, Err(StoreError::Damaged { .. })));
}

#[tokio::test]
async fn a_listing_pages_in_order_and_stays_in_its_tenant() {
    let (folder, records) = open();
    for batch in 0..5 {
        let mut transaction = records.begin();
        (0..90).for_each(|index| transaction.put(&format!("{batch}#{index:02}"), &Note::default()).unwrap());
        transaction.commit().await.unwrap();
    }
    let keys = async |keys| records.list_keys::<Note>(keys).try_collect::<Vec<_>>().await.unwrap();
    let all = keys(Keys::all()).await;
    assert!(all.len() == 450 && all.is_sorted());
    assert_eq!(keys(Keys::all().expecting(9)).await, all);
    assert!(keys(Keys::between("0#00", "4").backwards().expecting(9)).await.iter().eq(all.iter().rev()));
    assert_eq!(keys(Keys::between("1", "2")).await.len(), 180);
    assert_eq!(keys(Keys::starting_with("3#").after(Some("3#87"))).await, ["3#88", "3#89"]);
    assert!(keys(Keys::between("4", "1")).await.is_empty());

    let other = embedded::open(folder.path()).unwrap().of(&"other".parse().unwrap());
    assert!(other.all::<Note>(Keys::all()).await.unwrap().is_empty());
}

#[test]
fn the_dictionary_is_the_one_that_stored_items_were_packed_with() {
    let hash = FileHash::of(include_bytes!("../src/dictionary.txt")).to_string();
    assert_eq!(hash, "a788ad67109cde3adaefe6a7a46a63ffe349f18ae9fe35f8464164a68db834ba");
}
