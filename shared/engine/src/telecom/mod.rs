//! Contracts in the table, the history of each account's booked bills, and their letters.

mod accounts;
mod contracts;
mod dispute;
mod filing;
mod rewording;

pub(crate) use accounts::{add_bill, audit_later_bills, remove_bill};
pub use contracts::AuditedAgain;
pub(crate) use contracts::facts;
pub use countersign_telecom::letters::{File, LETTER_FILES};
pub use dispute::Dispute;
pub(crate) use filing::note_due;
pub use rewording::NotReworded;
