//! The people who may review a tenant's documents.

use countersign_store::{Record, StoreError, Transaction, key_part};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reviewer {
    pub name: String,
    /// May resolve what another reviewer escalated.
    pub senior: bool,
    pub revoked: bool,
}

impl Record for Reviewer {
    const KIND: &'static str = "reviewer";
}

fn key(name: &str) -> String {
    key_part(&name.trim().to_lowercase())
}

pub(crate) async fn is_senior(transaction: &mut Transaction, name: &str) -> Result<bool, StoreError> {
    Ok(transaction.read::<Reviewer>(&key(name)).await?.is_some_and(|reviewer| reviewer.senior && !reviewer.revoked))
}
