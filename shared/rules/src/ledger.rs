//! An entry as the ledger holds it: with its document, and who booked it.

use std::fmt;

use countersign_core::ids::DocumentId;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::entry::Entry;

/// Who acted, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub by: String,
    pub reason: Option<String>,
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "by {}", self.by)?;
        self.reason.iter().try_for_each(|reason| write!(f, " ({reason})"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LedgerEntry {
    pub document: DocumentId,
    /// Of the audit record that it was committed with.
    pub revision: u32,
    pub at: Timestamp,
    /// `None` where the policy booked it alone.
    pub signature: Option<Signature>,
    pub entry: Entry,
}

impl LedgerEntry {
    /// Names the entry in exports, and its original beside them. It fits QuickBooks' 21 characters.
    pub fn reference(&self) -> String {
        format!("{:.12}-{}{}", self.document, self.revision, if self.entry.is_reversal { "r" } else { "" })
    }

    /// Its place in the ledger. An amendment's reversal sorts before its new booking.
    pub fn key(&self) -> String {
        format!("{}#{}#{:06}#{}", self.entry.posted, self.document, self.revision, u8::from(!self.entry.is_reversal))
    }
}
