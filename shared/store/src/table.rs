//! The table and the files beside it.

use std::sync::Arc;

use aws_sdk_dynamodb::Client;
use jiff::Timestamp;

use crate::files::Files;

pub type Clock = Arc<dyn Fn() -> Timestamp + Send + Sync>;

#[derive(Clone)]
pub struct Store {
    pub(crate) client: Client,
    pub(crate) table: String,
    files: Files,
    clock: Clock,
}

impl Store {
    pub fn new(client: Client, table: impl Into<String>, files: Files) -> Self {
        Self { client, table: table.into(), files, clock: Arc::new(Timestamp::now) }
    }

    pub fn with_clock(self, clock: Clock) -> Self {
        Self { clock, ..self }
    }

    pub fn now(&self) -> Timestamp {
        (self.clock)()
    }

    pub fn files(&self) -> &Files {
        &self.files
    }
}
