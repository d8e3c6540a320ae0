//! The files of one run, what is true of them, and the work that workers and reviewers do.

use std::sync::OnceLock;

use countersign_books::bank::lines;
use countersign_books::documents::DocumentRecord;
use countersign_books::{Books, rates};
use countersign_core::ids::DocumentId;
use countersign_engine::EngineError;
use countersign_engine::commands::amend::amend;
use countersign_engine::commands::attach::detach;
use countersign_engine::commands::bank::{self, Request};
use countersign_engine::commands::export::{Selection, export};
use countersign_engine::commands::ingest::ingest;
use countersign_engine::commands::pay::{Order, pay, unpay};
use countersign_engine::commands::policy::{close_through, set_policy};
use countersign_engine::commands::receive::receive;
use countersign_engine::commands::resolve::{Resolution, resolve};
use countersign_engine::commands::settled::{reopen, reverse};
use countersign_engine::commands::undo::undo;
use countersign_engine::jobs::recheck::recheck;
use countersign_engine::reading::Readers;
use countersign_rules::booking::Terms;
use countersign_rules::corrections::Corrections;
use countersign_rules::payment::Settles;
use countersign_rules::policy::Policy;
use countersign_store::StoreError;
use countersign_testing::invoice::Invoice;
use countersign_testing::mail::zip;
use countersign_testing::pdf;
use fastrand::Rng;
use futures::TryStreamExt;
use jiff::civil::date;
use rust_decimal::dec;

use crate::desk::{Desk, POLICY, because, capture, francs, ordered, tenant, upload};

pub const IBAN: &str = "DE89370400440532013000";
pub const DELIVERED: u32 = 60;
/// One statement has all but the last of these, and the other all but the first.
pub const LINES: [&str; 6] = [
    "2026-03-17,Baeckerei Sonnenhof 2,-8.00",
    "2026-03-17,Baeckerei Sonnenhof,-7.30",
    "2026-03-17,Baeckerei Sonnenhof,-7.30",
    "2026-03-18,Lindqvist Papier 119.00 CHF,-126.00",
    "2026-03-18,Hartwig Stahl,-95.20",
    "2026-03-19,Lindqvist Papier,-1190.00",
];

pub struct File {
    pub bytes: Vec<u8>,
    pub id: DocumentId,
    /// Of the files in one group, at most one may stand booked.
    pub group: Group,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// Two captures of a till receipt.
    Receipt,
    /// Two copies of an invoice that a reviewer must approve.
    AboveLimit,
    /// Two copies of an invoice that waits for its rate.
    Foreign,
    /// Two invoices for 40 of the 60 pieces that were delivered.
    OneDelivery,
    /// An invoice, and the receipt of its payment.
    Papers,
    Broken,
}

#[derive(Clone, Copy, Debug)]
pub enum Job {
    Ingest(usize),
    Approve(usize),
    Reject(usize),
    Amend(usize),
    Reverse(usize),
    Reopen(usize),
    Undo(usize),
    /// A ZIP of this file and the next.
    Receive(usize),
    Pay(usize),
    Unpay(usize),
    Detach(usize),
    ImportRatesAndRecheck,
    Close,
    ChangePolicy,
    Export,
    /// One of the two statements, which overlap.
    Statement(usize),
    /// A person takes back the first match, and confirms the first suggestion.
    Rematch,
}

pub enum Ended {
    Acknowledged(Box<DocumentRecord>),
    Refused,
    /// The queue delivers it again, or the reviewer tries again.
    ComesBack,
}

pub struct Scenario {
    pub files: Vec<File>,
}

impl Scenario {
    pub async fn draw(desk: &Desk, random: &mut Rng) -> (Self, Vec<Job>) {
        let groups =
            [Group::Receipt, Group::AboveLimit, Group::Foreign, Group::OneDelivery, Group::Papers, Group::Broken];
        let (mut files, mut jobs) = (Vec::new(), Vec::new());
        for group in random.choose_multiple(groups, 2) {
            for copy in 0..2 {
                let (index, bytes) = (files.len(), group.file(copy));
                files.push(File { id: upload(&bytes).content.id(&tenant()), bytes, group });
                jobs.extend(vec![Job::Ingest(index); random.usize(1..=2)]);
                let reviews = match group {
                    Group::AboveLimit => {
                        vec![
                            Job::Approve(index),
                            Job::Approve(index),
                            Job::Reject(index),
                            Job::Amend(index),
                            Job::Pay(index),
                            Job::Pay(index),
                        ]
                    }
                    Group::Receipt => vec![Job::Approve(index), Job::Reverse(index)],
                    Group::Foreign => vec![Job::ImportRatesAndRecheck],
                    Group::OneDelivery => vec![Job::Reverse(index), Job::Pay(index), Job::Unpay(index)],
                    Group::Papers => {
                        vec![Job::Pay(index), Job::Detach(index), Job::Reverse(index), Job::Approve(index)]
                    }
                    Group::Broken => vec![Job::Approve(index), Job::Reject(index)],
                };
                jobs.extend(
                    reviews.into_iter().chain([Job::Reopen(index), Job::Undo(index)]).filter(|_| random.bool()),
                );
            }
            jobs.extend((group != Group::Broken && random.u8(..3) == 0).then_some(Job::Receive(files.len() - 2)));
            if group == Group::OneDelivery {
                desk.deliver("D-1", DELIVERED).await;
            }
        }
        jobs.extend([Job::Close, Job::ChangePolicy, Job::Export, Job::Export].into_iter().filter(|_| random.bool()));
        jobs.extend([Job::Statement(0), Job::Statement(1), Job::Rematch].into_iter().filter(|_| random.bool()));
        (Self { files }, jobs)
    }

    pub async fn run(&self, job: Job, books: Books, readers: &Readers) -> Ended {
        let (none, act) = (Corrections::default(), because("checked"));
        let done = match job {
            Job::Ingest(file) => {
                ingest(&books, &upload(&self.files[file].bytes), readers).await.map(|ingested| Some(ingested.record))
            }
            Job::Approve(file) => {
                resolve(&books, &self.files[file].id, Resolution::Approve(Terms::default()), &none, &act)
                    .await
                    .map(Some)
            }
            Job::Reject(file) => resolve(&books, &self.files[file].id, Resolution::Reject, &none, &act).await.map(Some),
            Job::Reverse(file) => reverse(&books, &self.files[file].id, &because("not ours")).await.map(Some),
            Job::Reopen(file) => reopen(&books, &self.files[file].id, &because("a slip")).await.map(Some),
            Job::Undo(file) => undo(&books, &self.files[file].id, &because("a slip")).await.map(Some),
            Job::Amend(file) => {
                let typed = Corrections { total: Some(dec!(1071.00)), tax: Some(dec!(171.00)), ..none };
                amend(&books, &self.files[file].id, &typed, false, &because("misread")).await.map(Some)
            }
            Job::Receive(first) => {
                let archive = zip(&[("one", &self.files[first].bytes), ("two", &self.files[first + 1].bytes)]);
                receive(&books, &upload(&archive), readers).await.map(|_| None)
            }
            Job::Pay(file) => {
                let order =
                    Order { date: date(2026, 3, 19), amount: Some(dec!(70)), settles: Settles::ItsAmount, payer: None };
                pay(&books, &self.files[file].id, &order, &act).await.map(Some)
            }
            Job::Unpay(file) => unpay(&books, &self.files[file].id, None, &act).await.map(Some),
            Job::Detach(file) => detach(&books, &self.files[file].id, &act).await.map(Some),
            Job::ImportRatesAndRecheck => import_rates_and_recheck(&books).await,
            Job::Close => close_through(&books, date(2026, 3, 31), false, &act).await.map(|()| None),
            Job::ChangePolicy => {
                set_policy(&books, &Policy::parse(&format!("recover_tax = true\n{POLICY}")).unwrap(), &act)
                    .await
                    .map(|_| None)
            }
            Job::Export => export(&books, Selection::SinceLast).await.map(|_| None),
            Job::Statement(which) => Box::pin(import_statement(&books, which)).await.map(|()| None),
            Job::Rematch => Box::pin(rematch(&books)).await.map(|()| None),
        };
        match done {
            Ok(Some(record)) => Ended::Acknowledged(Box::new(record)),
            // A commit can stay in flight for longer than another worker goes on trying.
            Err(
                EngineError::Busy
                | EngineError::NotFound(_)
                | EngineError::Store(StoreError::Unavailable { .. } | StoreError::Changed),
            ) => Ended::ComesBack,
            Ok(None) => Ended::Refused,
            Err(
                EngineError::AlreadySettled { .. }
                | EngineError::NotBookable(_)
                | EngineError::Unpayable(_)
                | EngineError::Refused(_)
                | EngineError::Unseen { .. },
            ) if !matches!(job, Job::Ingest(_) | Job::Receive(_)) => Ended::Refused,
            Err(error) => panic!("{job:?}: {error}"),
        }
    }
}

async fn import_rates_and_recheck(books: &Books) -> Result<Option<DocumentRecord>, EngineError> {
    rates::import(books, &countersign_formats::import::rates(b"Date,CHF\n2026-03-16,0.95\n").unwrap()).await?;
    Ok(recheck(books, None).try_collect::<Vec<_>>().await?.pop())
}

async fn import_statement(books: &Books, which: usize) -> Result<(), EngineError> {
    let file = format!("Date,Description,Amount\n{}", LINES[which..LINES.len() - 1 + which].join("\n"));
    let request = Request { file_name: "giro.csv", account: Some("Giro"), answers: &Default::default() };
    bank::import(books, file.as_bytes(), &request).await?;
    bank::reconcile(books, None, None, None).await.map(drop)
}

async fn rematch(books: &Books) -> Result<(), EngineError> {
    let lines = lines::between(books, None, None).await?;
    if let Some(matched) = lines.iter().find(|line| !line.covers.is_empty()) {
        bank::undo(books, &matched.key, &because("a slip")).await?;
    }
    match lines.iter().find(|line| !line.offers.is_empty()) {
        Some(suggested) => bank::confirm(books, &suggested.key, &[], &because("checked")).await.map(drop),
        None => Ok(()),
    }
}

impl Group {
    fn file(self, copy: u8) -> Vec<u8> {
        static FILES: [[OnceLock<Vec<u8>>; 2]; Group::Broken as usize + 1] =
            [const { [const { OnceLock::new() }; 2] }; _];
        FILES[self as usize][usize::from(copy)].get_or_init(|| self.make_file(copy)).clone()
    }

    fn make_file(self, copy: u8) -> Vec<u8> {
        match self {
            Self::Receipt => capture(200 + copy),
            Self::AboveLimit => {
                Invoice { iban: Some(IBAN.to_owned()), ..Invoice::new("A-1", "1000.00") }.resent(copy.into())
            }
            Self::Foreign => Invoice { iban: Some(IBAN.to_owned()), ..francs("F-1", "100.00") }.resent(copy.into()),
            Self::OneDelivery => ordered(&format!("O-{copy}"), 40).xml(),
            Self::Papers => paper(copy == 1),
            Self::Broken => vec![b'x'; copy.into()],
        }
    }
}

fn paper(is_receipt: bool) -> Vec<u8> {
    let seller =
        [("Wehrle Holzbau GmbH", ""), ("Am Bach 2, 34117 Kassel, Deutschland", ""), ("USt-IdNr. DE136695976", "")];
    let sums = [("Regal", "100,00"), ("Netto", "100,00"), ("MwSt. 19%", "19,00"), ("Gesamt EUR", "119,00")];
    let (head, foot): (&[_], &[_]) = match is_receipt {
        true => {
            (&[("Receipt", ""), ("Receipt number: Q-55102", ""), ("Datum: 18.03.2026", "")], &[("Paid by Visa", "")])
        }
        false => (&[("Invoice", ""), ("Datum: 13.03.2026", "")], &[]),
    };
    pdf::rows(&[&seller, head, &[("Invoice number: W-20418", "")], &sums, foot].concat())
}
