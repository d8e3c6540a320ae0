//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod books;
mod desk;
#[path = "../../../tests/product/invoice.rs"]
mod invoice;
mod review;
mod schedule;
mod simulation;
mod workers;
