//! What on a document surely identifies its seller, so that a reviewer's name for them may hold for the next one.
//!
//! The name as read does not: where the seller is only a logo, it is the buyer's or a heading, and
//! stands on other vendors' documents too.

use countersign_core::document::Document;
use countersign_core::names::{fold, same_vendor, vendor_key};
use countersign_core::proposal::Kind;

use crate::party::{is_our_name, is_our_number};
use crate::policy::Company;

/// From this similarity on, one name is a misreading of the other.
const MISREAD: f64 = 0.8;
const MIN_NAME_CHARS: usize = 4;

/// The seller's tax number, folded, where it cannot be the buyer's. `document` is as it was read.
pub fn sure_tax_number(document: &Document, company: &Company) -> Option<String> {
    let number = document.vendor_tax_number.as_deref().filter(|number| !is_our_number(number, company))?;
    if document.buyer_tax_number.as_deref().is_some_and(|buyers| fold(buyers) == fold(number)) {
        return None;
    }
    let is_from_a_till = matches!(document.kind, Kind::Receipt | Kind::CardSlip) && !document.exact;
    let is_told_from_buyer = document.buyer.is_some() && !is_read_as_buyer(document, company);
    let is_sure = !company.tax_numbers.is_empty() || is_from_a_till || is_told_from_buyer;
    is_sure.then(|| fold(number)).filter(|number| !number.is_empty())
}

/// Whether the name as read is `name` with a letter or two misread, or with more words behind it.
/// The other way round does not hold: "Hotel" is not "Hotel Adler".
pub fn is_read_as(document: &Document, name: &str, company: &Company) -> bool {
    let Some(read) = document.vendor.as_deref().map(vendor_key) else { return false };
    let name = vendor_key(name);
    let is_close = name.chars().count() >= MIN_NAME_CHARS
        && (read.starts_with(&name) || strsim::normalized_levenshtein(&read, &name) >= MISREAD);
    read == name || is_close && !is_read_as_buyer(document, company)
}

fn is_read_as_buyer(document: &Document, company: &Company) -> bool {
    document.vendor.as_deref().is_some_and(|read| {
        is_our_name(read, document.exact, company)
            || document.buyer.as_deref().is_some_and(|buyer| same_vendor(buyer, read))
    })
}
