//! The flow from a file to the books, and everything that people then do with them.
//!
//! `commands` change the books, `queries` read them, and `jobs` go through all of them. They are made
//! of the `steps` that every change to a document shares.

pub mod commands;
pub mod disputes;
mod error;
pub mod jobs;
pub mod lookup;
pub mod queries;
pub mod reading;
mod steps;

pub use error::EngineError;
