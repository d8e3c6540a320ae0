//! The totals and the lists say what the documents and the ledger say.

use std::collections::BTreeSet;
use std::sync::Arc;

use countersign_books::documents::{self, DocumentRecord};
use countersign_books::index::{self, List, Listing, Slice};
use countersign_books::open_items::OpenItem;
use countersign_books::{Books, ledger};
use countersign_core::ids::DocumentId;
use countersign_engine::commands::pay::{Order, pay};
use countersign_engine::commands::resolve::Resolution;
use countersign_engine::commands::settled::{confirm, reopen, reverse};
use countersign_engine::commands::undo::undo;
use countersign_engine::commands::{recode, regroup};
use countersign_engine::jobs::schedule::verify;
use countersign_engine::lookup;
use countersign_engine::queries::owed::{Age, payables, payables_page};
use countersign_engine::queries::search::{Place, Search, State, search};
use countersign_engine::queries::status::status;
use countersign_engine::queries::tax::{tax_figures, tax_report};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::Outcome;
use countersign_rules::payment::Settles;
use countersign_store::{Keys, Record};
use countersign_testing::invoice::Invoice;
use countersign_testing::pdf;
use futures::{StreamExt, TryStreamExt};
use jiff::Timestamp;
use jiff::civil::{Date, date};
use rust_decimal::{Decimal, dec};
use serde::{Deserialize, Serialize};

use crate::desk::{APPROVE, Desk, POLICY, because};
use crate::simulation::wire::{Step, Worker, pass};

const DAY: Date = date(2026, 3, 20);
const DAYS: [&str; 5] = ["2025-12-31", "2026-01-19", "2026-02-01", "2026-02-28", "2026-03-20"];

#[derive(Serialize, Deserialize)]
struct Increment(serde_json::Value);

impl Record for Increment {
    const KIND: &'static str = "increment";
}

async fn waiting_increments(books: &Books) -> usize {
    books.records().list_keys::<Increment>(Keys::all()).count().await
}

async fn act_at_random(desk: &Desk, id: &DocumentId, random: &mut fastrand::Rng) {
    let (books, act) = (&desk.books, because("as it happens"));
    let record = lookup::document(books, id).await.unwrap();
    let edits = match random.bool() {
        true => Corrections { date: random.choice(DAYS).map(|day| day.parse().unwrap()), ..Corrections::default() },
        false => Corrections { category: Some("office".to_owned()), ..Corrections::default() },
    };
    let order = Order { date: DAY, amount: random.bool().then_some(dec!(5)), settles: Settles::ItsAmount, payer: None };
    // Many do not fit the document's state, and are refused.
    drop(match (record.outcome, random.u8(..5)) {
        (_, 0) => Box::pin(undo(books, id, &act)).await,
        (Outcome::Review, 1) => Box::pin(desk.settle(&record, Resolution::Reject, Corrections::default(), &act)).await,
        (Outcome::Review, 2) => Box::pin(desk.settle(&record, Resolution::Correct, edits, &act)).await,
        (Outcome::Review, _) => Box::pin(desk.settle(&record, APPROVE, Corrections::default(), &act)).await,
        (Outcome::Booked, 1) => Box::pin(reverse(books, id, &act)).await,
        (Outcome::Booked, 2) => Box::pin(desk.amend(&record, edits)).await,
        (Outcome::Booked, 3) => Box::pin(pay(books, id, &order, &act)).await,
        (Outcome::Booked, _) => Box::pin(confirm(books, id, &act)).await,
        _ => Box::pin(reopen(books, id, &act)).await,
    });
}

async fn assert_true_to_the_documents(desk: &Desk) {
    let (books, all) = (&desk.books, documents::all(&desk.books).try_collect::<Vec<_>>().await.unwrap());
    let those = |holds: &dyn Fn(&DocumentRecord) -> bool| -> BTreeSet<DocumentId> {
        all.iter().filter(|record| holds(record)).map(|record| record.id.clone()).collect()
    };
    let are = |outcome| those(&|record| record.outcome == outcome);
    let counts = status(books).await.unwrap();
    assert_eq!(
        [counts.booked, counts.review, counts.rejected, counts.reversed],
        [Outcome::Booked, Outcome::Review, Outcome::Rejected, Outcome::Reversed].map(|of| are(of).len() as u64)
    );
    let entries: Vec<_> = ledger::entries(books, None, None).try_collect().await.unwrap();
    assert_eq!(counts.home_total, entries.iter().map(|posted| posted.entry.total.amount()).sum::<Decimal>());
    assert_eq!(index::ids(books, List::Rejected).await.unwrap(), are(Outcome::Rejected));

    let (january, february) = (Some(date(2026, 1, 1)), Some(date(2026, 2, 28)));
    for (first, last, category) in [(None, None, None), (january, february, None), (None, february, Some("office"))] {
        let summed = Search { first, last, category: category.map(str::to_owned), ..Search::default() };
        // Every entry is of this vendor, but no total is kept by vendor.
        let walked = Search { vendor: Some("Lindqvist Papier".to_owned()), ..summed.clone() };
        let sums = async |wanted| search(books, wanted, Place::default(), (2, 0)).await.unwrap().sums;
        assert_eq!(sums(&summed).await, sums(&walked).await);
    }
    let posted = |record: &DocumentRecord| entries.iter().any(|posted| posted.document == record.id);
    let owed = those(&|record| OpenItem::of(record).is_some());
    for (state, expected) in [
        (State::Reversed, those(&|record| posted(record) && record.outcome != Outcome::Booked)),
        (State::Paid, &are(Outcome::Booked) - &owed),
        (State::Owed, owed),
    ] {
        let found =
            search(books, &Search { state: Some(state), ..Search::default() }, Place::default(), (999, 0)).await;
        assert_eq!(BTreeSet::from_iter(found.unwrap().rows.into_iter().map(|row| row.posted.document)), expected);
    }
    let office = recode::Wanted { category: Some("office".to_owned()), first: january, ..Default::default() };
    let is_wanted = |DocumentRecord { outcome, decision, .. }: &DocumentRecord| {
        *outcome <= Outcome::Review && decision.category == "office" && decision.document.date >= january
    };
    assert_eq!(recode::find(books, &office).await.unwrap(), Vec::from_iter(those(&is_wanted)));

    let (on, (from, to)) = (date(2026, 4, 1), (date(2026, 1, 19), date(2026, 2, 27)));
    let whole = payables(books, on).await.unwrap();
    assert_eq!(payables_page(books, on, (None, None), 99).await.unwrap(), (whole.clone(), whole.documents.len()));
    for age in Age::ALL {
        let (page, count) = payables_page(books, on, (Some(age), None), 99).await.unwrap();
        assert!(page.documents.iter().eq(whole.documents.iter().filter(|owed| owed.age == age)));
        assert_eq!(count, page.documents.len());
    }
    let is_of_then =
        |record: &DocumentRecord| record.decision.document.date.is_some_and(|day| from <= day && day <= to);
    let waiting = &those(&is_of_then) & &are(Outcome::Review);
    assert_eq!(tax_report(books, from, to).await.unwrap().waiting, waiting.len());
    assert_tax_figures_are_the_reports(books, date(2026, 2, 1), date(2026, 3, 31)).await;
    assert_eq!(verify(books).await.unwrap().problems, []);
}

pub async fn assert_tax_figures_are_the_reports(books: &Books, from: Date, to: Date) {
    let mut whole = tax_report(books, from, to).await.unwrap();
    whole.sums.lines.iter_mut().for_each(|line| line.documents.clear());
    whole.sums.boxes.iter_mut().for_each(|figure| figure.documents.clear());
    let mut stored = tax_figures(books, from, to).await.unwrap();
    for report in [&mut whole, &mut stored] {
        report.sums.lines.retain(|line| !line.sum.net.is_zero() || !line.sum.tax.is_zero());
    }
    assert_eq!(serde_json::json!(stored), serde_json::json!(whole));
}

#[tokio::test]
async fn totals_and_lists_follow_whatever_people_do() {
    for seed in 0..3 {
        let policy = format!("spot_check_percent = 50\nrecover_tax = true\n{POLICY}office = 500\n");
        let (desk, mut random, mut ids) =
            (Desk::with_policy(&policy).await, fastrand::Rng::with_seed(seed), Vec::new());
        for (number, day) in (1..=10).zip(DAYS.iter().cycle()) {
            let invoice = Invoice::new(&format!("N-{number}"), &(number * 25).to_string());
            ids.push(desk.ingest(&Invoice { date: (*day).to_owned(), ..invoice }.xml()).await.id);
        }
        for _ in 0..2 {
            for _ in 0..25 {
                act_at_random(&desk, &ids[random.usize(..ids.len())], &mut random).await;
            }
            Box::pin(assert_true_to_the_documents(&desk)).await;
            index::add_up(&desk.books).await.unwrap();
            assert_eq!(waiting_increments(&desk.books).await, 0);
        }
    }
}

#[tokio::test]
async fn a_total_is_right_whenever_increments_are_added_up_while_it_is_read() {
    let desk = Desk::new().await;
    for moment in 1..=6 {
        desk.ingest(&Invoice::new(&format!("N-{moment}"), &format!("{moment}0")).xml()).await;
        let worker = |config| desk.worker(config, Arc::new(Timestamp::now));
        let mut reader = Worker::new(|config| async move { status(&worker(config)).await.unwrap() });
        let mut requests = 0;
        let read = loop {
            requests += 1;
            if requests == moment {
                index::add_up(&desk.books).await.unwrap();
            }
            match reader.step().await {
                Step::Asks(held) => pass(*held, &desk.table),
                Step::Done(read) => break read,
            }
        };
        assert_eq!(read.booked, moment);
    }
}

#[tokio::test]
async fn two_workers_add_no_increment_up_twice() {
    let desk = Desk::new().await;
    desk.ingest(&Invoice::new("N-1", "100").xml()).await;
    let worker = |config| desk.worker(config, Arc::new(Timestamp::now));
    let mut slow = Worker::new(|config| async move { index::add_up(&worker(config)).await });
    let held = slow.run_to_commit(&desk.table).await;
    index::add_up(&desk.books).await.unwrap();
    pass(held, &desk.table);
    slow.run_to_end(&desk.table).await.unwrap();
    assert_eq!(desk.total().await, "119.00");
}

#[tokio::test]
async fn nothing_is_lost_unnoticed_of_the_totals_and_the_lists() {
    async fn erase_first<T: Record>(books: &Books) -> String {
        let (mut transaction, key) = (books.begin(), books.records().list_keys::<T>(Keys::all()).next().await);
        transaction.delete::<T>(&key.unwrap().unwrap()).await.unwrap();
        transaction.commit().await.unwrap();
        verify(books).await.unwrap().problems.remove(0).message
    }
    let desk = Desk::new().await;
    desk.ingest(&Invoice::new("N-1", "100").xml()).await;
    assert!(erase_first::<Increment>(&desk.books).await.contains("the stored totals"));
    assert!(erase_first::<Listing>(&desk.books).await.contains("the lists"));
}

#[tokio::test]
async fn the_most_tasks_that_can_be_joined_fit_into_one_commit() {
    let (desk, mut ids) = (Desk::new().await, Vec::new());
    for page in 1..=regroup::MAX_JOINED {
        let (number, total) = (format!("Rechnung Nr. R-100{page}"), format!("{page}00,00"));
        let rows = [("Lindqvist Papier GmbH", ""), (&number, ""), ("Datum: 16.03.2025", ""), ("Summe EUR", &total)];
        ids.push(desk.ingest(&pdf::rows(&rows)).await.id);
    }
    regroup::join(&desk.books, &ids, &because("one paper")).await.unwrap();
    let (counts, listed) =
        (status(&desk.books).await.unwrap(), index::split_files(&desk.books, Slice::default(), 9).await);
    assert_eq!((counts.rejected, counts.files.split, counts.files.split_pending, listed.unwrap().len()), (0, 6, 1, 6));
    desk.assert_sound().await;
}

#[tokio::test]
async fn a_deposit_is_the_nearest_amount_that_is_not_later() {
    let desk = Desk::new().await;
    let mut ids = Vec::new();
    for (net, day) in [("8", "03-01"), ("90", "03-02"), ("100", "03-19"), ("104", "03-03"), ("150", "03-04")] {
        let invoice = Invoice { date: format!("2026-{day}"), ..Invoice::new(&format!("D-{net}"), net) };
        ids.push(desk.ingest(&invoice.xml()).await.id);
    }
    for (prepaid, nearest) in [(dec!(119), Some(3)), (dec!(110), Some(1)), (dec!(20), Some(0)), (dec!(5), None)] {
        let last = Invoice { prepaid, ..Invoice::new(&format!("F-{prepaid}"), &(dec!(300) + prepaid).to_string()) };
        let related = desk.ingest(&last.xml()).await.decision.reasons.into_iter().find_map(|reason| reason.related);
        assert_eq!(related.as_ref(), nearest.map(|place: usize| &ids[place]), "{prepaid}");
    }
}

#[tokio::test]
async fn the_pages_of_a_search_go_through_every_text_and_hold_each_entry_once() {
    let (desk, mut expected) = (Desk::new().await, Vec::new());
    for serial in 1..=9 {
        // The word is in the text of some, in the entry of others, and in neither of the rest.
        let (number, item) = [("N", "Toner"), ("TONER", "Paper"), ("N", "Paper")][serial % 3];
        let lines = vec![(item.to_owned(), Decimal::ONE, Decimal::from(serial))];
        let booked = desk.ingest(&Invoice { lines, ..Invoice::new(&format!("{number}-{serial}"), "0") }.xml()).await;
        if serial == 3 {
            reverse(&desk.books, &booked.id, &because("private")).await.unwrap();
            expected.push(booked.id.clone());
        }
        expected.extend((serial % 3 < 2).then_some(booked.id));
    }
    expected.sort();
    let wanted = Search { words: "toner".to_owned(), ..Search::default() };
    for max_texts in [1, 2, 6, 9] {
        let (mut before, mut texts, mut found) = (None::<String>, None::<String>, Vec::new());
        loop {
            let place = Place { before: before.as_deref(), texts: texts.as_deref() };
            let page = search(&desk.books, &wanted, place, (2, max_texts)).await.unwrap();
            found.extend(page.rows.iter().map(|row| row.posted.document.clone()));
            before = page.rows.last().filter(|_| page.has_older).map(|row| row.posted.key());
            match (&before, page.more_texts) {
                (Some(_), _) => {}
                (None, Some(last)) => texts = Some(last.key()),
                (None, None) => break,
            }
        }
        found.sort();
        assert_eq!(found, expected, "{max_texts}");
    }
}
