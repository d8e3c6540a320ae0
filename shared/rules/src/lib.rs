//! Money, documents, policy and the decision. Pure: no I/O, no clock, no model.

pub mod country;
pub mod document;
pub mod examine;
pub mod exchange;
pub mod facts;
pub mod ids;
pub mod money;
pub mod names;
pub mod orders;
pub mod page;
pub mod proposal;
pub mod reason;
pub mod tax_table;
pub mod telecom;
pub mod text;
pub mod toml_file;
pub mod typed;
