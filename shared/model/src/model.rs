//! A model, with its provider and its limits.

use std::fmt;
use std::sync::Arc;

use tokio::time::Instant;

use crate::limits::Limits;
use crate::name::ModelName;
use crate::provider::Provider;

#[derive(Clone)]
pub struct Model {
    pub(crate) name: ModelName,
    pub(crate) provider: Arc<dyn Provider>,
    pub(crate) limits: Limits,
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
