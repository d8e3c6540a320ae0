//! Money, documents, policy and the decision. Pure: no I/O, no clock, no model.

pub mod booking;
pub mod case;
pub mod corrections;
pub mod country;
pub mod decide;
pub mod document;
pub mod duplicates;
pub mod entry;
pub mod examine;
pub mod exchange;
pub mod facts;
pub mod ids;
pub mod money;
pub mod names;
pub mod orders;
pub mod page;
mod party;
pub mod payee;
pub mod policy;
pub mod proposal;
pub mod reason;
pub mod tax_table;
pub mod telecom;
pub mod text;
pub mod toml_file;
pub mod typed;
