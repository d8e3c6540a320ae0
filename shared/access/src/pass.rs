//! What the table keeps of a sign-in link or a session.

use countersign_store::FileHash;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::secret::Secret;

pub const LINK_DAYS: i64 = 7;
pub const SESSION_DAYS: i64 = 90;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pass {
    pub hash: FileHash,
    pub until: Timestamp,
}

impl Pass {
    pub fn new(secret: &Secret, now: Timestamp, days: i64) -> Self {
        Self { hash: secret.hash(), until: now.checked_add(SignedDuration::from_hours(24 * days)).unwrap_or(now) }
    }

    pub fn admits(&self, secret: &Secret, now: Timestamp) -> bool {
        self.hash == secret.hash() && now < self.until
    }
}
