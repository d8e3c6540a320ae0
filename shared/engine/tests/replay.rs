//! A better reader changes no stored decision, and reaches the open tasks through a recheck.

use std::sync::atomic::Ordering;

use countersign_books::audit;
use countersign_books::audit::Event;
use countersign_books::documents::DocumentRecord;
use countersign_engine::commands::settled::reverse;
use countersign_engine::jobs::recheck::recheck;
use countersign_engine::jobs::replay::replay;
use countersign_engine::lookup;
use countersign_rules::booking::Terms;
use countersign_rules::decide::Outcome;
use countersign_rules::policy::Policy;
use countersign_testing::invoice::Invoice;
use countersign_testing::pdf;
use futures::TryStreamExt;

use crate::desk::{Desk, POLICY, because, capture};

fn receipt(label: &str, day: &str) -> Vec<u8> {
    let head = ["Bäckerei Sonnenhof GmbH", "Lindenallee 4, 34117 Kassel", "Deutschland", day].map(|row| (row, ""));
    pdf::rows(&[&head[..], &[("Brot", "4,20"), ("Kaffee", "3,10"), (label, "7,30 EUR")]].concat())
}

#[tokio::test]
async fn every_decision_replays_after_a_word_table_has_changed_and_only_open_tasks_are_read_again() {
    let mut desk = Desk::new().await;
    let booked = desk.ingest(&receipt("Summe", "Datum: 13.03.2026")).await;
    let waiting = desk.ingest(&receipt("Zeche", "Datum: 14.03.2026")).await;
    let photographed = desk.ingest(&capture(200)).await;
    assert_eq!(
        [&booked, &waiting, &photographed].map(|record| record.outcome),
        [Outcome::Booked, Outcome::Review, Outcome::Booked]
    );
    assert!(recheck(&desk.books, Some(&desk.readers)).try_collect::<Vec<_>>().await.unwrap().is_empty());

    // The new table has lost one word for the total, and has learnt another.
    let words = countersign_reader::Reader::WORDS.replace("summe", "zeche");
    desk.readers.builtin = countersign_reader::Reader::with_words(&words);
    assert_eq!(desk.ingest(&receipt("Summe", "Datum: 15.03.2026")).await.outcome, Outcome::Review);
    desk.assert_sound().await;

    let changed: Vec<_> = recheck(&desk.books, Some(&desk.readers)).try_collect().await.unwrap();
    assert_eq!(
        changed.iter().map(|record| (&record.id, record.outcome)).collect::<Vec<_>>(),
        [(&waiting.id, Outcome::Booked)]
    );
    assert_eq!(audit::history(&desk.books, &waiting.id).await.unwrap()[1].event, Event::ReadAgain);
    assert_eq!(lookup::document(&desk.books, &booked.id).await.unwrap(), booked);
    assert_eq!(desk.till.calls.load(Ordering::SeqCst), 1);
    desk.assert_sound().await;
}

#[tokio::test]
async fn a_candidate_shows_what_the_policy_changes_in_outcomes_and_entries_and_nothing_else() {
    let desk = Desk::new().await;
    let automatic = desk.ingest(&Invoice::new("1", "100.00").xml()).await;
    let (approved, reversed) =
        (desk.ingest(&Invoice::new("2", "1000.00").xml()).await, desk.ingest(&Invoice::new("3", "5.00").xml()).await);
    desk.approve(&approved, Terms::default()).await.unwrap();
    reverse(&desk.books, &reversed.id, &because("private")).await.unwrap();
    let changes = async |candidate: String| {
        let candidate = Policy::parse(&candidate).unwrap();
        let replays: Vec<_> = replay(&desk.books, Some(&candidate), None).try_collect().await.unwrap();
        let of =
            |record: &DocumentRecord| Some(replays.iter().find(|one| one.id == record.id)?.difference.clone()?.message);
        [&automatic, &approved, &reversed].map(|record| of(record).unwrap_or_default())
    };

    assert_eq!(changes(format!("closed_through = 2026-03-31\n{POLICY}")).await, ["", "", ""]);
    assert_eq!(changes(POLICY.replace("200", "2")).await, ["booked becomes review", "", ""]);
    let claimed = ["recoverable tax 0.00 becomes 19.00", "recoverable tax 0.00 becomes 190.00", ""];
    assert_eq!(changes(format!("recover_tax = true\n{POLICY}")).await, claimed);
}
