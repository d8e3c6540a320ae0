//! What the tests of several crates share.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "a test's helper fails by panicking")]

pub mod page;
#[cfg(feature = "server")]
pub mod server;
