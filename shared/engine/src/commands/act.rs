//! Who acts on a document, what they saw of it, and whether they may.

use countersign_access::reviewers::is_senior;
use countersign_books::Books;
use countersign_books::claims::{Among, Claimant};
use countersign_books::documents::{self, DocumentRecord};
use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::money::Money;
use countersign_rules::decide::Outcome;
use countersign_rules::duplicates::copies;
use countersign_rules::ledger::Signature;
use countersign_rules::shown::{Shown, Unseen};
use countersign_store::{StoreError, Transaction};
use rust_decimal::Decimal;

use crate::error::EngineError;
use crate::steps::change::Change;
use crate::steps::deciding::holders;
use crate::steps::paper::Paper;

#[derive(Clone, Debug, Default)]
pub struct Act {
    pub by: String,
    pub reason: Option<String>,
    /// The revision that the reviewer was looking at.
    pub seen: Option<u32>,
    pub sight: Sight,
}

/// The values that a booking action was shown with.
#[derive(Clone, Debug, Default)]
pub enum Sight {
    /// Those of the document's last record, which the command printed.
    #[default]
    Printed,
    /// Those, with this amount in the books' currency in place of theirs.
    Amount(Decimal),
    Page(Shown),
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

    pub(crate) fn signature_with_reason(&self) -> Result<Signature, EngineError> {
        let signature = Some(self.signature()?).filter(|signature| signature.reason.is_some());
        signature.ok_or_else(|| EngineError::refused("the books keep why a decision was undone, so give a reason"))
    }

    /// The document, if it is as the reviewer saw it and they may act on it.
    pub(crate) async fn open<'a>(
        &self,
        books: &'a Books,
        transaction: &mut Transaction,
        id: &DocumentId,
    ) -> Result<Change<'a>, EngineError> {
        let change = Change::open(books, transaction, id).await?;
        self.admit(transaction, &change.record).await?;
        Ok(change)
    }

    pub(crate) async fn admit(
        &self,
        transaction: &mut Transaction,
        record: &DocumentRecord,
    ) -> Result<(), EngineError> {
        self.check_seen(record)?;
        if needs_senior(transaction, record).await? && !is_senior(transaction, &self.by).await? {
            let why = if record.escalated { "was escalated" } else { "was settled by a senior reviewer" };
            return Err(EngineError::refused(format!("this document {why}, so only a senior reviewer can act on it")));
        }
        Ok(())
    }

    pub(crate) fn check_seen(&self, record: &DocumentRecord) -> Result<(), EngineError> {
        if self.seen.is_some_and(|seen| seen != record.revision) { Err(EngineError::Stale) } else { Ok(()) }
    }

    /// A copy is no way round a senior, whether it is booked with its values as read or as they were typed.
    pub(crate) async fn admit_copies(
        &self,
        books: &Books,
        transaction: &mut Transaction,
        (id, paper): (&DocumentId, &Paper),
        to_book: &Document,
    ) -> Result<(), EngineError> {
        for document in [&paper.as_read, to_book] {
            let claimant = Claimant { id, document, vendor_as_read: paper.as_read.vendor.as_deref() };
            let others = holders(books, transaction, claimant, Among::All).await?;
            // Each change to a copy touches the claim, which guards these reads.
            for copy in copies(document, &others) {
                let Some(record) = documents::get(books, &copy.id).await? else { continue };
                if needs_senior(transaction, &record).await? && !is_senior(transaction, &self.by).await? {
                    return Err(EngineError::refused(format!(
                        "it seems to be the same purchase as document {}, which is a senior reviewer's to decide: escalate this one too",
                        copy.id.short()
                    )));
                }
            }
        }
        Ok(())
    }

    /// What stands in the way of a command, beyond new facts: another amount than the one that it
    /// names, or without one, a total that has lost its decimal mark.
    pub(crate) fn slip(&self, amount: Option<Money>, lost_mark: Option<Unseen>) -> Option<Unseen> {
        let Sight::Amount(named) = self.sight else { return lost_mark };
        let now = amount.filter(|now| now.amount() != named)?;
        Some(Unseen::Amount { shown: Some(Money::new(named, now.currency())), now })
    }
}

/// It was escalated, or a senior reviewer has settled it.
pub async fn needs_senior(transaction: &mut Transaction, record: &DocumentRecord) -> Result<bool, StoreError> {
    match record.handled_by.as_ref().filter(|_| record.outcome != Outcome::Review && !record.escalated) {
        Some(name) => is_senior(transaction, name).await,
        None => Ok(record.escalated),
    }
}

pub(crate) fn refuse_unseen(unseen: Vec<Unseen>, now: Shown) -> Result<(), EngineError> {
    if unseen.is_empty() { Ok(()) } else { Err(EngineError::Unseen { unseen, now: Box::new(now) }) }
}
