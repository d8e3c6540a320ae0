//! The words that every other crate speaks: money, ids, countries, names, what was read, and reasons.

pub mod bill;
pub mod country;
pub mod document;
pub mod exchange;
pub mod ids;
pub mod money;
pub mod names;
pub mod page;
pub mod proposal;
pub mod prose;
pub mod reason;
pub mod tax_table;
pub mod toml_file;
pub mod trace;
pub mod typed;
