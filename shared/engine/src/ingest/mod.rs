//! The flow for one file: lease, read, decide, commit.

mod evidence;
mod opening;
mod readers;
mod reading;
mod upload;

use countersign_core::ids::DocumentId;
use countersign_rules::booking::Terms;
use countersign_rules::decide::Outcome;
use countersign_store::{FileHash, Lease, StoreError, Transaction};

use crate::audit::Event;
use crate::change::Change;
use crate::document::{Arrival, DocumentRecord};
use crate::{Books, EngineError, LEASE_TERM, orders, spot_checks, until_settled};

pub use evidence::{Evidence, Turn, Usage};
pub use readers::{Reader, ReaderName, Readers};
pub use reading::MAX_READING_ATTEMPTS;
pub(crate) use reading::Sheet;
pub use upload::{Content, Upload, document_id};

const RENEWALS_PER_TERM: u32 = 4;

pub struct Ingested {
    pub record: DocumentRecord,
    /// These bytes were decided before, and this is their present state.
    pub repeat: bool,
}

impl Books {
    /// One attempt. After [`EngineError::Busy`] and [`EngineError::ReadersDown`], call it again.
    pub async fn ingest(&self, upload: &Upload, readers: &Readers) -> Result<Ingested, EngineError> {
        let id = upload.content.id(&self.tenant);
        if let Some(record) = self.records.get(id.as_str()).await? {
            return self.with_files(record, true).await;
        }
        let lease = self.take_lease(&id).await?;
        let work = async {
            let (hash, evidence) = self.read_once(&id, &lease, upload, readers).await?;
            until_settled(|| self.commit_first(&id, &lease, upload, (&hash, &evidence))).await
        };
        let decided = self.holding(&lease, work).await;
        if decided.is_err() {
            give_back(&lease).await;
        }
        self.with_files(orders::ask_choosers(self, decided?, upload.deadline).await, false).await
    }

    /// An audited bill's job ends only once its letter is written, so a job that was cut short is run again.
    async fn with_files(&self, record: DocumentRecord, repeat: bool) -> Result<Ingested, EngineError> {
        if record.decision.audit.is_some() {
            self.write_due_disputes().await?;
        }
        Ok(Ingested { record, repeat })
    }

    /// Stores the reading and decides nothing, so that a folder can be read in parallel and still
    /// be decided in order.
    pub async fn read_ahead(&self, upload: &Upload, readers: &Readers) -> Result<(), EngineError> {
        let id = upload.content.id(&self.tenant);
        let lease = self.take_lease(&id).await?;
        let read = self.holding(&lease, self.read_once(&id, &lease, upload, readers)).await;
        give_back(&lease).await;
        read.map(drop)
    }

    async fn take_lease(&self, id: &DocumentId) -> Result<Lease, EngineError> {
        self.policy().await?;
        until_settled(|| async { self.records.lease(id, self.now(), LEASE_TERM).await?.ok_or(EngineError::Busy) }).await
    }

    /// Renews the lease while `work` runs. Work that has lost it goes on until its next fenced write.
    async fn holding<T>(
        &self,
        lease: &Lease,
        work: impl Future<Output = Result<T, EngineError>>,
    ) -> Result<T, EngineError> {
        let renew = async {
            loop {
                tokio::time::sleep(LEASE_TERM / RENEWALS_PER_TERM).await;
                if let Err(error) = lease.renew(self.now(), LEASE_TERM).await {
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

    async fn commit_first(
        &self,
        id: &DocumentId,
        lease: &Lease,
        upload: &Upload,
        (hash, evidence): (&FileHash, &Evidence),
    ) -> Result<DocumentRecord, EngineError> {
        let (file_name, note) = (upload.file_name.clone(), upload.note.clone());
        let arrival = Arrival { at: self.now(), day: upload.today, file_name: file_name.clone(), note: note.clone() };
        let mut transaction = self.records.begin();
        transaction.finish(lease);
        let mut change = Change::first(self, &mut transaction, id, arrival, (hash, evidence)).await?;
        self.follow_policy(&mut transaction, &mut change, evidence).await?;
        change.commit(transaction, Event::Received { file_name, note, fence: lease.token }).await
    }

    /// Books a decision that has no reason against it, and otherwise adds advice for the reviewer.
    pub(crate) async fn follow_policy(
        &self,
        transaction: &mut Transaction,
        change: &mut Change<'_>,
        evidence: &Evidence,
    ) -> Result<(), EngineError> {
        change.record.recommendation = orders::recommend(self, &change.record.decision).await?;
        if change.record.decision.outcome() == Outcome::Booked {
            change.book(transaction, evidence, Terms::default()).await?;
            let policy = self.policy_in(transaction).await?;
            spot_checks::draw(transaction, &change.record, &policy)?;
        }
        Ok(())
    }
}

/// Only saves the next worker a wait: a lease that is not given back runs out.
async fn give_back(lease: &Lease) {
    if let Err(error) = lease.release().await {
        tracing::debug!(%error, "the lease was not given back");
    }
}
