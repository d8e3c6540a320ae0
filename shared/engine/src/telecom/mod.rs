//! Contracts in the table, and the history of each account's booked bills.

mod accounts;

pub(crate) use accounts::{add_bill, audit_later_bills, facts, remove_bill};
