//! Policy, checks, entries and the decision. Pure: no I/O, no clock, no model.

pub mod booking;
pub mod case;
pub mod corrections;
pub mod decide;
pub mod duplicates;
pub mod entry;
pub mod examine;
pub mod facts;
pub mod orders;
mod party;
pub mod payee;
pub mod policy;
