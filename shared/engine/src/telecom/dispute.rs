//! The letter and the summary of an audited bill, from its record alone.

use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::money::Money;
use countersign_core::reason::Code;
use countersign_rules::decide::Outcome;
use countersign_telecom::letters::{Audited, File, Wording};
use countersign_telecom::{Audit, Contract, Finding};

use crate::audit::{AuditRecord, Decided};
use crate::{Books, EngineError};

/// These hold up a booking, and cast no doubt on what was read. A company may well dispute before it approves.
const HARMLESS: [Code; 4] = [Code::OverLimit, Code::TooOld, Code::NoRate, Code::MissingOrder];

pub struct Dispute {
    contract: Contract,
    document: Document,
    pub(super) audit: Audit,
    pub(super) wording: Wording,
}

impl Books {
    /// Refuses, with the cause, a document whose findings nobody should send.
    pub async fn dispute(&self, id: &DocumentId) -> Result<Dispute, EngineError> {
        let outcome = self.document(id).await?.outcome;
        Dispute::of(self.last_decided(id).await?, outcome)
    }

    pub(super) async fn last_decided(&self, id: &DocumentId) -> Result<Decided, EngineError> {
        let last = self.history(id).await?.into_iter().rev().find_map(|AuditRecord { decided, .. }| decided);
        last.ok_or_else(|| EngineError::NotFound(id.to_string()))
    }
}

impl Dispute {
    pub(super) fn of(Decided { facts, decision, .. }: Decided, outcome: Outcome) -> Result<Self, EngineError> {
        let cannot = |why: &str| Err(EngineError::refused(format!("cannot audit this document: {why}")));
        let doubts = decision.reasons.iter().filter(|reason| !HARMLESS.contains(&reason.code));
        let doubts = doubts.map(|reason| reason.message.as_str()).collect::<Vec<_>>().join(" ");
        match (facts.contract, decision.audit) {
            (None, _) => {
                cannot("it has no contract. Import the one for its account with `countersign import contract`")
            }
            (_, None) => cannot(&format!("its lines were not read and added up. {doubts}")),
            _ if outcome == Outcome::Reversed => cannot("its booking was reversed"),
            _ if outcome != Outcome::Booked && !doubts.is_empty() => cannot(&format!("it is not booked. {doubts}")),
            (Some(facts), Some(audit)) => {
                Ok(Self { contract: facts.contract, document: decision.document, audit, wording: Wording::default() })
            }
        }
    }

    fn audited(&self) -> Audited<'_> {
        Audited { contract: &self.contract, document: &self.document, audit: &self.audit }
    }

    pub fn recoverable(&self) -> Money {
        self.audited().recoverable()
    }

    pub fn monthly_savings(&self) -> Money {
        self.audited().monthly_savings()
    }

    pub fn sentence(&self, finding: &Finding) -> String {
        self.wording.sentence(self.audited(), finding)
    }

    /// With nothing to dispute there is no letter.
    pub fn file_names(&self) -> Vec<&'static str> {
        self.audited().file_names()
    }

    pub fn files(&self) -> Result<Vec<File>, EngineError> {
        countersign_telecom::letters::files(self.audited(), &self.wording)
            .map_err(|error| EngineError::Setup(error.to_string()))
    }
}
