//! The letter and the summary of an audited telecom bill.

mod dispute;
mod filing;
mod rewording;

pub use dispute::Dispute;
pub use filing::write_due;
pub use rewording::NotReworded;
