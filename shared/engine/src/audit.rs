//! The audit trail: one record for each thing that happened to a document. It only grows.

use std::fmt;

use countersign_core::ids::DocumentId;
use countersign_rules::booking::Booking;
use countersign_rules::case::Case;
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::{Decision, Outcome};
use countersign_rules::entry::Entry;
use countersign_rules::facts::Facts;
use countersign_rules::orders::Recommendation;
use countersign_rules::policy::Policy;
use countersign_store::{FencingToken, FileHash, Keys, Record};
use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::ingest::Evidence;
use crate::{Books, EngineError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AuditRecord {
    pub document: DocumentId,
    /// Counted from 1.
    pub revision: u32,
    pub at: Timestamp,
    pub rules_version: u32,
    pub event: Event,
    pub outcome: Outcome,
    /// Present whenever `decide` ran.
    pub decided: Option<Decided>,
    pub recommendation: Option<Recommendation>,
    pub reversal: Option<Entry>,
    pub booking: Option<Booking>,
}

impl Record for AuditRecord {
    const KIND: &'static str = "audit";
}

impl AuditRecord {
    pub fn key(document: &DocumentId, revision: u32) -> String {
        format!("{document}#{revision:06}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Received {
        file_name: String,
        note: Option<String>,
        fence: FencingToken,
    },
    Rechecked,
    /// An earlier bill of the same account came late or was reversed, or its contract was imported.
    Reaudited,
    /// A model was asked for the recommendation.
    Advised {
        /// Of each conversation.
        traces: FileHash,
    },
    Corrected(Signature),
    Approved(Signature),
    Rejected(Signature),
    Escalated(Signature),
    Reversed(Signature),
    Amended(Signature),
    SpotChecked(Signature),
}

/// Who acted, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub by: String,
    pub reason: Option<String>,
}

impl Event {
    /// `None` for what the policy did alone.
    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Received { .. } | Self::Rechecked | Self::Reaudited | Self::Advised { .. } => None,
            Self::Corrected(signature)
            | Self::Approved(signature)
            | Self::Rejected(signature)
            | Self::Escalated(signature)
            | Self::Reversed(signature)
            | Self::Amended(signature)
            | Self::SpotChecked(signature) => Some(signature),
        }
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Received { .. } => "Received",
            Self::Rechecked => "Rechecked",
            Self::Reaudited => "Audited again",
            Self::Advised { .. } => "Advised",
            Self::Corrected(_) => "Corrected",
            Self::Approved(_) => "Approved",
            Self::Rejected(_) => "Rejected",
            Self::Escalated(_) => "Escalated",
            Self::Reversed(_) => "Reversed",
            Self::Amended(_) => "Amended",
            Self::SpotChecked(_) => "Spot checked",
        })?;
        match self.signature() {
            Some(Signature { by, reason: Some(reason) }) => write!(f, " by {by} ({reason})"),
            Some(Signature { by, reason: None }) => write!(f, " by {by}"),
            None => Ok(()),
        }
    }
}

/// A decision with all that went into it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decided {
    pub evidence: FileHash,
    pub corrections: Corrections,
    pub facts: Facts,
    pub policy: Policy,
    pub today: Date,
    pub decision: Decision,
}

impl Decided {
    pub fn case<'a>(&'a self, evidence: &'a Evidence) -> Case<'a> {
        Case { paper: evidence.paper(&self.corrections), facts: &self.facts, policy: &self.policy, today: self.today }
    }
}

impl Books {
    /// Oldest first.
    pub async fn history(&self, id: &DocumentId) -> Result<Vec<AuditRecord>, EngineError> {
        Ok(self.records.all(Keys::starting_with(id.as_str())).await?)
    }
}
