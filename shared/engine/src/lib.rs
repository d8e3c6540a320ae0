//! The flow from a file to the books, and everything that people then do with them.
//!
//! [`Books`] is one tenant's view. Each module adds its own operations to it.

pub mod accepted;
pub mod audit;
mod change;
mod check;
mod claims;
pub mod document;
pub mod ecb;
mod error;
pub mod exports;
mod facts;
pub mod ingest;
pub mod ledger;
pub mod orders;
pub mod overview;
mod payees;
pub mod policy;
pub mod rates;
pub mod recheck;
pub mod replay;
pub mod report;
pub mod review;
pub mod reviewers;
pub mod schedule;
pub mod search;
pub mod secret;
pub mod spot_checks;
pub mod status;
pub mod tasks;
pub mod telecom;
pub mod telemetry;
pub mod tokens;
mod vendors;

use std::sync::Arc;
use std::time::Duration;

use countersign_core::ids::TenantId;
use countersign_model::Model;
use countersign_store::{Records, Store, StoreError};
use jiff::Timestamp;

pub use error::EngineError;

/// A live worker renews its lease, so this is how long a dead one holds a document up.
const LEASE_TERM: Duration = Duration::from_secs(20);
const MAX_COMMIT_ATTEMPTS: u32 = 25;
const MAX_BACKOFF_MILLISECONDS: u64 = 400;

pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

#[derive(Clone)]
pub struct Engine {
    store: Store,
    clock: Clock,
    choosers: Arc<[Model]>,
}

impl Engine {
    pub fn new(store: Store) -> Self {
        Self::with_clock(store, Arc::new(Timestamp::now))
    }

    pub fn with_clock(store: Store, clock: Clock) -> Self {
        Self { store, clock, choosers: Arc::new([]) }
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    pub fn books(&self, tenant: &TenantId) -> Books {
        Books { engine: self.clone(), tenant: tenant.clone(), records: self.store.of(tenant) }
    }
}

#[derive(Clone)]
pub struct Books {
    engine: Engine,
    tenant: TenantId,
    records: Records,
}

impl Books {
    pub fn tenant(&self) -> &TenantId {
        &self.tenant
    }

    pub fn now(&self) -> Timestamp {
        (self.engine.clock)()
    }
}

/// Runs `attempt` again, from its first read, while a fact changes under it.
async fn until_settled<T, F>(mut attempt: impl FnMut() -> F) -> Result<T, EngineError>
where
    F: Future<Output = Result<T, EngineError>>,
{
    let mut attempts = 1;
    loop {
        match attempt().await {
            Err(EngineError::Store(StoreError::Changed)) if attempts < MAX_COMMIT_ATTEMPTS => {
                let longest = (1 << attempts).min(MAX_BACKOFF_MILLISECONDS);
                tokio::time::sleep(Duration::from_millis(fastrand::u64(0..longest))).await;
                attempts += 1;
            }
            settled => return settled,
        }
    }
}
