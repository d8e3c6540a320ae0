//! What every request has at hand.

use std::sync::Arc;

use countersign_store::Store;
use tokio::sync::Semaphore;

use crate::host::Host;

/// Each can hold a decoded photo.
const MAX_RENDERINGS: usize = 2;

#[derive(Clone)]
pub struct App {
    pub store: Store,
    pub host: Host,
    /// Uploads are turned away while more documents than this wait for a reader.
    pub max_backlog: u64,
    pub renderings: Arc<Semaphore>,
}

impl App {
    pub fn new(store: Store, host: Host, max_backlog: u64) -> Self {
        Self { store, host, max_backlog, renderings: Arc::new(Semaphore::new(MAX_RENDERINGS)) }
    }
}
