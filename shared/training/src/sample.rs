//! A document to learn from.

use countersign_core::names::vendor_key;
use countersign_core::page::Witness;
use countersign_core::proposal::{Origin, Reading};
use serde::Deserialize;
use sha2::{Digest, Sha256};

use crate::label::Label;

pub const FOLDS: u8 = 5;
/// The branches and the spellings of one vendor begin alike.
const VENDOR_CHARS: usize = 5;

/// What the product stores of a file.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Evidence {
    pub witness: Witness,
    pub readings: Vec<Reading>,
}

#[derive(Clone, Debug, Default)]
pub struct Sample {
    /// `set/file`.
    pub name: String,
    /// Its corpus and its row in the table. A generated document has none: it is trained on, and never counted.
    pub counted: Option<(&'static str, &'static str)>,
    pub label: Label,
    pub evidence: Evidence,
}

impl Sample {
    /// All documents of a vendor are in one fold. A generated one is never held out.
    pub fn fold(&self) -> Option<u8> {
        let vendor = |name: &str| vendor_key(name).trim_start_matches("the").chars().take(VENDOR_CHARS).collect();
        let key: String = self.label.vendor.as_deref().map_or_else(|| self.name.clone(), vendor);
        self.counted.map(|_| Sha256::digest(key)[0] % FOLDS)
    }

    pub fn is_e_invoice(&self) -> bool {
        self.evidence.readings.iter().filter_map(Reading::proposal).any(|proposal| proposal.origin == Origin::EInvoice)
    }

    pub fn has_artwork(&self) -> bool {
        self.evidence.witness.pages.first().is_some_and(|page| page.artwork.is_some())
    }

    /// Whether a booking under another name is wrong.
    pub fn is_strict(&self) -> bool {
        let is_plain = self.evidence.witness.is_exact() || self.label.logo.is_some();
        self.counted.map_or(is_plain, |(_, group)| group == "pdfs")
    }
}
