//! The router as a browser and a program meet it, on a data folder.
#![cfg(test)]

mod access;
mod api;
mod books;
#[allow(dead_code)]
mod on_a_stack;
mod site;
mod tasks;
