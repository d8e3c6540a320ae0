//! Workers that are slow, race or crash, each stopped at the moment of its commit.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use countersign_books::{audit, documents, ledger};
use countersign_core::reason::Code;
use countersign_engine::EngineError;
use countersign_engine::commands::ingest::{Ingested, ingest};
use countersign_engine::commands::policy::set_policy;
use countersign_engine::reading::Upload;
use countersign_rules::decide::Outcome;
use countersign_rules::policy::Policy;
use futures::StreamExt;
use jiff::{Timestamp, ToSpan};

use crate::desk::{Desk, POLICY, because, capture, codes, tenant, upload};
use crate::simulation::wire::{Worker, pass};
use countersign_testing::invoice::Invoice;

const START: Timestamp = Timestamp::UNIX_EPOCH;

fn ingesting<'a>(desk: &'a Desk, file: &'a Upload, now: Timestamp) -> Worker<'a, Result<Ingested, EngineError>> {
    Worker::new(|config| async move { ingest(&desk.worker(config, Arc::new(move || now)), file, &desk.readers).await })
}

#[tokio::test]
async fn all_or_nothing_a_worker_whose_lease_was_taken_over_cannot_commit() {
    let (desk, file) = (Desk::new().await, upload(&capture(200)));
    let (mut slow, mut next) = (ingesting(&desk, &file, START), ingesting(&desk, &file, START + 1.minute()));
    let slow_commit = slow.run_to_commit(&desk.table).await;
    assert!(matches!(ingest(&desk.worker_at(START + 5.seconds()), &file, &desk.readers).await, Err(EngineError::Busy)));
    let next_commit = next.run_to_commit(&desk.table).await;

    pass(slow_commit, &desk.table);
    assert!(matches!(slow.run_to_end(&desk.table).await, Err(EngineError::Busy)));
    assert_eq!(documents::all(&desk.books).count().await, 0);
    pass(next_commit, &desk.table);
    assert_eq!(next.run_to_end(&desk.table).await.unwrap().record.outcome, Outcome::Booked);
    assert_eq!(desk.total().await, "7.30");
}

#[tokio::test]
async fn one_purchase_one_booking_when_two_captures_race() {
    let (desk, one, other) = (Desk::new().await, upload(&capture(200)), upload(&capture(201)));
    let (mut first, mut second) = (ingesting(&desk, &one, START), ingesting(&desk, &other, START));
    // Both have found the claim free.
    for commit in [first.run_to_commit(&desk.table).await, second.run_to_commit(&desk.table).await] {
        pass(commit, &desk.table);
    }
    let (first, second) =
        (first.run_to_end(&desk.table).await.unwrap().record, second.run_to_end(&desk.table).await.unwrap().record);
    assert_eq!((first.outcome, codes(&second)), (Outcome::Booked, vec![Code::Duplicate]));
    assert_eq!(second.decision.reasons[0].related, Some(first.id));
    assert_eq!((desk.total().await.as_str(), desk.till.calls.load(Ordering::SeqCst)), ("7.30", 2));
}

#[tokio::test]
async fn one_file_one_reading_a_crash_before_the_commit_leaves_nothing_and_is_not_read_twice() {
    let (desk, file) = (Desk::new().await, upload(&capture(200)));
    let id = file.content.id(&tenant());
    let mut crashing = ingesting(&desk, &file, START);
    drop((crashing.run_to_commit(&desk.table).await, crashing));

    assert!(audit::history(&desk.books, &id).await.unwrap().is_empty());
    assert_eq!(
        (documents::all(&desk.books).count().await, ledger::entries(&desk.books, None, None).count().await),
        (0, 0)
    );
    let retried = ingest(&desk.worker_at(START + 1.minute()), &file, &desk.readers).await.unwrap();
    assert_eq!((retried.record.outcome, retried.repeat), (Outcome::Booked, false));
    assert_eq!(desk.till.calls.load(Ordering::SeqCst), 1);
}

#[tokio::test]
async fn all_or_nothing_a_policy_that_changed_before_the_commit_decides() {
    let (desk, file) = (Desk::new().await, upload(&Invoice::new("1", "100.00").xml()));
    let mut worker = ingesting(&desk, &file, START);
    let commit = worker.run_to_commit(&desk.table).await;
    set_policy(&desk.books, &Policy::parse(&POLICY.replace("200", "50")).unwrap(), &because("month end"))
        .await
        .unwrap();
    pass(commit, &desk.table);
    assert_eq!(codes(&worker.run_to_end(&desk.table).await.unwrap().record), [Code::OverLimit]);
}
