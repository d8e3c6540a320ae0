//! What another policy would have decided. Nothing is written.

use countersign_books::Books;
use countersign_core::ids::DocumentId;
use countersign_engine::jobs::replay::{Difference, replay};
use countersign_engine::{EngineError, lookup};
use countersign_rules::policy::Policy;
use countersign_store::Store;
use futures::TryStreamExt;
use lambda_runtime::Error;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

/// Keeps an answer well under Lambda's 6 MB.
const MAX_CHANGES_PER_ANSWER: usize = 500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    tenant: String,
    /// The text of a policy file.
    policy: String,
    after: Option<DocumentId>,
}

#[derive(Default, Serialize)]
pub struct Answer {
    replayed: usize,
    changed: usize,
    documents: Vec<Difference>,
    /// Set when more may follow: ask again with it.
    after: Option<DocumentId>,
}

pub async fn try_out(store: &Store, request: Request, stop_at: Instant) -> Result<Answer, Error> {
    let (books, policy) = (Books::of(store, &request.tenant.parse()?), Policy::parse(&request.policy)?);
    // A misspelt tenant must not look like a policy that changes nothing.
    lookup::policy(&books).await.map_err(|error| error.for_log())?;
    let (mut replays, mut answer) = (replay(&books, Some(&policy), request.after.as_ref()), Answer::default());
    while let Some(replayed) = replays.try_next().await.map_err(|error| EngineError::from(error).for_log())? {
        answer.replayed += 1;
        answer.documents.extend(replayed.difference);
        answer.changed = answer.documents.len();
        if answer.changed >= MAX_CHANGES_PER_ANSWER || Instant::now() >= stop_at {
            answer.after = Some(replayed.id);
            break;
        }
    }
    Ok(answer)
}
