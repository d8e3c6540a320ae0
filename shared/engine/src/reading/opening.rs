//! From bytes to evidence: the pages' text, and at once the proposal of an e-invoice.

use std::sync::Arc;

use countersign_books::evidence::{Evidence, Provenance};
use countersign_core::page::Witness;
use countersign_core::proposal::{Proposal, Reading};
use countersign_pages::limits::MAX_FILE_BYTES;
use countersign_pages::{FileType, Opened, PageError, Recognizer};

use crate::error::EngineError;

const E_INVOICE: &str = "e-invoice";

/// Takes seconds where a page needs OCR.
pub async fn open(bytes: Arc<[u8]>, ocr: Arc<dyn Recognizer>) -> Result<Evidence, EngineError> {
    let opened = tokio::task::spawn_blocking(move || open_now(&bytes, ocr.as_ref())).await;
    opened.unwrap_or_else(|_| Ok(unreadable("The file could not be decoded.")))
}

fn open_now(bytes: &[u8], ocr: &dyn Recognizer) -> Result<Evidence, EngineError> {
    if FileType::of(bytes) == Some(FileType::Xml) {
        return Ok(match countersign_reader::einvoice::read(bytes) {
            Ok(proposal) => e_invoice(proposal, Witness::default()),
            Err(error) => unreadable(error.to_string()),
        });
    }
    let Opened { mut witness, xml_attachments } = match countersign_pages::open(bytes, ocr) {
        Ok(opened) => opened,
        Err(PageError::Unreadable(why)) => return Ok(unreadable(why)),
        Err(PageError::OcrUnavailable(remedy)) => return Err(EngineError::Setup(remedy)),
    };
    Ok(match countersign_reader::einvoice::attached(&xml_attachments) {
        Some(proposal) => e_invoice(proposal, witness),
        None => {
            look_closer(bytes, &mut witness, ocr);
            Evidence { witness, ..Evidence::default() }
        }
    })
}

/// At a logo and at QR codes. Without them a doubt stays, so a failure here only costs a review.
fn look_closer(bytes: &[u8], witness: &mut Witness, ocr: &dyn Recognizer) {
    let reader = countersign_reader::Reader::builtin();
    if reader.wants_artwork(witness)
        && let Err(error) = countersign_pages::read_artwork(bytes, witness, ocr)
    {
        tracing::warn!(%error, "the pictures on a PDF's first page were not read");
    }
    if reader.wants_codes(witness)
        && let Err(error) = countersign_pages::read_codes(bytes, witness)
    {
        tracing::warn!(%error, "the QR codes were not read");
    }
}

/// For a piece of a stack, whose first page was not the first of its file.
pub async fn looked_at_closer(mut opened: Evidence, bytes: Arc<[u8]>, ocr: Arc<dyn Recognizer>) -> Evidence {
    let mut witness = opened.witness.clone();
    let read = tokio::task::spawn_blocking(move || {
        look_closer(&bytes, &mut witness, ocr.as_ref());
        witness
    });
    opened.witness = read.await.unwrap_or(opened.witness);
    opened
}

fn e_invoice(proposal: Proposal, witness: Witness) -> Evidence {
    let mut evidence = Evidence { witness, complete: true, ..Evidence::default() };
    evidence.add(E_INVOICE, Some(Reading::Proposed(Box::new(proposal))), None);
    evidence
}

pub fn unreadable(why: impl Into<String>) -> Evidence {
    Evidence { readings: vec![Reading::Unreadable(why.into())], complete: true, ..Evidence::default() }
}

pub fn too_large() -> Evidence {
    unreadable(format!("The file is larger than the limit of {} MiB.", MAX_FILE_BYTES >> 20))
}

pub fn kills_its_reader() -> Evidence {
    let why = "Reading this file has stopped the program twice, so it is not opened again. Send it in another form.";
    Evidence { provenance: Provenance { kills_its_reader: true, ..Provenance::default() }, ..unreadable(why) }
}
