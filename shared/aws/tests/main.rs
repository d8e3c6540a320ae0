//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod bucket;
mod notifications;
mod outputs;
