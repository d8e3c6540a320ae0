//! What can happen to a document.

use countersign_rules::ledger::Signature;
use countersign_store::{FencingToken, FileHash};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Received {
        file_name: String,
        note: Option<String>,
        fence: FencingToken,
    },
    Rechecked,
    /// An open task was given a later built-in reader than the one that made its extraction.
    ReadAgain,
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
    Reopened(Signature),
    /// The action before this one was taken back.
    Undone(Signature),
}

impl Event {
    /// `None` for what the policy did alone.
    pub fn signature(&self) -> Option<&Signature> {
        match self {
            Self::Received { .. } | Self::Rechecked | Self::ReadAgain | Self::Reaudited | Self::Advised { .. } => None,
            Self::Corrected(signature)
            | Self::Approved(signature)
            | Self::Rejected(signature)
            | Self::Escalated(signature)
            | Self::Reversed(signature)
            | Self::Amended(signature)
            | Self::SpotChecked(signature)
            | Self::Reopened(signature)
            | Self::Undone(signature) => Some(signature),
        }
    }

    pub(super) fn verb(&self) -> &'static str {
        match self {
            Self::Received { .. } => "Received",
            Self::Rechecked => "Rechecked",
            Self::ReadAgain => "Read again",
            Self::Reaudited => "Audited again",
            Self::Advised { .. } => "Advised",
            Self::Corrected(_) => "Corrected",
            Self::Approved(_) => "Approved",
            Self::Rejected(_) => "Rejected",
            Self::Escalated(_) => "Escalated",
            Self::Reversed(_) => "Reversed",
            Self::Amended(_) => "Amended",
            Self::SpotChecked(_) => "Spot checked",
            Self::Reopened(_) => "Reopened",
            Self::Undone(_) => "Undone",
        }
    }
}
