//! The files of one run, what is true of them, and the work that workers and reviewers do.

use countersign_books::documents::DocumentRecord;
use countersign_books::{Books, rates};
use countersign_core::ids::DocumentId;
use countersign_engine::EngineError;
use countersign_engine::commands::amend::amend;
use countersign_engine::commands::ingest::ingest;
use countersign_engine::commands::resolve::{Resolution, resolve};
use countersign_engine::commands::settled::{reopen, reverse};
use countersign_engine::commands::undo::undo;
use countersign_engine::jobs::recheck::recheck;
use countersign_engine::reading::Readers;
use countersign_rules::booking::Terms;
use countersign_rules::corrections::Corrections;
use countersign_store::StoreError;
use fastrand::Rng;
use futures::TryStreamExt;
use rust_decimal::dec;

use crate::desk::{Desk, because, capture, francs, ordered, tenant, upload};
use countersign_testing::invoice::Invoice;

pub const DELIVERED: u32 = 60;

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
    ImportRatesAndRecheck,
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
        let groups = [Group::Receipt, Group::AboveLimit, Group::Foreign, Group::OneDelivery, Group::Broken];
        let (mut files, mut jobs) = (Vec::new(), Vec::new());
        for group in random.choose_multiple(groups, 2) {
            for copy in 0..2 {
                let (index, bytes) = (files.len(), group.file(copy));
                files.push(File { id: upload(&bytes).content.id(&tenant()), bytes, group });
                jobs.extend(vec![Job::Ingest(index); random.usize(1..=2)]);
                let reviews = match group {
                    Group::AboveLimit => {
                        vec![Job::Approve(index), Job::Approve(index), Job::Reject(index), Job::Amend(index)]
                    }
                    Group::Receipt => vec![Job::Approve(index), Job::Reverse(index)],
                    Group::Foreign => vec![Job::ImportRatesAndRecheck],
                    Group::OneDelivery => vec![Job::Reverse(index)],
                    Group::Broken => vec![Job::Approve(index), Job::Reject(index)],
                };
                jobs.extend(
                    reviews.into_iter().chain([Job::Reopen(index), Job::Undo(index)]).filter(|_| random.bool()),
                );
            }
            if group == Group::OneDelivery {
                desk.deliver("D-1", DELIVERED).await;
            }
        }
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
                let typed = Corrections { total: Some(dec!(1000.00)), ..none };
                amend(&books, &self.files[file].id, &typed, false, &because("misread")).await.map(Some)
            }
            Job::ImportRatesAndRecheck => import_rates_and_recheck(&books).await,
        };
        match done {
            Ok(Some(record)) => Ended::Acknowledged(Box::new(record)),
            Err(EngineError::Busy | EngineError::NotFound(_) | EngineError::Store(StoreError::Unavailable { .. })) => {
                Ended::ComesBack
            }
            Ok(None) => Ended::Refused,
            Err(
                EngineError::AlreadySettled { .. }
                | EngineError::NotBookable(_)
                | EngineError::Refused(_)
                | EngineError::Unseen { .. },
            ) if !matches!(job, Job::Ingest(_)) => Ended::Refused,
            Err(error) => panic!("{job:?}: {error}"),
        }
    }
}

async fn import_rates_and_recheck(books: &Books) -> Result<Option<DocumentRecord>, EngineError> {
    rates::import(books, &countersign_formats::import::rates(b"Date,CHF\n2026-03-16,0.95\n").unwrap()).await?;
    Ok(recheck(books, None).try_collect::<Vec<_>>().await?.pop())
}

impl Group {
    fn file(self, copy: u8) -> Vec<u8> {
        match self {
            Self::Receipt => capture(200 + copy),
            Self::AboveLimit => Invoice::new("A-1", "1000.00").resent(copy.into()),
            Self::Foreign => francs("F-1", "100.00").resent(copy.into()),
            Self::OneDelivery => ordered(&format!("O-{copy}"), 40).xml(),
            Self::Broken => vec![b'x'; copy.into()],
        }
    }
}
