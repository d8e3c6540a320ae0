//! Vision and language models behind a bounded loop. A model only ever hands back strings.

mod ask;
mod connect;
mod conversation;
mod limits;
mod name;
mod provider;
mod read;
mod secret;
mod tool;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;

pub use ask::Answer;
pub use countersign_core::trace::{Quote, Quoted, Step, ToolCall, Trace};
pub use limits::{Limits, MAX_IMAGE_SIDE_PIXELS, MAX_PAGES};
pub use name::{ModelName, UnknownModel};
pub use read::{ExchangeRates, Read, Request};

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

#[derive(Clone)]
pub struct Model {
    name: ModelName,
    provider: Arc<dyn provider::Provider>,
    limits: Limits,
}

impl Model {
    pub fn name(&self) -> &ModelName {
        &self.name
    }

    /// When a reading that starts now must end, unless the caller has less time than that.
    pub fn deadline(&self) -> Instant {
        Instant::now() + self.limits.reading_time
    }

    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Model({})", self.name)
    }
}
