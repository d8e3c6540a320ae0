//! The flow for one file: lease, read, decide, commit.

use std::time::Duration;

use countersign_books::audit::Event;
use countersign_books::documents::{self, Arrival, DocumentRecord};
use countersign_books::evidence::{self, Evidence};
use countersign_books::{Books, notes, originals};
use countersign_core::ids::DocumentId;
use countersign_core::proposal::Reading;
use countersign_store::{FileHash, Lease, StoreError, until_settled};

use crate::error::EngineError;
use crate::reading::extracting::Surveyed;
use crate::reading::upload::Body;
use crate::reading::{Readers, Upload, opening};
use crate::steps::advice::ask_choosers;
use crate::steps::change::Change;
use crate::steps::commit::commit;
use crate::steps::paper::Paper;
use crate::steps::turns::{Outage, Sheet, keep, take_turns};
use crate::{disputes, lookup};

/// An outage on the last of these becomes a review task.
pub const MAX_READING_ATTEMPTS: u32 = 3;
/// A live worker renews its lease, so this is how long a dead one holds a document up.
const LEASE_TERM: Duration = Duration::from_secs(20);
const RENEWALS_PER_TERM: u32 = 4;

pub struct Ingested {
    pub record: DocumentRecord,
    /// These bytes were decided before, and this is their present state.
    pub repeat: bool,
}

/// One attempt. After [`EngineError::Busy`] and [`EngineError::ReadersDown`], call it again.
pub async fn ingest(books: &Books, upload: &Upload, readers: &Readers) -> Result<Ingested, EngineError> {
    let id = upload.content.id(books.tenant());
    let ingested = match documents::get(books, &id).await? {
        Some(record) => Ingested { record, repeat: true },
        None => Ingested { record: Box::pin(read_and_decide(books, &id, upload, readers)).await?, repeat: false },
    };
    if let Some(note) = upload.note.as_ref().filter(|note| Some(*note) != ingested.record.arrival.note.as_ref()) {
        notes::add(books, &id, note).await?;
    }
    // An audited bill's job ends only once its letter is written, so a job that was cut short is run again.
    if ingested.record.audit.is_some() {
        disputes::write_due(books).await?;
    }
    Ok(ingested)
}

/// Stores the reading and decides nothing, so that a folder can be read in parallel and still
/// be decided in order.
pub async fn read_ahead(books: &Books, upload: &Upload, readers: &Readers) -> Result<(), EngineError> {
    let id = upload.content.id(books.tenant());
    let lease = take_lease(books, &id).await?;
    let read = holding(books, &lease, Box::pin(read_once(books, &id, &lease, upload, readers))).await;
    give_back(&lease).await;
    read.map(drop)
}

async fn read_and_decide(
    books: &Books,
    id: &DocumentId,
    upload: &Upload,
    readers: &Readers,
) -> Result<DocumentRecord, EngineError> {
    let lease = take_lease(books, id).await?;
    let work = async {
        let (hash, paper) = read_once(books, id, &lease, upload, readers).await?;
        until_settled(|| commit_first(books, id, &lease, upload, (&hash, &paper))).await
    };
    let decided = holding(books, &lease, Box::pin(work)).await;
    if decided.is_err() {
        give_back(&lease).await;
    }
    Ok(ask_choosers(books, &readers.choosers, decided?, upload.deadline).await)
}

async fn read_once(
    books: &Books,
    id: &DocumentId,
    lease: &Lease,
    upload: &Upload,
    readers: &Readers,
) -> Result<(FileHash, Paper), EngineError> {
    let mut evidence = match &lease.evidence {
        Some(hash) => evidence::get(books, hash).await?,
        None => keep_and_open(books, id, &upload.content.body, readers).await?,
    };
    if let (Some(hash), Some(extraction)) = (&lease.evidence, evidence.extraction.clone()) {
        return Ok((hash.clone(), Paper::new(evidence, extraction)));
    }
    let surveyed = Surveyed::of(&readers.builtin, &evidence.witness).await;
    if let (Body::Bytes(bytes), false) = (&upload.content.body, evidence.complete) {
        let sheet =
            Sheet { id, bytes: bytes.clone(), surveyed: &surveyed, today: upload.today, deadline: upload.deadline };
        if let Some(Outage { message, retry_after }) =
            take_turns(books, &sheet, &mut evidence, readers, Some(lease)).await?
        {
            if lease.failed_attempts + 1 < MAX_READING_ATTEMPTS {
                keep(books, lease, &evidence).await?;
                until_settled(|| lease.count_failed_attempt()).await?;
                return Err(EngineError::ReadersDown { message, retry_after });
            }
            evidence
                .readings
                .push(Reading::Failed(format!("No reading after {MAX_READING_ATTEMPTS} attempts. {message}")));
        }
    }
    let extraction = surveyed.extract(&evidence.readings).await;
    (evidence.complete, evidence.extraction) = (true, Some(extraction.clone()));
    Ok((keep(books, lease, &evidence).await?, Paper::new(evidence, extraction)))
}

/// The original is kept first, whatever becomes of it.
async fn keep_and_open(
    books: &Books,
    id: &DocumentId,
    body: &Body,
    readers: &Readers,
) -> Result<Evidence, EngineError> {
    match body {
        Body::TooLarge(source) => {
            books.files().copy(&originals::name(books, id), source).await?;
            Ok(opening::too_large())
        }
        Body::Bytes(bytes) => {
            originals::keep(books, id, bytes.to_vec()).await?;
            opening::open(bytes.clone(), readers.ocr.clone()).await
        }
    }
}

async fn commit_first(
    books: &Books,
    id: &DocumentId,
    lease: &Lease,
    upload: &Upload,
    stored: (&FileHash, &Paper),
) -> Result<DocumentRecord, EngineError> {
    let (file_name, note) = (upload.file_name.clone(), upload.note.clone());
    let arrival = Arrival { at: books.now(), day: upload.today, file_name: file_name.clone(), note: note.clone() };
    let mut transaction = books.begin();
    transaction.finish(lease);
    let mut change = Change::first(books, &mut transaction, id, arrival, stored).await?;
    change.follow_policy(&mut transaction).await?;
    commit(change, transaction, Event::Received { file_name, note, fence: lease.token }).await
}

async fn take_lease(books: &Books, id: &DocumentId) -> Result<Lease, EngineError> {
    lookup::policy(books).await?;
    until_settled(|| books.records().lease(id, books.now(), LEASE_TERM)).await?.ok_or(EngineError::Busy)
}

/// Renews the lease while `work` runs. Work that has lost it goes on until its next fenced write.
async fn holding<T>(
    books: &Books,
    lease: &Lease,
    work: impl Future<Output = Result<T, EngineError>>,
) -> Result<T, EngineError> {
    let renew = async {
        loop {
            tokio::time::sleep(LEASE_TERM / RENEWALS_PER_TERM).await;
            if let Err(error) = lease.renew(books.now(), LEASE_TERM).await {
                tracing::debug!(%error, "the lease was not renewed");
            }
        }
    };
    let done = tokio::select! { biased; done = work => done, never = renew => never };
    done.map_err(|error| match error {
        EngineError::Store(StoreError::LeaseLost) => EngineError::Busy,
        other => other,
    })
}

/// Only saves the next worker a wait: a lease that is not given back runs out.
async fn give_back(lease: &Lease) {
    if let Err(error) = lease.release().await {
        tracing::debug!(%error, "the lease was not given back");
    }
}
