//! What a person does with a document. Each action is one transaction with its own audit record.

use countersign_core::ids::DocumentId;
use countersign_core::reason::Code;
use countersign_rules::booking::{Extent, Terms};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::{Decision, Outcome};
use countersign_store::Transaction;

use crate::audit::{Event, Signature};
use crate::change::Change;
use crate::document::DocumentRecord;
use crate::spot_checks::{self, Verdict};
use crate::{Books, EngineError, orders, reviewers, until_settled, vendors};

/// Another document's booking can bring these about while a task waits, unseen by its reviewer.
const ARISE_WHILE_WAITING: [Code; 3] = [Code::QuantityVariance, Code::ChangedAccount, Code::Prepaid];

/// Who acts, why, and on which state of the document.
#[derive(Clone, Debug, Default)]
pub struct Act {
    pub by: String,
    pub reason: Option<String>,
    /// The revision that the reviewer was looking at.
    pub seen: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Resolution {
    Approve(Terms),
    Reject,
    Escalate,
    /// Keeps the corrections and decides again. The task stays open.
    Correct,
}

impl Act {
    pub fn by(name: impl Into<String>) -> Self {
        Self { by: name.into(), ..Self::default() }
    }

    pub(crate) fn signature(&self) -> Result<Signature, EngineError> {
        if self.by.trim().is_empty() {
            return Err(EngineError::refused("the books keep who acted, so give a name"));
        }
        let reason = self.reason.as_deref().map(str::trim).filter(|reason| !reason.is_empty());
        Ok(Signature { by: self.by.trim().to_owned(), reason: reason.map(str::to_owned) })
    }

    fn signature_with_reason(&self) -> Result<Signature, EngineError> {
        let signature = Some(self.signature()?).filter(|signature| signature.reason.is_some());
        signature.ok_or_else(|| EngineError::refused("the books keep why a booking was undone, so give a reason"))
    }

    pub(crate) async fn open<'a>(
        &self,
        books: &'a Books,
        transaction: &mut Transaction,
        id: &DocumentId,
    ) -> Result<Change<'a>, EngineError> {
        let change = Change::open(books, transaction, id).await?;
        self.check_seen(&change)?;
        Ok(change)
    }

    fn check_seen(&self, change: &Change<'_>) -> Result<(), EngineError> {
        if self.seen.is_some_and(|seen| seen != change.record.revision) { Err(EngineError::Stale) } else { Ok(()) }
    }
}

impl Books {
    /// How a task would be decided now, with these corrections on top of its own. Writes nothing.
    pub async fn preview(&self, record: &DocumentRecord, corrections: &Corrections) -> Result<Decision, EngineError> {
        let evidence = self.evidence(&record.evidence).await?;
        let corrections = corrections.clone().over(record.corrections.clone());
        let stored = (&record.evidence, &evidence);
        Ok(self.decide(&mut self.records.begin(), &record.id, stored, corrections, record.arrival.day).await?.decision)
    }

    /// Acts on an open task. It is decided again first, since the facts may have moved.
    pub async fn resolve(
        &self,
        id: &DocumentId,
        resolution: Resolution,
        corrections: &Corrections,
        act: &Act,
    ) -> Result<DocumentRecord, EngineError> {
        until_settled(|| self.try_resolve(id, resolution, corrections, act)).await
    }

    async fn try_resolve(
        &self,
        id: &DocumentId,
        resolution: Resolution,
        corrections: &Corrections,
        act: &Act,
    ) -> Result<DocumentRecord, EngineError> {
        let signature = act.signature()?;
        let mut transaction = self.records.begin();
        let mut change = Change::open(self, &mut transaction, id).await?;
        if change.record.outcome != Outcome::Review {
            return Err(change.already_settled());
        }
        act.check_seen(&change)?;
        if change.record.escalated && !reviewers::is_senior(&mut transaction, &signature.by).await? {
            return Err(EngineError::refused("this task was escalated, so only a senior reviewer can act on it"));
        }

        let evidence = self.evidence(&change.record.evidence).await?;
        let shown = change.record.decision.clone();
        change.record.corrections = corrections.clone().over(change.record.corrections.clone());
        change.decide(&mut transaction, &evidence).await?;
        let event = match resolution {
            Resolution::Approve(terms) => {
                if let Some(unseen) = unseen_reason(&shown, &change.record.decision, terms) {
                    return self.hold_back(transaction, change, signature, unseen).await;
                }
                change.book(&mut transaction, &evidence, terms).await?;
                vendors::learn(&mut transaction, &change).await?;
                Event::Approved(signature)
            }
            Resolution::Reject => {
                change.record.outcome = Outcome::Rejected;
                Event::Rejected(signature)
            }
            Resolution::Escalate => {
                change.record.escalated = true;
                Event::Escalated(signature)
            }
            Resolution::Correct => {
                change.record.recommendation = orders::recommend(self, &change.record.decision).await?;
                Event::Corrected(signature)
            }
        };
        orders::keep_precedent(self, &mut transaction, &change.record, &event).await?;
        change.commit(transaction, event).await
    }

    /// Records the new reason in place of the approval, so that approving again goes through.
    async fn hold_back(
        &self,
        transaction: Transaction,
        mut change: Change<'_>,
        signature: Signature,
        unseen: String,
    ) -> Result<DocumentRecord, EngineError> {
        change.record.recommendation = orders::recommend(self, &change.record.decision).await?;
        change.commit(transaction, Event::Corrected(signature)).await?;
        Err(EngineError::refused(format!(
            "it is not booked yet, because there is a new reason: {unseen} Approve it again to book it anyway"
        )))
    }

    /// Undoes a booking with a second entry.
    pub async fn reverse(&self, id: &DocumentId, act: &Act) -> Result<DocumentRecord, EngineError> {
        let signature = act.signature_with_reason()?;
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let mut change = act.open(self, &mut transaction, id).await?;
            change.reverse(&mut transaction).await?;
            spot_checks::record_verdict(&mut transaction, &change, Verdict::Wrong).await?;
            change.commit(transaction, Event::Reversed(signature.clone())).await
        })
        .await
    }

    /// Reverses a booking and books the corrected values, on the terms of the first booking.
    pub async fn amend(
        &self,
        id: &DocumentId,
        corrections: &Corrections,
        separate_purchase: bool,
        act: &Act,
    ) -> Result<DocumentRecord, EngineError> {
        let signature = act.signature_with_reason()?;
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let mut change = act.open(self, &mut transaction, id).await?;
            let amended = corrections.clone().over(change.record.corrections.clone());
            let mut terms = change.record.booking.as_ref().map(|booking| booking.terms).unwrap_or_default();
            terms.separate_purchase |= separate_purchase;
            change.reverse(&mut transaction).await?;
            if amended == change.record.corrections {
                return Err(EngineError::refused("an amendment must correct at least one field"));
            }
            let evidence = self.evidence(&change.record.evidence).await?;
            change.record.corrections = amended;
            change.decide(&mut transaction, &evidence).await?;
            change.book(&mut transaction, &evidence, terms).await?;
            vendors::learn(&mut transaction, &change).await?;
            spot_checks::record_verdict(&mut transaction, &change, Verdict::Wrong).await?;
            change.commit(transaction, Event::Amended(signature.clone())).await
        })
        .await
    }
}

/// Adjusting or booking the rest already answers the reason that it is for.
fn unseen_reason(shown: &Decision, now: &Decision, terms: Terms) -> Option<String> {
    let is_answered = |code| {
        matches!((code, terms.extent), (Code::QuantityVariance, Extent::Adjusted) | (Code::Prepaid, Extent::Rest))
    };
    let is_unseen = |code| ARISE_WHILE_WAITING.contains(&code) && !shown.has(code) && !is_answered(code);
    now.reasons.iter().find(|reason| is_unseen(reason.code)).map(|reason| reason.message.clone())
}
