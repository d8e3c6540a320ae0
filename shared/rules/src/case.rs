//! Everything that a decision depends on.

use jiff::civil::Date;

use crate::corrections::Corrections;
use crate::examine::{Examination, examine};
use crate::facts::{ConfirmedVendor, Facts};
use crate::policy::Policy;
use countersign_core::document::Document;
use countersign_core::page::Witness;
use countersign_core::proposal::{Proposal, Reading};
use countersign_core::reason::{Code, Reason};

/// The submitter's note and the file's name are not here, so they cannot decide anything.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub paper: Paper<'a>,
    pub facts: &'a Facts,
    pub policy: &'a Policy,
    pub today: Date,
}

/// What is known of the file itself. It says which facts to look up.
#[derive(Clone, Copy)]
pub struct Paper<'a> {
    /// One for each reader that had its turn. The last proposal counts.
    pub readings: &'a [Reading],
    pub witness: &'a Witness,
    pub corrections: &'a Corrections,
}

impl<'a> Paper<'a> {
    pub fn proposal_as_read(self) -> Option<&'a Proposal> {
        self.readings.iter().rev().find_map(Reading::proposal)
    }

    pub fn vendor_as_read(self) -> Option<&'a str> {
        Some(&self.proposal_as_read()?.seller.name.as_ref()?.text)
    }

    /// With the reviewer's corrections, which may be all there is.
    pub fn proposal(self) -> Option<Proposal> {
        let typed_in = || (!self.corrections.is_empty()).then(Proposal::default);
        let mut proposal = self.proposal_as_read().cloned().or_else(typed_in)?;
        self.corrections.apply(&mut proposal);
        Some(proposal)
    }

    /// The document, and the reasons that need no policy and no other document.
    pub fn examine(self, confirmed: &ConfirmedVendor) -> Examination {
        let mut examined = match self.proposal() {
            Some(proposal) => examine(&proposal, self.witness, confirmed),
            None => Examination { document: Document::default(), reasons: Vec::new() },
        };
        if self.corrections.vendor.is_none() && confirmed.name.is_some() {
            examined.document.vendor.clone_from(&confirmed.name);
        }
        examined.reasons.splice(0..0, self.failures());
        examined
    }

    /// Of the readers that came after the last proposal.
    fn failures(self) -> Vec<Reason> {
        let failures = self.readings.iter().rev().map_while(|reading| match reading {
            Reading::Proposed(_) => None,
            Reading::Unreadable(why) => Some(Reason::new(Code::UnreadableFile, why)),
            Reading::Abstained(why) => Some(Reason::new(Code::Abstained, why)),
            Reading::Failed(why) => Some(Reason::new(Code::ReaderFailed, why)),
        });
        let mut failures: Vec<Reason> = failures.collect();
        failures.dedup_by_key(|reason| reason.code);
        failures
    }
}
