//! The whole product, through the real command.
#![cfg(test)]

mod command;
mod eval;
mod files;
mod first_run;
mod invoice;
mod model;
#[allow(dead_code)]
#[path = "../../shared/model/tests/server.rs"]
mod model_server;
mod month_end;
mod orders;
mod receipt;
mod stored;
mod telecom;
