//! Audits a telecom bill against its contract.
//!
//! `read_bill` parses and checks what a reader proposed. `audit` gives each charge its role under
//! the contract, looks for the carrier's errors, and then for savings in what is left.

mod account;
mod audit;
mod bill;
mod cell;
mod contract;
mod cycle;
mod errors;
pub mod figures;
mod finding;
pub mod letters;
mod numbers;
mod period;
mod read;
pub mod reading;
mod roles;
mod savings;
mod sums;
mod witnessed;
pub mod words;

pub use account::{account_key, account_on_page};
pub use audit::{Audit, ContractFacts, audit};
pub use bill::{Bill, Charge, Service, Usage};
pub use cell::Cell;
pub use contract::{Addon, Allowance, Contract, ContractError, ContractLine, MAX_LINES, MB_PER_GB, Plan};
pub use countersign_core::bill::{PrintedBill, PrintedCharge, PrintedService};
pub use cycle::{Cycle, CycleLine, RUN_CYCLES};
pub use finding::{Finding, Rule, Term};
pub use numbers::{NumberIndex, phone_number_at};
pub use period::{Period, PrintedPeriod};
pub use read::read_bill;
