//! Which contracted account a document bills.

use std::collections::HashMap;

use countersign_core::page::{Row, Witness, Word};
use countersign_core::proposal::Proposal;

use super::words::{ACCOUNT, TELECOM};
use crate::contract::account_key;
use crate::label::Label;

const MAX_ACCOUNT_WORDS: usize = 6;
/// A longer text before a number is a sentence that mentions it.
const MAX_LABEL_WORDS: usize = 4;
/// From this length on, another supplier is unlikely to use the same number.
const DISTINCTIVE_CHARS: usize = 7;

/// The page decides, so a reader that missed the bill's details, or misnamed the account, hides nothing.
/// The number must be printed, with two of three signs: a label, its length, and a carrier's words.
pub fn account_on_page<'a>(accounts: &'a [String], proposal: &Proposal, witness: &Witness) -> Option<&'a String> {
    let mentions = mentions(accounts, witness);
    if mentions.is_empty() {
        return None;
    }
    let from_carrier = witness.rows().any(|row| Label::new(&row.text()).has(TELECOM));
    let is_distinctive = |key: &String| key.chars().count() >= DISTINCTIVE_CHARS;
    let labelled = mentions.iter().find(|(key, labelled)| *labelled && (from_carrier || is_distinctive(key)));
    let named = proposal.bill.as_ref().and_then(|bill| bill.account.as_ref()).map(|named| account_key(&named.text));
    let unlabelled = || {
        let bills_another = |key: &String| {
            let other = named.iter().filter(|named| *named != key).cloned().collect::<Vec<_>>();
            self::mentions(&other, witness).iter().any(|(_, labelled)| *labelled)
        };
        mentions.first().filter(|(key, _)| from_carrier && is_distinctive(key) && !bills_another(key))
    };
    labelled.or_else(unlabelled).map(|(key, _)| *key)
}

/// In reading order, each with whether it is labelled as an account.
fn mentions<'a>(accounts: &'a [String], witness: &Witness) -> Vec<(&'a String, bool)> {
    if accounts.is_empty() {
        return Vec::new();
    }
    let keys: HashMap<&str, &String> = accounts.iter().map(|key| (key.as_str(), key)).collect();
    let mut found = Vec::new();
    let mut above = None;
    for row in witness.rows() {
        for (start, word) in row.words.iter().enumerate() {
            // A label may be set close: `Account:7155-7445`.
            let (attached, first) = word.text.rsplit_once([':', '#']).unwrap_or(("", &word.text));
            let rest = row.words[start + 1..].iter().take(MAX_ACCOUNT_WORDS - 1).take_while(|word| word.continues);
            let mut spelled = String::new();
            for part in std::iter::once(first).chain(rest.map(|word| word.text.as_str())) {
                spelled += &account_key(part);
                if let Some(key) = keys.get(spelled.as_str()) {
                    let labelled = Label::new(attached).has(ACCOUNT) || is_labelled(row, start, above);
                    found.push((*key, labelled));
                }
            }
        }
        above = Some(row);
    }
    found
}

fn is_labelled(row: &Row, start: usize, above: Option<&Row>) -> bool {
    let names_account = |cell: &[Word]| {
        let label = cell.rsplit(|word| word.text.contains(|c: char| c.is_ascii_digit())).next().unwrap_or_default();
        label.len() <= MAX_LABEL_WORDS && label.iter().any(|word| Label::new(&word.text).has(ACCOUNT))
    };
    let number = row.words[start].region;
    let is_over = |cell: &&[Word]| cell.iter().any(|w| w.region.left < number.right && number.left < w.region.right);
    let before = row.words[..start].chunk_by(|_, next| next.continues).next_back();
    let over = above.and_then(|above| above.words.chunk_by(|_, next| next.continues).find(is_over));
    before.into_iter().chain(over).any(names_account)
}
