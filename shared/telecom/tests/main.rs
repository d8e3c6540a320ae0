#![cfg(test)]

mod audit;
mod letters;
mod reading;
mod steps;
