//! The letter and the summary of an audited bill, from its record alone.

use countersign_books::documents::DocumentRecord;
use countersign_core::document::Document;
use countersign_core::money::Money;
use countersign_core::reason::{Code, Reason};
use countersign_rules::decide::Outcome;
use countersign_telecom::letters::{Audited, File, Wording};
use countersign_telecom::{Audit, Contract, Finding};

use crate::error::EngineError;

/// These hold up a booking, and cast no doubt on what was read. A company may well dispute before it approves.
const HARMLESS: [Code; 4] = [Code::OverLimit, Code::TooOld, Code::NoRate, Code::MissingOrder];

pub struct Dispute {
    contract: Contract,
    document: Document,
    pub(super) audit: Audit,
    pub(super) wording: Wording,
}

impl Dispute {
    pub(super) fn new(contract: Contract, document: Document, audit: Audit) -> Self {
        Self { contract, document, audit, wording: Wording::default() }
    }

    /// Refuses, with the cause, a document whose findings nobody should send.
    pub(crate) fn of(record: &DocumentRecord, contract: Option<&Contract>) -> Result<Self, EngineError> {
        let cannot = |why: &str| Err(EngineError::refused(format!("cannot audit this document: {why}")));
        let doubts = record.decision.reasons.iter().filter(|reason| !HARMLESS.contains(&reason.code()));
        let doubts = doubts.map(Reason::to_string).collect::<Vec<_>>().join(" ");
        match (contract, &record.audit) {
            (None, _) => {
                cannot("it has no contract. Import the one for its account with `countersign import contract`")
            }
            (_, None) => cannot(&format!("its lines were not read and added up. {doubts}")),
            _ if record.outcome == Outcome::Reversed => cannot("its booking was reversed"),
            _ if record.outcome != Outcome::Booked && !doubts.is_empty() => {
                cannot(&format!("it is not booked. {doubts}"))
            }
            (Some(contract), Some(audit)) => {
                Ok(Self::new(contract.clone(), record.decision.document.clone(), audit.clone()))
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

    /// What was compared with the contract, for a bill on which no error was found.
    pub fn verdict(&self) -> String {
        self.audit.coverage(&self.contract).verdict()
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
