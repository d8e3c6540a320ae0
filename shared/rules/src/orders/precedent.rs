//! Earlier decisions by people, and which of them bear on an exception.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::matching::Match;
use super::options::{Action, Offer, Size};
use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::names::same_vendor;
use countersign_core::reason::{Code, Reason};

/// Only the newest count, so that advice follows a team that changes its practice.
pub const MAX_RECALLED: usize = 20;

const ORDER_CODES: [Code; 7] = [
    Code::UnknownOrder,
    Code::WrongVendor,
    Code::UnorderedItem,
    Code::PriceVariance,
    Code::QuantityVariance,
    Code::TaxVariance,
    Code::MissingOrder,
];

/// A document that its order, or the lack of one, keeps in review.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exception {
    pub vendor: String,
    /// Every reason for the review. Two exceptions are of one kind when these are the same.
    pub kind: BTreeSet<Code>,
    pub size: Size,
    pub options: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Precedent {
    pub document: DocumentId,
    pub vendor: String,
    pub kind: BTreeSet<Code>,
    pub size: Size,
    pub action: Action,
    /// In the reviewer's words.
    pub reason: Option<String>,
    pub by: String,
    pub at: Timestamp,
}

impl Exception {
    /// `reasons` are all those of the decision, not only the match's.
    pub fn of(document: &Document, found: &Match, reasons: &[Reason]) -> Option<Self> {
        found.reasons.iter().find(|reason| ORDER_CODES.contains(&reason.code()))?;
        Some(Self {
            vendor: document.vendor.clone()?,
            kind: reasons.iter().map(Reason::code).collect(),
            size: found.size?,
            options: found.options(document.money()?),
        })
    }

    pub fn settled(
        self,
        document: DocumentId,
        action: Action,
        reason: Option<String>,
        by: &str,
        at: Timestamp,
    ) -> Precedent {
        Precedent {
            document,
            vendor: self.vendor,
            kind: self.kind,
            size: self.size,
            action,
            reason,
            by: by.to_owned(),
            at,
        }
    }

    /// The precedents of the same vendor and kind, newest first.
    ///
    /// None speaks for a document that is also a duplicate, or was misread, or fails another check.
    pub fn recall(&self, precedents: impl IntoIterator<Item = Precedent>) -> Vec<Precedent> {
        if !self.kind.iter().all(|code| ORDER_CODES.contains(code) || *code == Code::OverLimit) {
            return Vec::new();
        }
        let bears = |precedent: &Precedent| precedent.kind == self.kind && same_vendor(&precedent.vendor, &self.vendor);
        let mut recalled: Vec<Precedent> = precedents.into_iter().filter(bears).collect();
        recalled.sort_by_key(|precedent| Reverse(precedent.at));
        recalled.truncate(MAX_RECALLED);
        recalled
    }

    pub fn offers(&self, action: Action) -> bool {
        self.options.iter().any(|offer| offer.action == action)
    }
}

impl Precedent {
    pub(super) fn allows_approving(&self, exception: &Exception) -> bool {
        self.action == Action::Approve && self.size.reaches(exception.size)
    }
}
