//! Why a document needs a person.

mod bill;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::ids::DocumentId;
use crate::page::Region;

pub use bill::{BillFault, BillFigure, Flaw};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    pub code: Code,
    /// A sentence in plain words, with the figures.
    pub message: String,
    /// The box in doubt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub region: Option<Region>,
    /// The earlier document that this one repeats or depends on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub related: Option<DocumentId>,
}

impl Reason {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), region: None, related: None }
    }

    pub fn at(self, region: Option<Region>) -> Self {
        Self { region, ..self }
    }

    pub fn about(self, related: DocumentId) -> Self {
        Self { related: Some(related), ..self }
    }
}

impl From<BillFault> for Reason {
    fn from(fault: BillFault) -> Self {
        Self::new(fault.code(), fault.to_string())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    UnreadableFile,
    NotAReceipt,
    SeveralDocuments,
    MissingField,
    Unwitnessed,
    Arithmetic,
    TaxRate,
    AmbiguousDate,
    AmbiguousCurrency,
    NoRate,
    OverLimit,
    TooOld,
    FutureDate,
    Duplicate,
    LowConfidence,
    Abstained,
    ReaderFailed,
    UnknownOrder,
    WrongVendor,
    UnorderedItem,
    PriceVariance,
    QuantityVariance,
    TaxVariance,
    MissingOrder,
    WrongParty,
    ChangedAccount,
    Prepaid,
}

impl Code {
    /// The reader did not get far enough, as opposed to a check that failed. Another may try.
    pub fn allows_fallback(self) -> bool {
        matches!(self, Self::ReaderFailed | Self::Abstained | Self::MissingField | Self::LowConfidence)
    }
}

/// The code as JSON spells it.
impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
