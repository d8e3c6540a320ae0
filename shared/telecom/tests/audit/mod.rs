mod account;
pub mod cases;
mod contract;
mod coverage;
mod errors;
mod reading;
mod savings;
mod stored;
