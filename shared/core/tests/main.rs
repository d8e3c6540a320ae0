//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod money;
mod reasons;
mod tax_table;
