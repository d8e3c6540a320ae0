//! What people decided on earlier exceptions, and the plain chooser's advice from it.

use countersign_core::reason::Code;
use countersign_rules::booking::Extent;
use countersign_rules::decide::Decision;
use countersign_rules::orders::{self, Action, Exception, MAX_RECALLED, Precedent, Recommendation};
use countersign_store::{Record, StoreError, Transaction};
use serde::{Deserialize, Serialize};

use super::balances;
use crate::audit::Event;
use crate::document::DocumentRecord;
use crate::{Books, EngineError, vendors};

/// The audit record has the whole reason.
const MAX_REASON_CHARS: usize = 500;

/// Those of one vendor and kind, newest first, so that recalling them is one read however long the history.
#[derive(Default, Serialize, Deserialize)]
struct Precedents {
    newest: Vec<Precedent>,
}

impl Record for Precedents {
    const KIND: &'static str = "precedents";
}

fn key(exception: &Exception) -> String {
    let kind: Vec<String> = exception.kind.iter().map(Code::to_string).collect();
    format!("{}#{}", vendors::key(&exception.vendor), kind.join("+"))
}

pub(super) fn exception(decision: &Decision) -> Option<Exception> {
    Exception::of(&decision.document, decision.order_match.as_ref()?, &decision.reasons)
}

/// They only lead to advice, so they guard no commit.
pub(super) async fn recall(books: &Books, exception: &Exception) -> Result<Vec<Precedent>, StoreError> {
    let stored: Precedents = books.records.get(&key(exception)).await?.unwrap_or_default();
    Ok(exception.recall(stored.newest))
}

pub(crate) async fn recommend(books: &Books, decision: &Decision) -> Result<Option<Recommendation>, EngineError> {
    let Some(exception) = exception(decision) else { return Ok(None) };
    let recalled = recall(books, &exception).await?;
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
    if action == Action::Reject && !exception.kind.contains(&Code::Duplicate) {
        // The vendor's credit note for it would take back what was never booked.
        balances::note_paid_short(transaction, &exception.vendor, &record.id).await?;
    }
    let key = key(&exception);
    let reason = signature.reason.as_ref().map(|reason| reason.chars().take(MAX_REASON_CHARS).collect());
    let precedent = exception.settled(record.id.clone(), action, reason, &signature.by, books.now());
    let add = |Precedents { newest }: &mut Precedents| {
        newest.insert(0, precedent);
        newest.truncate(MAX_RECALLED);
    };
    transaction.update(&key, add).await
}

/// A booking that was undone is no example to follow.
pub(super) async fn forget(transaction: &mut Transaction, record: &DocumentRecord) -> Result<(), StoreError> {
    let Some(exception) = exception(&record.decision) else { return Ok(()) };
    let remove = |stored: &mut Precedents| stored.newest.retain(|precedent| precedent.document != record.id);
    transaction.update(&key(&exception), remove).await
}
