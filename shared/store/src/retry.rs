//! Starting again when a fact changed under a transaction.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};

use crate::error::StoreError;

const MAX_RETRIES: usize = 24;
const FIRST_WAIT: Duration = Duration::from_millis(1);
/// The jitter adds as much again.
const LONGEST_WAIT: Duration = Duration::from_millis(200);

/// An error that may be [`StoreError::Changed`].
pub trait MayPass {
    fn is_changed(&self) -> bool;
}

impl MayPass for StoreError {
    fn is_changed(&self) -> bool {
        matches!(self, Self::Changed)
    }
}

/// Runs `attempt` again, from its first read, while a fact changes under it.
pub async fn until_settled<T, E: MayPass, F>(mut attempt: impl FnMut() -> F) -> Result<T, E>
where
    F: Future<Output = Result<T, E>>,
{
    let waits = ExponentialBuilder::new().with_min_delay(FIRST_WAIT).with_max_delay(LONGEST_WAIT);
    // Boxed, since a command's state would otherwise be copied on the stack by each of its callers.
    (|| Box::pin(attempt())).retry(waits.with_max_times(MAX_RETRIES).with_jitter()).when(E::is_changed).await
}
