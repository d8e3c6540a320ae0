//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod examine;
mod orders;
mod tax_table;
mod telecom;
