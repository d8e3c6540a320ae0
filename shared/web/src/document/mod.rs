//! One document: its evidence beside what a person can do with it.

mod actions;
mod dossier;
mod e_invoice;
mod fields;
mod findings;
mod form;
mod history;
mod order;
mod page;
mod pictures;
mod refused;
mod settled;
mod task;

pub use actions::{act, skip};
pub use page::show;
