//! Whether a document is the tenant's to pay.

use crate::policy::Company;
use countersign_core::document::Document;
use countersign_core::names::{fold, has_legal_form, vendor_key};
use countersign_core::proposal::Kind;
use countersign_core::reason::{BooksFault, Reason};

/// Allows a misread letter or two in a name, and no other word.
const SAME_NAME_BY_OCR: f64 = 0.85;

pub(crate) fn check(document: &Document, company: &Company) -> Option<Reason> {
    issued_by_us(document, company).or_else(|| addressed_to_another(document, company)).map(Reason::from)
}

fn issued_by_us(document: &Document, company: &Company) -> Option<BooksFault> {
    let by_name = document.vendor.as_ref().filter(|name| is_our_name(name, document.exact, company));
    let by_number = document.vendor_tax_number.as_ref().filter(|number| is_our_number(number, company));
    by_name.or(by_number).map(|seller| BooksFault::IssuedByUs { seller: seller.clone() })
}

fn addressed_to_another(document: &Document, company: &Company) -> Option<BooksFault> {
    let number = document.buyer_tax_number.as_ref().filter(|_| !company.tax_numbers.is_empty());
    if number.is_some_and(|number| is_our_number(number, company)) {
        return None;
    }
    // A till receipt may name the employee who paid.
    let is_addressee =
        |name: &&String| matches!(document.kind, Kind::Invoice | Kind::CreditNote) || has_legal_form(name);
    let name = document.buyer.as_ref().filter(|_| !company.names.is_empty()).filter(is_addressee);
    match (name, number) {
        (Some(name), _) if !is_our_name(name, document.exact, company) => {
            Some(BooksFault::OtherBuyer { name: name.clone() })
        }
        (_, Some(number)) if document.exact || name.is_none() => {
            Some(BooksFault::OtherBuyerNumber { tax_number: number.clone() })
        }
        _ => None,
    }
}

/// An address may follow the name after a comma.
pub(crate) fn is_our_name(printed: &str, exact: bool, company: &Company) -> bool {
    let forms = [printed, printed.split(',').next().unwrap_or(printed)].map(vendor_key);
    company.names.iter().map(|name| vendor_key(name)).any(|ours| {
        forms
            .iter()
            .any(|form| *form == ours || (!exact && strsim::normalized_levenshtein(form, &ours) >= SAME_NAME_BY_OCR))
    })
}

/// The country's prefix and a suffix such as `MWST` are often left out.
pub(crate) fn is_our_number(printed: &str, company: &Company) -> bool {
    let core = |number: &str| fold(number).trim_matches(char::is_alphabetic).to_owned();
    let printed = core(printed);
    !printed.is_empty() && company.tax_numbers.iter().any(|ours| core(ours) == printed)
}
