//! Everything that a document's page shows, read before any of it is drawn.

use countersign_core::proposal::Proposal;
use countersign_core::reason::Code;
use countersign_engine::audit::AuditRecord;
use countersign_engine::document::DocumentRecord;
use countersign_engine::ingest::Evidence;
use countersign_engine::telecom::Dispute;
use countersign_engine::{Books, EngineError};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::Outcome;
use countersign_rules::policy::Policy;

use crate::failure::Failure;
use crate::view::Section;
use crate::visit::Visit;

const MAX_PRECEDENTS_SHOWN: usize = 5;

pub struct Exhibit {
    pub record: DocumentRecord,
    pub evidence: Evidence,
}

impl Exhibit {
    async fn of(books: &Books, record: DocumentRecord) -> Result<Self, EngineError> {
        Ok(Self { evidence: books.evidence(&record.evidence).await?, record })
    }

    /// As it was read, without corrections.
    pub fn proposal(&self) -> Option<&Proposal> {
        self.evidence.paper(&self.record.corrections).proposal_as_read()
    }
}

/// A form that was sent and changed nothing.
pub struct Refused {
    pub message: String,
    /// What the reviewer typed, while it still applies to the document as it is.
    pub typed: Option<Corrections>,
}

pub struct Dossier<'a> {
    pub visit: &'a Visit,
    pub policy: Policy,
    /// A task has the decision that it would get now, since facts may have come while it waited.
    pub own: Exhibit,
    /// The document that a task repeats, or whose deposit it deducts.
    pub related: Option<Exhibit>,
    pub precedents: Vec<DocumentRecord>,
    pub history: Vec<AuditRecord>,
    pub has_open_spot_check: bool,
    pub dispute: Option<Dispute>,
    pub refused: Option<Refused>,
}

impl<'a> Dossier<'a> {
    pub async fn gather(visit: &'a Visit, id: &str, refused: Option<Refused>) -> Result<Self, Failure> {
        let (books, mut record) = (visit.books(), visit.document(id).await?);
        let (mut related, mut precedents) = (None, Vec::new());
        if record.outcome == Outcome::Review {
            let typed = refused.as_ref().and_then(|refused| refused.typed.clone()).unwrap_or_default();
            record.decision = books.preview(&record, &typed).await?;
            if let Some(other) = record.decision.reasons.iter().find_map(|reason| reason.related.as_ref()) {
                related = Some(Exhibit::of(books, books.document(other).await?).await?);
            }
            let cites = record.recommendation.as_ref().map_or(&[][..], |advice| &advice.cites);
            for cited in cites.iter().take(MAX_PRECEDENTS_SHOWN) {
                precedents.push(books.document(cited).await?);
            }
        }
        let dispute = if record.decision.audit.is_some() { dispute(books, &record).await? } else { None };
        Ok(Self {
            visit,
            policy: books.policy().await?,
            history: books.history(&record.id).await?,
            has_open_spot_check: books.spot_check(&record.id).await?.is_some_and(|check| check.verdict.is_none()),
            own: Exhibit::of(books, record).await?,
            related,
            precedents,
            dispute,
            refused,
        })
    }

    /// The list that the document is in.
    pub fn list(&self) -> (Section, &'static str) {
        match self.own.record.outcome {
            Outcome::Review => (Section::Review, "queue"),
            Outcome::Rejected => (Section::Review, "rejected"),
            Outcome::Booked if self.has_open_spot_check => (Section::Review, "spot-checks"),
            Outcome::Booked | Outcome::Reversed => (Section::Ledger, "ledger"),
        }
    }

    pub fn has(&self, code: Code) -> bool {
        self.own.record.decision.has(code)
    }

    /// A field of a refused form, to show again.
    pub fn resent(&self, name: &str) -> Option<&str> {
        self.refused.as_ref()?.typed.as_ref().and(self.visit.params.sent(name))
    }
}

/// `None` for a bill whose findings nobody should send yet.
async fn dispute(books: &Books, record: &DocumentRecord) -> Result<Option<Dispute>, EngineError> {
    match books.dispute(&record.id).await {
        Err(EngineError::Refused(_)) => Ok(None),
        dispute => dispute.map(Some),
    }
}
