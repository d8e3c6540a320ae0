//! Why a model could not be asked.

use std::time::Duration;

use countersign_core::trace::Trace;

/// Neither kind says anything about the document, so neither is stored as its reading.
#[derive(Debug, thiserror::Error)]
pub enum ModelError {
    /// The service is down, slow or busy: try again later.
    #[error("{message}")]
    Outage { message: String, retry_after: Option<Duration>, trace: Box<Trace> },
    /// A wrong key, address or model name, which only the operator can mend.
    #[error("{0}")]
    Misconfigured(String),
}
