//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod decide;
mod examine;
mod money;
mod orders;
mod policy;
mod tax_table;
