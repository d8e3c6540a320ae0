//! Everything that a decision depends on.

use countersign_core::extraction::Extraction;
use jiff::civil::Date;

use crate::corrections::Corrections;
use crate::facts::Facts;
use crate::policy::Policy;

/// The submitter's note and the file's name are not here, so they cannot decide anything.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub extraction: &'a Extraction,
    pub corrections: &'a Corrections,
    pub facts: &'a Facts,
    pub policy: &'a Policy,
    pub today: Date,
}
