#![allow(clippy::unwrap_used, clippy::panic)]

mod images;
mod limits;
mod pdf;
mod rows;
mod support;
