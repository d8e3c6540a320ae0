//! One bill against its contract and the account's earlier cycles, from stored values alone.
//!
//! `sums` proves that the bill is whole. `roles` says what each charge is under the contract. `errors` then looks for
//! the carrier's errors, and `savings` for what can be saved in the rest.

mod bill;
mod cycle;
mod errors;
mod finding;
mod line;
mod roles;
mod savings;
mod sums;

pub use bill::{Audit, ContractFacts, audit};
pub use cycle::{Cycle, CycleLine, RUN_CYCLES};
pub use finding::{Finding, Rule, Term};
