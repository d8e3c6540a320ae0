#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod models;
mod reading;
mod support;
