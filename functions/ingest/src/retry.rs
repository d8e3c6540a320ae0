//! Why a file is not decided yet, and when its message is to come back.

use std::time::Duration;

use countersign_core::ids::IdError;
use countersign_engine::EngineError;
use countersign_store::StoreError;

/// The third outage makes a task, so its waits are longer: the three attempts should outlast a short one.
const OUTAGE_FACTOR: u32 = 5;
/// SQS allows 12 hours.
const MAX_WAIT: Duration = Duration::from_secs(4 * 60 * 60);

#[derive(Debug, thiserror::Error)]
pub enum Undecided {
    #[error("{}", .0.for_log())]
    Engine(#[from] EngineError),
    /// The folder's name stays out of the log, like every name that a user gave.
    #[error("the file's folder in the inbox is no tenant's name: use up to 63 letters, digits, `-` and `_`")]
    Misfiled(#[from] IdError),
}

impl From<StoreError> for Undecided {
    fn from(error: StoreError) -> Self {
        Self::Engine(error.into())
    }
}

impl Undecided {
    pub fn lacks_tenant(&self) -> bool {
        matches!(self, Self::Misfiled(_) | Self::Engine(EngineError::NoPolicy(_)))
    }

    /// Doubles with each time that the message was received.
    pub fn wait(&self, first_wait: Duration, receives: u32) -> Duration {
        let wait = first_wait.saturating_mul(2_u32.saturating_pow(receives.saturating_sub(1)));
        let wait = match self {
            Self::Engine(EngineError::ReadersDown { retry_after, .. }) => {
                wait.saturating_mul(OUTAGE_FACTOR).max(retry_after.unwrap_or_default())
            }
            _ => wait,
        };
        wait.min(MAX_WAIT)
    }
}
