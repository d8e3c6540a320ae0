//! UBL and CII e-invoices to a proposal. What the XML states is passed on; the rules check it.

mod cii;
mod element;
mod error;
mod kind;
pub mod limits;
mod terms;
mod ubl;
mod xml;

use countersign_core::proposal::{Origin, Proposal};
use roxmltree::Node;

use crate::einvoice::element::{Element, Faults};
pub use crate::einvoice::error::EInvoiceError;

const UBL_NAMESPACE: &str = "urn:oasis:names:specification:ubl:schema:xsd:";

/// A value that breaks its format is left out, and named in the proposal's doubts.
pub fn read(xml: &[u8]) -> Result<Proposal, EInvoiceError> {
    let text = xml::decode(xml)?;
    let tree = xml::parse(&text)?;
    let (root, several) = unwrap_envelope(tree.root_element());
    let faults = Faults::default();
    let document = Element::root(root, &faults);
    let mut proposal = match document.name() {
        _ if root.tag_name().namespace().is_some_and(|uri| uri.starts_with(UBL_NAMESPACE)) => ubl::read(document),
        "CrossIndustryInvoice" | "CrossIndustryDocument" | "SCRDMCCBDACIOMessageStructure" => cii::read(document),
        name => return Err(EInvoiceError::NotAnInvoice(name.chars().take(limits::MAX_TEXT_CHARS).collect())),
    };
    limits::check_rows(&proposal)?;
    proposal.doubts.extend(faults.into_sentences());
    Ok(Proposal { origin: Origin::EInvoice, several, ..proposal })
}

/// The e-invoice among a PDF's attachments. One that cannot be read leaves the visible pages, which are an invoice too.
pub fn attached(attachments: &[Vec<u8>]) -> Option<Proposal> {
    let mut invoices = attachments.iter().filter_map(|xml| read(xml).ok());
    let mut first = invoices.next()?;
    for other in invoices {
        first.several |= (&other.number, &other.total) != (&first.number, &first.total);
        first.other_ibans.extend(other.iban.into_iter().chain(other.other_ibans));
    }
    Some(first)
}

/// The document inside a Peppol envelope, and whether another follows it.
fn unwrap_envelope<'a>(root: Node<'a, 'a>) -> (Node<'a, 'a>, bool) {
    if root.tag_name().name() != "StandardBusinessDocument" {
        return (root, false);
    }
    let is_payload = |node: &Node| node.is_element() && node.tag_name().name() != "StandardBusinessDocumentHeader";
    let mut payloads = root.children().filter(is_payload);
    (payloads.next().unwrap_or(root), payloads.next().is_some())
}
