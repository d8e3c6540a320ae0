//! What people decided on earlier exceptions, and the advice that follows from it.

use countersign_rules::booking::Extent;
use countersign_rules::decide::Decision;
use countersign_rules::orders::{self, Action, Exception, Precedent, Recommendation};
use countersign_store::{Keys, Record, StoreError, Transaction};
use serde::{Deserialize, Serialize};

use crate::audit::Event;
use crate::document::DocumentRecord;
use crate::{Books, EngineError, vendors};

#[derive(Serialize, Deserialize)]
struct StoredPrecedent(Precedent);

impl Record for StoredPrecedent {
    const KIND: &'static str = "precedent";
}

fn exception(decision: &Decision) -> Option<Exception> {
    Exception::of(&decision.document, decision.order_match.as_ref()?, &decision.reasons)
}

/// It is advice, so the precedents that it rests on guard no commit.
pub(crate) async fn recommend(books: &Books, decision: &Decision) -> Result<Option<Recommendation>, EngineError> {
    let Some(exception) = exception(decision) else { return Ok(None) };
    let stored = books.records.all(Keys::starting_with(&format!("{}#", vendors::key(&exception.vendor)))).await?;
    let recalled = exception.recall(stored.into_iter().map(|StoredPrecedent(precedent)| precedent));
    Ok(Some(orders::recommend(&exception, &recalled, Some(orders::choose(&exception, &recalled)))))
}

pub(crate) async fn keep_precedent(
    books: &Books,
    transaction: &mut Transaction,
    record: &DocumentRecord,
    event: &Event,
) -> Result<(), StoreError> {
    let is_adjusted = record.booking.as_ref().is_some_and(|booking| booking.terms.extent == Extent::Adjusted);
    let (action, signature) = match event {
        Event::Approved(signature) if is_adjusted => (Action::Adjust, signature),
        Event::Approved(signature) => (Action::Approve, signature),
        Event::Rejected(signature) => (Action::Reject, signature),
        _ => return Ok(()),
    };
    let Some(exception) = exception(&record.decision) else { return Ok(()) };
    let key = format!("{}#{}", vendors::key(&exception.vendor), record.id);
    let precedent = exception.settled(record.id.clone(), action, signature.reason.clone(), &signature.by, books.now());
    transaction.put(&key, &StoredPrecedent(precedent))
}
