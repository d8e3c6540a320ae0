//! Signed requests, against a scripted server on loopback.
#![cfg(test)]

mod addresses;
mod requests;
mod settings;
