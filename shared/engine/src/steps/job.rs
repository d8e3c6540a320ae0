//! The work on one new file, under its lease: keep, open, read, and commit.

use std::sync::Arc;
use std::time::Duration;

use countersign_books::audit::Event;
use countersign_books::bundles::Bundle;
use countersign_books::documents::{Arrival, DocumentRecord};
use countersign_books::evidence::{self, Evidence};
use countersign_books::{Books, index, originals, suspects};
use countersign_core::ids::DocumentId;
use countersign_core::proposal::Reading;
use countersign_intake::Packing;
use countersign_intake::stack::Cut;
use countersign_store::{FencingToken, FileHash, Lease, StoreError, until_settled};

use super::change::Change;
use super::commit::commit;
use super::paper::Paper;
use super::turns::{Outage, Sheet, take_turns};
use crate::error::EngineError;
use crate::lookup;
use crate::reading::extracting::Surveyed;
use crate::reading::parts::Parts;
use crate::reading::upload::Body;
use crate::reading::{Content, Readers, Upload, opening, shots, stacks, unpacking};

/// An outage on the last of these becomes a review task.
pub const MAX_READING_ATTEMPTS: u32 = 3;
/// A live worker renews its lease, so this is how long a dead one holds a document up.
const LEASE_TERM: Duration = Duration::from_secs(20);
const RENEWALS_PER_TERM: u32 = 4;

pub struct Job<'a> {
    books: &'a Books,
    upload: &'a Upload,
    readers: &'a Readers,
    id: DocumentId,
    lease: Lease,
}

/// A reading that is stored, and not yet decided.
pub struct Stored(FileHash, Paper);

pub enum Found {
    Document(Box<Stored>),
    /// It is committed, and its members are still to be decided.
    Bundle(Box<Bundle>),
}

impl<'a> Job<'a> {
    pub async fn take(books: &'a Books, upload: &'a Upload, readers: &'a Readers) -> Result<Self, EngineError> {
        // A policy that was there once is there for good.
        if !books.records().has_seat() {
            lookup::policy(books).await?;
        }
        let id = upload.content.id(books.tenant());
        let lease = until_settled(|| books.records().lease(&id, books.now(), LEASE_TERM)).await?;
        Ok(Self { books, upload, readers, id, lease: lease.ok_or(EngineError::Busy)? })
    }

    /// Renews the lease while `work` runs, and gives it back after an error. Work that has lost it goes on until
    /// its next fenced write.
    pub async fn hold<T>(&self, work: impl Future<Output = Result<T, EngineError>>) -> Result<T, EngineError> {
        let renew = async {
            loop {
                tokio::time::sleep(LEASE_TERM / RENEWALS_PER_TERM).await;
                if let Err(error) = self.lease.renew(self.books.now(), LEASE_TERM).await {
                    tracing::debug!(%error, "the lease was not renewed");
                }
            }
        };
        let done = tokio::select! { biased; done = work => done, never = renew => never };
        if done.is_err() {
            self.give_back().await;
        }
        done.map_err(|error| match error {
            EngineError::Store(StoreError::LeaseLost) => EngineError::Busy,
            other => other,
        })
    }

    /// Only saves the next worker a wait: a lease that is not given back runs out.
    pub async fn give_back(&self) {
        if let Err(error) = self.lease.release().await {
            tracing::debug!(%error, "the lease was not given back");
        }
    }

    /// An earlier worker took the file and stored no reading, so the file may have killed it.
    pub fn is_suspect(&self) -> bool {
        self.lease.token != FencingToken(1) && self.lease.evidence.is_none()
    }

    /// Reads the file as one document.
    pub async fn read_whole(&self) -> Result<Stored, EngineError> {
        match self.reading_so_far().await? {
            Some(evidence) => self.read(evidence).await,
            None => self.at_risk(async { self.read(self.open().await?).await }).await,
        }
    }

    /// Splits the file if it holds documents, and else reads it.
    pub async fn read_or_split(&self) -> Result<Found, EngineError> {
        let document = async |evidence| Ok(Found::Document(Box::new(self.read(evidence).await?)));
        if let Some(evidence) = self.reading_so_far().await? {
            return document(evidence).await;
        }
        let work = async {
            match Box::pin(self.take_apart()).await? {
                Ok(parts) => Ok(Found::Bundle(Box::new(self.commit_bundle(parts).await?))),
                Err(evidence) => document(evidence).await,
            }
        };
        self.at_risk(work).await
    }

    pub async fn commit(&self, Stored(hash, paper): &Stored) -> Result<DocumentRecord, EngineError> {
        until_settled(|| async {
            let (arrival, mut transaction) = (self.arrival(), self.books.records().begin_seated().await?);
            let event = Event::Received {
                file_name: arrival.file_name.clone(),
                note: arrival.note.clone(),
                fence: self.lease.token,
            };
            transaction.finish(&self.lease);
            let mut change = Change::first(self.books, &mut transaction, &self.id, arrival, (hash, paper)).await?;
            change.follow_policy(&mut transaction).await?;
            commit(change, transaction, event).await
        })
        .await
    }

    /// What an earlier worker stored, or else that the file has killed two of them. The original is kept first,
    /// whatever becomes of it.
    async fn reading_so_far(&self) -> Result<Option<Evidence>, EngineError> {
        if let Some(hash) = &self.lease.evidence {
            return Ok(Some(evidence::get(self.books, hash).await?));
        }
        match &self.upload.content.body {
            Body::TooLarge(source) => self.books.files().copy(&originals::name(self.books, &self.id), source).await?,
            Body::Bytes(bytes) => originals::keep(self.books, &self.id, bytes.to_vec()).await?,
        }
        Ok((self.is_suspect() && suspects::is_marked(self.books, &self.id).await?).then(opening::kills_its_reader))
    }

    /// For work that a file could end the process in.
    async fn at_risk<T>(&self, work: impl Future<Output = Result<T, EngineError>>) -> Result<T, EngineError> {
        if !self.is_suspect() {
            return Box::pin(work).await;
        }
        suspects::set_mark(self.books, &self.id, true).await?;
        let done = Box::pin(work).await;
        suspects::set_mark(self.books, &self.id, false).await?;
        done
    }

    fn bytes(&self) -> Option<Arc<[u8]>> {
        match &self.upload.content.body {
            Body::Bytes(bytes) if !Content::is_too_large(bytes.len() as u64) => Some(bytes.clone()),
            _ => None,
        }
    }

    async fn open(&self) -> Result<Evidence, EngineError> {
        match (&self.upload.content.opened, self.bytes()) {
            (Some(hash), Some(bytes)) => {
                Ok(opening::looked_at_closer(evidence::get(self.books, hash).await?, bytes, self.readers.ocr.clone())
                    .await)
            }
            (None, Some(bytes)) => opening::open(bytes, self.readers.ocr.clone()).await,
            (_, None) => Ok(opening::too_large()),
        }
    }

    /// The file's parts, or else its evidence as one document.
    async fn take_apart(&self) -> Result<Result<Parts, Evidence>, EngineError> {
        let (Some(bytes), name, reader) = (self.bytes(), &self.upload.file_name, &self.readers.builtin) else {
            return self.open().await.map(Err);
        };
        if let Some(packing) = Packing::of(&bytes) {
            return match unpacking::parts(bytes, packing, name, self.readers).await? {
                Ok(parts) => Ok(Ok(parts)),
                Err(fault) => Ok(Err(opening::unreadable(fault.to_string()))),
            };
        }
        let mut opened = self.open().await?;
        if opened.complete {
            return Ok(Err(opened));
        }
        if shots::are_shots(&bytes) {
            return Ok(Err(shots::as_one(opened, reader).await));
        }
        let cuts = stacks::cuts(&opened.witness, reader).await;
        let parts = match cuts.contains(&Cut::Sure) {
            true => stacks::split(bytes, &opened.witness, &cuts, name).await.ok(),
            false => stacks::papers(bytes, &opened, name, reader).await,
        };
        opened.provenance.may_hold_several = cuts.iter().any(|cut| *cut != Cut::No);
        Ok(parts.ok_or(opened))
    }

    async fn commit_bundle(&self, parts: Parts) -> Result<Bundle, StoreError> {
        let bundle = parts.keep(self.books, &self.id, self.arrival(), self.upload.content.sender.clone()).await?;
        until_settled(|| async {
            let mut transaction = self.books.begin();
            transaction.finish(&self.lease);
            index::add_bundle(&mut transaction, &bundle).await?;
            transaction.commit().await
        })
        .await?;
        Ok(bundle)
    }

    /// Each reader has its turn once, and the extraction is stored.
    async fn read(&self, mut evidence: Evidence) -> Result<Stored, EngineError> {
        let Self { books, upload, readers, id, lease } = self;
        if let (Some(hash), Some(extraction)) = (&lease.evidence, evidence.extraction.clone()) {
            return Ok(Stored(hash.clone(), Paper::new(evidence, extraction)));
        }
        evidence.provenance.within.clone_from(&upload.content.within);
        evidence.provenance.sender.clone_from(&upload.content.sender);
        let surveyed = Surveyed::of_file(&readers.builtin, &evidence).await;
        if let (Some(bytes), false) = (self.bytes(), evidence.complete) {
            let sheet = Sheet { id, bytes, surveyed: &surveyed, today: upload.today, deadline: upload.deadline };
            if let Some(Outage { message, retry_after }) =
                take_turns(books, &sheet, &mut evidence, readers, Some(lease)).await?
            {
                if lease.failed_attempts + 1 < MAX_READING_ATTEMPTS {
                    lease.keep_evidence(&evidence).await?;
                    until_settled(|| lease.count_failed_attempt()).await?;
                    return Err(EngineError::ReadersDown { message, retry_after });
                }
                let why = format!("No reading after {MAX_READING_ATTEMPTS} attempts. {message}");
                evidence.readings.push(Reading::Failed(why));
            }
        }
        let extraction = surveyed.extract(&evidence.readings).await;
        (evidence.complete, evidence.extraction) = (true, Some(extraction.clone()));
        Ok(Stored(lease.keep_evidence(&evidence).await?, Paper::new(evidence, extraction)))
    }

    fn arrival(&self) -> Arrival {
        let Upload { file_name, note, today, .. } = self.upload;
        Arrival { at: self.books.now(), day: *today, file_name: file_name.clone(), note: note.clone() }
    }
}
