//! The whole product, through the real command.
#![cfg(test)]

mod command;
mod first_run;
mod invoice;
mod month_end;
