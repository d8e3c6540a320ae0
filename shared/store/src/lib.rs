//! DynamoDB and S3: records, leases and the commit.
//!
//! There is one implementation. A data folder runs the same client on an embedded engine.
//! The SDK's futures are boxed where they are made, since nested they would overflow a thread's stack.

pub mod embedded;
mod error;
mod files;
mod item;
mod lease;
mod records;
mod transaction;

use aws_sdk_dynamodb::Client;
use countersign_core::ids::TenantId;

pub use error::StoreError;
pub use files::{FileHash, Files, Source};
pub use item::{FORMAT, key_part};
pub use lease::{FencingToken, Lease};
pub use records::{Keys, Record, Records};
pub use transaction::Transaction;

/// No tenant can have this name.
const SHARED_SCOPE: &str = "@shared";

#[derive(Clone)]
pub struct Store {
    client: Client,
    table: String,
    files: Files,
}

impl Store {
    pub fn new(client: Client, table: impl Into<String>, files: Files) -> Self {
        Self { client, table: table.into(), files }
    }

    pub fn of(&self, tenant: &TenantId) -> Records {
        Records::new(self.clone(), tenant.to_string())
    }

    /// The few records that belong to no tenant, such as the list of tenants.
    pub fn shared(&self) -> Records {
        Records::new(self.clone(), SHARED_SCOPE.to_owned())
    }

    pub fn files(&self) -> &Files {
        &self.files
    }
}
