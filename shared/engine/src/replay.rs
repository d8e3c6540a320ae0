//! Decides every recorded case again, from its audit record alone: no reader, no fact and no clock.

use countersign_core::ids::DocumentId;
use countersign_core::reason::Reason;
use countersign_rules::booking::book;
use countersign_rules::case::Case;
use countersign_rules::decide::{Decision, Outcome, decide};
use countersign_rules::policy::Policy;
use countersign_store::{Keys, StoreError};
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};
use serde::{Deserialize, Serialize};

use crate::audit::{AuditRecord, Decided, Event};
use crate::document::DocumentRecord;
use crate::ingest::Evidence;
use crate::{Books, EngineError};

const DOCUMENTS_AT_ONCE: usize = 8;

/// A document whose replay differs from its record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    pub id: DocumentId,
    /// What differs, in words.
    pub message: String,
    /// The reasons that the replay gives.
    pub reasons: Vec<Reason>,
}

pub struct Replayed {
    pub id: DocumentId,
    pub difference: Option<Difference>,
}

impl Books {
    /// In the order of their ids, behind `after`. Under a `candidate` policy only a different
    /// outcome is a difference.
    pub fn replay<'a>(
        &'a self,
        candidate: Option<&'a Policy>,
        after: Option<&DocumentId>,
    ) -> BoxStream<'a, Result<Replayed, EngineError>> {
        let keys = self.records.list_keys::<DocumentRecord>(Keys::all().after(after.map(DocumentId::as_str)));
        let replays = keys.err_into().map_ok(move |key| async move {
            let id: DocumentId = key.parse().map_err(|error| StoreError::damaged("document's key", error))?;
            let difference = match self.replay_one(&id, candidate).await {
                Err(EngineError::Store(damage @ StoreError::Damaged { .. })) => Some((damage.to_string(), Vec::new())),
                replayed => replayed?,
            };
            let difference = difference.map(|(message, reasons)| Difference { id: id.clone(), message, reasons });
            Ok(Replayed { id, difference })
        });
        replays.try_buffered(DOCUMENTS_AT_ONCE).boxed()
    }

    pub(crate) async fn replay_one(
        &self,
        id: &DocumentId,
        candidate: Option<&Policy>,
    ) -> Result<Option<(String, Vec<Reason>)>, EngineError> {
        let mut history = self.history(id).await?;
        if history.is_empty() {
            return Ok(Some(("it has no audit record".to_owned(), Vec::new())));
        }
        if candidate.is_some() {
            // What a person decided does not depend on the policy.
            history.retain(|audit| matches!(audit.event, Event::Received { .. } | Event::Rechecked));
            history.drain(..history.len().saturating_sub(1));
        }
        for audit in &history {
            let Some(decided) = &audit.decided else { continue };
            let evidence = self.evidence(&decided.evidence).await?;
            let case = decided.case(&evidence);
            let now = decide(Case { policy: candidate.unwrap_or(case.policy), ..case });
            let message = match candidate {
                Some(_) => other_outcome(decided.decision.outcome(), now.outcome()),
                None => drift(audit, decided, &evidence, &now),
            };
            if let Some(message) = message {
                return Ok(Some((message, now.reasons)));
            }
        }
        Ok(None)
    }
}

fn other_outcome(was: Outcome, now: Outcome) -> Option<String> {
    (was != now).then(|| format!("{was} becomes {now}"))
}

fn drift(audit: &AuditRecord, decided: &Decided, evidence: &Evidence, now: &Decision) -> Option<String> {
    let by_policy = matches!(audit.event, Event::Received { .. } | Event::Rechecked);
    let rebooked = |terms| book(decided.case(evidence), now, terms).ok();
    let what = if let Some(outcomes) = other_outcome(audit.outcome, now.outcome()).filter(|_| by_policy) {
        outcomes
    } else if *now != decided.decision {
        "the decision differs in its figures or reasons".to_owned()
    } else if audit.booking.as_ref().is_some_and(|booking| rebooked(booking.terms).as_ref() != Some(booking)) {
        "the entry differs".to_owned()
    } else {
        return None;
    };
    Some(format!("{what} (record {}, decided under rules version {})", audit.revision, audit.rules_version))
}
