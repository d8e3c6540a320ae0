//! Orders in the table: their imports, their billed quantities, and precedents.

mod balances;
mod chooser;
mod imports;
mod precedents;

pub(crate) use balances::{bill, facts, unbill};
pub(crate) use chooser::ask_choosers;
pub(crate) use precedents::{keep_precedent, recommend};
