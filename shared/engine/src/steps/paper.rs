//! What is known of a document's file: its stored evidence, and the extraction that decisions see.

use countersign_books::Books;
use countersign_books::documents::DocumentRecord;
use countersign_books::evidence::{self, Evidence};
use countersign_books::vendors::AsRead;
use countersign_core::document::Document;
use countersign_core::extraction::Extraction;
use countersign_reader::Reader;
use countersign_rules::decide::Decision;
use countersign_store::StoreError;
use countersign_telecom::Audit;

use crate::reading::extracting::{Surveyed, as_read};

pub struct Paper {
    pub evidence: Evidence,
    pub extraction: Extraction,
    pub as_read: Document,
}

impl Paper {
    pub fn new(evidence: Evidence, extraction: Extraction) -> Self {
        Self { as_read: as_read(&extraction), evidence, extraction }
    }

    pub async fn of(books: &Books, record: &DocumentRecord) -> Result<Self, StoreError> {
        let evidence = evidence::get(books, &record.evidence).await?;
        if let Some(extraction) = evidence.extraction.clone() {
            return Ok(Self::new(evidence, extraction));
        }
        let mut extraction = from_format_1(&record.decision, record.audit.as_ref(), &evidence);
        // These doubts arose from the corrections that it has, so those must not lift them.
        if record.corrections.total.is_some() {
            extraction.doubts.append(&mut extraction.total.doubts);
        }
        if record.corrections.tax.is_some() {
            extraction.doubts.append(&mut extraction.tax.doubts);
        }
        // A bill was grounded only once its account had a contract, and that may still come.
        if extraction.bill.is_none() && evidence.proposal().is_some_and(|proposal| proposal.bill.is_some()) {
            let surveyed = Surveyed::of(&Reader::builtin(), &evidence.witness).await;
            extraction.bill = surveyed.extract(&evidence.readings).await.bill;
        }
        Ok(Self::new(evidence, extraction))
    }

    /// Evidence of format 1 is stored anew with its extraction, for the records that are to rest on it.
    pub async fn for_change(books: &Books, record: &mut DocumentRecord) -> Result<Self, StoreError> {
        let mut paper = Self::of(books, record).await?;
        if paper.evidence.extraction.is_none() {
            paper.evidence.extraction = Some(paper.extraction.clone());
            record.evidence = evidence::keep(books, &paper.evidence).await?;
        }
        Ok(paper)
    }

    pub fn read(&self) -> AsRead<'_> {
        AsRead { document: &self.as_read, extraction: &self.extraction }
    }
}

/// Format 1 stored no extraction, so one is derived from what it decided.
pub fn from_format_1(decision: &Decision, audit: Option<&Audit>, evidence: &Evidence) -> Extraction {
    let bill = audit.map(|audit| countersign_telecom::recorded(audit.bill.clone(), &decision.document));
    let recorded = Extraction { bill, ..Extraction::recorded(&decision.document, &decision.reasons) };
    match evidence.proposal() {
        Some(proposal) => recorded.proposed_as(proposal),
        None => recorded,
    }
}
