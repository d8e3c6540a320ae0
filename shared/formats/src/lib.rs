//! What we import and export, as pure functions.

pub mod import;
