//! The walk over a tenant's records: whole on a schedule, and for its integrity alone when asked.

mod report;
mod run;
mod steps;
mod verify;

pub use report::{Problem, ProblemKind, RunReport, Tally};
pub use run::{Progress, Schedule, run_schedule};
pub use verify::{Verified, verify};
