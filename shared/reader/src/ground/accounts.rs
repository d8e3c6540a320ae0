//! The accounts to pay into. The page gives them whatever the reader says, so that none can be hidden.

use countersign_core::extraction::Extraction;
use countersign_core::proposal::Kind;
use countersign_core::reason::{ReadingFault, Subject};

use super::case::{About, Case, given};
use super::identity::is_on_page;
use crate::text::references::{self, Names};
use crate::text::sheet::Span;

const MAX_ACCOUNTS: usize = 24;

pub fn read(case: &mut Case, found: &mut Extraction) {
    let (proposal, sheet) = (case.proposal, &case.survey.sheet);
    let spans: Vec<&Span> = case.survey.named(Names::Iban).map(|iban| &iban.span).collect();
    let shown: Vec<String> = spans.iter().filter_map(|span| references::iban(sheet.text(span))).collect();
    let proposed = given(proposal.iban.as_ref());
    // On a till receipt or a credit note, an IBAN is the customer's own.
    let is_invoice = found.kind == Kind::Invoice;
    match (proposed, spans.first()) {
        _ if case.is_stated() => {}
        (None, Some(first)) if is_invoice => case.left_out(About::Whole, Subject::Account, first),
        (Some(printed), _) => {
            let is_listed = references::iban(&printed.text).is_some_and(|iban| shown.contains(&iban));
            if !is_listed && !is_on_page(sheet, &printed.text) {
                case.not_on_page(About::Whole, Subject::Account, printed);
            }
        }
        _ => {}
    }
    let read = proposed.into_iter().chain(&proposal.other_ibans).filter_map(|printed| references::iban(&printed.text));
    let asks_for_payment = is_invoice || proposed.is_some();
    for iban in read.chain(shown.into_iter().filter(|_| asks_for_payment)) {
        if found.accounts.contains(&iban) {
            continue;
        }
        if found.accounts.len() == MAX_ACCOUNTS {
            return case.object(About::Whole, ReadingFault::TooManyAccounts { most: MAX_ACCOUNTS }, None);
        }
        found.accounts.push(iban);
    }
}
