//! From bytes to evidence: the pages' text, and at once the proposal of an e-invoice.

use countersign_core::page::Witness;
use countersign_core::proposal::{Proposal, Reading};
use countersign_pages::limits::MAX_FILE_BYTES;
use countersign_pages::{FileType, PageError, Recognizer};

use super::Evidence;
use crate::EngineError;

const E_INVOICE: &str = "e-invoice";

/// Blocks, for seconds where a page needs OCR.
pub(super) fn open(bytes: &[u8], ocr: &dyn Recognizer) -> Result<Evidence, EngineError> {
    let file_type = FileType::of(bytes);
    if file_type == Some(FileType::Xml) {
        return Ok(match countersign_reader::einvoice::read(bytes) {
            Ok(proposal) => e_invoice(proposal, Witness::default()),
            Err(error) => unreadable(error.to_string()),
        });
    }
    let witness = match countersign_pages::extract(bytes, ocr) {
        Ok(witness) => witness,
        Err(PageError::Unreadable(why)) => return Ok(unreadable(why)),
        Err(PageError::OcrUnavailable(remedy)) => return Err(EngineError::Setup(remedy)),
    };
    Ok(match (file_type == Some(FileType::Pdf)).then(|| attached_invoice(bytes)).flatten() {
        Some(proposal) => e_invoice(proposal, witness),
        None => Evidence { witness, ..Evidence::default() },
    })
}

/// An attachment that cannot be read leaves the visible pages, which are an invoice too.
fn attached_invoice(pdf: &[u8]) -> Option<Proposal> {
    let attachments = countersign_pages::xml_attachments(pdf);
    let mut invoices = attachments.iter().filter_map(|xml| countersign_reader::einvoice::read(xml).ok());
    let mut first = invoices.next()?;
    first.several |= invoices.any(|other| (&other.number, &other.total) != (&first.number, &first.total));
    Some(first)
}

fn e_invoice(proposal: Proposal, witness: Witness) -> Evidence {
    let mut evidence = Evidence { witness, complete: true, ..Evidence::default() };
    evidence.add(E_INVOICE, Some(Reading::Proposed(Box::new(proposal))), None);
    evidence
}

pub(super) fn unreadable(why: impl Into<String>) -> Evidence {
    Evidence { readings: vec![Reading::Unreadable(why.into())], complete: true, ..Evidence::default() }
}

pub(super) fn too_large() -> Evidence {
    unreadable(format!("The file is larger than the limit of {} MiB.", MAX_FILE_BYTES >> 20))
}
