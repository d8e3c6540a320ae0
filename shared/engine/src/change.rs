//! One step in a document's life. Every write about a document goes through here, so that its
//! state, task, claims, entries and audit record always land in the same transaction.

use countersign_core::ids::DocumentId;
use countersign_rules::booking::{Booking, Terms, book};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::{Outcome, RULES_VERSION};
use countersign_rules::entry::Entry;
use countersign_store::{FileHash, Transaction};

use crate::audit::{AuditRecord, Decided, Event};
use crate::document::{Arrival, DocumentRecord};
use crate::ingest::Evidence;
use crate::{Books, EngineError, claims, ledger, orders, payees, tasks, telecom};

pub(crate) struct Change<'a> {
    books: &'a Books,
    pub record: DocumentRecord,
    pub decided: Option<Decided>,
    vendor_as_read: Option<String>,
    reversal: Option<Entry>,
    booking: Option<Booking>,
}

impl<'a> Change<'a> {
    /// A new document, decided.
    pub async fn first(
        books: &'a Books,
        transaction: &mut Transaction,
        id: &DocumentId,
        arrival: Arrival,
        (hash, evidence): (&FileHash, &Evidence),
    ) -> Result<Self, EngineError> {
        let decided = books.decide(transaction, id, (hash, evidence), Corrections::default(), arrival.day).await?;
        let record = DocumentRecord {
            id: id.clone(),
            arrival,
            evidence: hash.clone(),
            usage: evidence.usage(),
            corrections: Corrections::default(),
            outcome: Outcome::Review,
            decision: decided.decision.clone(),
            recommendation: None,
            booking: None,
            escalated: false,
            handled_by: None,
            revision: 0,
            claims: Vec::new(),
        };
        let mut change = Self::of(books, record);
        change.adopt(decided, evidence);
        Ok(change)
    }

    pub async fn open(books: &'a Books, transaction: &mut Transaction, id: &DocumentId) -> Result<Self, EngineError> {
        let record = transaction.read(id.as_str()).await?.ok_or_else(|| EngineError::NotFound(id.to_string()))?;
        Ok(Self::of(books, record))
    }

    fn of(books: &'a Books, record: DocumentRecord) -> Self {
        Self { books, record, decided: None, vendor_as_read: None, reversal: None, booking: None }
    }

    /// Decides again with today's facts and policy, and the day on which the document came.
    pub async fn decide(&mut self, transaction: &mut Transaction, evidence: &Evidence) -> Result<(), EngineError> {
        let DocumentRecord { id, evidence: hash, corrections, arrival, .. } = &self.record;
        let decided = self.books.decide(transaction, id, (hash, evidence), corrections.clone(), arrival.day).await?;
        self.adopt(decided, evidence);
        Ok(())
    }

    pub fn adopt(&mut self, decided: Decided, evidence: &Evidence) {
        self.vendor_as_read = decided.case(evidence).paper.vendor_as_read().map(str::to_owned);
        self.record.decision = decided.decision.clone();
        self.decided = Some(decided);
    }

    /// Books what the last `decide` of this change found.
    pub async fn book(
        &mut self,
        transaction: &mut Transaction,
        evidence: &Evidence,
        terms: Terms,
    ) -> Result<(), EngineError> {
        let decided = self.decided.as_ref().ok_or(EngineError::Stale)?;
        let booking = book(decided.case(evidence), &decided.decision, terms)?;
        self.record.outcome = Outcome::Booked;
        self.record.booking = Some(booking.clone());
        payees::add_booking(transaction, &self.record, &booking).await?;
        orders::bill(transaction, &self.record, &booking).await?;
        telecom::add_bill(transaction, &self.record, decided.facts.contract.as_ref()).await?;
        self.booking = Some(booking);
        Ok(())
    }

    /// Undoes the standing booking with a second entry, and gives back what it had taken.
    pub async fn reverse(&mut self, transaction: &mut Transaction) -> Result<(), EngineError> {
        let Some(booking) = self.record.booking.take() else {
            return Err(match self.record.outcome {
                Outcome::Review => {
                    EngineError::refused("this document waits in review, so there is no booking to undo")
                }
                _ => self.already_settled(),
            });
        };
        self.reversal = Some(booking.entry.reversal(&self.books.policy_in(transaction).await?));
        self.record.outcome = Outcome::Reversed;
        payees::remove_booking(transaction, &self.record, &booking).await?;
        orders::unbill(transaction, &self.record, &booking).await?;
        telecom::remove_bill(transaction, &self.record).await
    }

    pub fn already_settled(&self) -> EngineError {
        EngineError::AlreadySettled { outcome: self.record.outcome, by: self.record.handled_by.clone() }
    }

    pub fn vendor_as_read(&self) -> Option<&str> {
        self.vendor_as_read.as_deref()
    }

    /// Stages this change and all that follows from it, and commits.
    pub async fn commit(self, mut transaction: Transaction, event: Event) -> Result<DocumentRecord, EngineError> {
        let (books, moves_books) = (self.books, self.booking.is_some() || self.reversal.is_some());
        let record = self.stage(&mut transaction, event).await?;
        if moves_books {
            telecom::audit_later_bills(books, &mut transaction, &record).await?;
        }
        transaction.commit().await?;
        // The commit stands. What is not written now stays due, for the retried job or the schedule.
        if moves_books && record.decision.audit.is_some() && books.write_due_disputes().await.is_err() {
            tracing::warn!(document = %record.id, "the dispute's files are not written yet");
        }
        Ok(record)
    }

    pub async fn stage(self, transaction: &mut Transaction, event: Event) -> Result<DocumentRecord, EngineError> {
        let Self { books, mut record, decided, vendor_as_read, reversal, booking } = self;
        record.revision += 1;
        if let Some(signature) = event.signature() {
            record.handled_by = Some(signature.by.clone());
        }
        if decided.is_some() {
            claims::take(transaction, &mut record, vendor_as_read.as_deref()).await?;
        }
        claims::note_outcome(transaction, &record).await?;
        tasks::keep_in_step(transaction, &record).await?;
        let audit = AuditRecord {
            document: record.id.clone(),
            revision: record.revision,
            at: books.now(),
            rules_version: RULES_VERSION,
            event,
            outcome: record.outcome,
            decided,
            recommendation: record.recommendation.clone(),
            reversal,
            booking,
        };
        ledger::post(transaction, &audit).await?;
        telecom::note_due(transaction, &audit)?;
        transaction.put(&AuditRecord::key(&record.id, record.revision), &audit)?;
        transaction.put(record.id.as_str(), &record)?;
        Ok(record)
    }
}
