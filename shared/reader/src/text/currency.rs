//! Currency codes and signs, from `tables/currencies.txt`.

use std::ops::Range;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::table;
use countersign_core::money::Currency;

#[derive(Debug, PartialEq, Eq)]
pub struct Sign {
    pub text: &'static str,
    pub currencies: Vec<Currency>,
    /// It is also a word or an abbreviation, so it counts only on a row with an amount.
    pub needs_amount: bool,
    is_name: bool,
}

/// The longest come first.
static SIGNS: LazyLock<Vec<Sign>> = LazyLock::new(|| {
    let mut signs = Vec::new();
    for (section, codes, texts) in table(include_str!("tables/currencies.txt")) {
        for text in texts.split(if section == "names" { ", " } else { " " }) {
            let codes = if section == "codes" { text } else { codes };
            let currencies = codes.split(' ').filter_map(|code| code.parse().ok()).collect();
            signs.push(Sign { text, currencies, needs_amount: section == "beside", is_name: section == "names" });
        }
    }
    signs.sort_by_key(|sign| std::cmp::Reverse(sign.text.chars().count()));
    signs
});

pub(super) fn signs() -> impl Iterator<Item = &'static str> {
    SIGNS.iter().map(|sign| sign.text)
}

/// Every sign in `text` that is no part of a word.
pub fn find(text: &str) -> Vec<(Range<usize>, &'static Sign)> {
    let mut found: Vec<(Range<usize>, &Sign)> = Vec::new();
    let lower = text.to_ascii_lowercase();
    let searched = |sign: &Sign| if sign.is_name { &lower } else { text };
    for sign in SIGNS.iter().filter(|sign| searched(sign).contains(sign.text)) {
        let is_letter = |c: char| c.is_lowercase() || c.is_uppercase();
        for (start, _) in searched(sign).match_indices(sign.text) {
            let end = start + sign.text.len();
            let in_word = (sign.text.starts_with(is_letter) && text[..start].ends_with(is_letter))
                || (sign.text.ends_with(is_letter) && text[end..].starts_with(is_letter));
            if !in_word && found.iter().all(|(other, _)| other.end <= start || end <= other.start) {
                found.push((start..end, sign));
            }
        }
    }
    found.sort_by_key(|(range, _)| range.start);
    found
}

/// What a code or a sign can stand for. Empty where it is neither.
pub fn meanings(text: &str) -> Vec<Currency> {
    let text: String = text.trim().nfkc().collect();
    let by_sign = || find(&text).first().map(|(_, sign)| sign.currencies.clone()).unwrap_or_default();
    text.parse().map_or_else(|_| by_sign(), |currency| vec![currency])
}
