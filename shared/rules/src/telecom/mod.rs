//! Audits a telecom bill against its contract.

mod printed;

pub use printed::{PrintedBill, PrintedCharge, PrintedService};
