//! The files of one run, what is true of them, and the work that workers and reviewers do.

use countersign_core::ids::DocumentId;
use countersign_engine::document::DocumentRecord;
use countersign_engine::ingest::Readers;
use countersign_engine::review::{Act, Resolution};
use countersign_engine::{Books, EngineError};
use countersign_rules::booking::Terms;
use countersign_rules::corrections::Corrections;
use countersign_store::StoreError;
use fastrand::Rng;
use futures::TryStreamExt;
use rust_decimal::dec;

use crate::desk::{Desk, because, capture, tenant, upload};
use crate::invoice::Invoice;

pub const DELIVERED: i64 = 60;
const ORDERS: &str = "order,vendor,currency,item,description,quantity,unit_price,tax_percent\nPO-1,Hartwig Stahl KG,EUR,S-1,Article S-1,100,2.00,19\n";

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
                jobs.extend(reviews.into_iter().filter(|_| random.bool()));
            }
            if group == Group::OneDelivery {
                let deliveries = format!("delivery,order,item,quantity,date\nD-1,PO-1,S-1,{DELIVERED},2026-03-10\n");
                desk.books
                    .import_orders(&countersign_formats::import::orders(ORDERS.as_bytes()).unwrap())
                    .await
                    .unwrap();
                desk.books
                    .import_deliveries(&countersign_formats::import::deliveries(deliveries.as_bytes()).unwrap())
                    .await
                    .unwrap();
            }
        }
        (Self { files }, jobs)
    }

    pub async fn run(&self, job: Job, books: Books, readers: &Readers) -> Ended {
        let (none, act) = (Corrections::default(), Act::by("reviewer"));
        let done = match job {
            Job::Ingest(file) => {
                books.ingest(&upload(&self.files[file].bytes), readers).await.map(|ingested| Some(ingested.record))
            }
            Job::Approve(file) => {
                books.resolve(&self.files[file].id, Resolution::Approve(Terms::default()), &none, &act).await.map(Some)
            }
            Job::Reject(file) => books.resolve(&self.files[file].id, Resolution::Reject, &none, &act).await.map(Some),
            Job::Reverse(file) => books.reverse(&self.files[file].id, &because("not ours")).await.map(Some),
            Job::Amend(file) => {
                let typed = Corrections { total: Some(dec!(1000.00)), ..none };
                books.amend(&self.files[file].id, &typed, false, &because("misread")).await.map(Some)
            }
            Job::ImportRatesAndRecheck => import_rates_and_recheck(&books).await,
        };
        match done {
            Ok(Some(record)) => Ended::Acknowledged(Box::new(record)),
            Err(EngineError::Busy | EngineError::NotFound(_) | EngineError::Store(StoreError::Unavailable { .. })) => {
                Ended::ComesBack
            }
            Ok(None) => Ended::Refused,
            Err(EngineError::AlreadySettled { .. } | EngineError::NotBookable(_) | EngineError::Refused(_))
                if !matches!(job, Job::Ingest(_)) =>
            {
                Ended::Refused
            }
            Err(error) => panic!("{job:?}: {error}"),
        }
    }
}

async fn import_rates_and_recheck(books: &Books) -> Result<Option<DocumentRecord>, EngineError> {
    books.import_rates(&countersign_formats::import::rates(b"Date,CHF\n2026-03-16,0.95\n").unwrap()).await?;
    Ok(books.recheck(None).try_collect::<Vec<_>>().await?.pop())
}

impl Group {
    fn file(self, copy: u8) -> Vec<u8> {
        match self {
            Self::Receipt => capture(200 + copy),
            Self::AboveLimit => Invoice::new("A-1", "1000.00").resent(copy.into()),
            Self::Foreign => {
                Invoice { currency: "CHF".to_owned(), ..Invoice::new("F-1", "100.00") }.resent(copy.into())
            }
            Self::OneDelivery => Invoice {
                vendor: "Hartwig Stahl KG".to_owned(),
                order: Some("PO-1".to_owned()),
                lines: vec![("S-1".to_owned(), dec!(40), dec!(2.00))],
                ..Invoice::new(&format!("O-{copy}"), "0")
            }
            .xml(),
            Self::Broken => vec![b'x'; copy.into()],
        }
    }
}
