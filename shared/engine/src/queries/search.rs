//! Finds ledger entries by what a person remembers of them.

use std::collections::VecDeque;

use countersign_books::{Books, ledger};
use countersign_core::money::Money;
use countersign_core::names::fold;
use countersign_core::typed;
use countersign_rules::ledger::LedgerEntry;
use futures::TryStreamExt;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::error::EngineError;
use crate::lookup;

const MAX_WORDS: usize = 12;
/// A shorter word would match some id by chance.
const MIN_ID_CHARS: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct Search {
    /// Each word must match the vendor, number, category, approver, an amount, a date or the id.
    pub words: String,
    pub first: Option<Date>,
    pub last: Option<Date>,
    /// The key of the last entry on the page before.
    pub before: Option<String>,
}

pub struct Found {
    /// One page, newest first.
    pub entries: Vec<LedgerEntry>,
    pub has_older: bool,
    /// Of all pages.
    pub count: usize,
    pub sum: Money,
}

/// Reads every entry in the range of days, and holds one page of them.
pub async fn search(books: &Books, search: &Search, page_size: usize) -> Result<Found, EngineError> {
    lookup::check_days(search.first, search.last)?;
    let words: Vec<Word> = search.words.split_whitespace().filter_map(Word::new).collect();
    if words.len() > MAX_WORDS {
        return Err(EngineError::refused(format!("a search has at most {MAX_WORDS} words")));
    }
    let currency = lookup::policy(books).await?.currency;
    let (mut page, mut has_older, mut count, mut sum) = (VecDeque::new(), false, 0, Decimal::ZERO);
    let mut entries = ledger::entries(books, search.first, search.last);
    while let Some(posted) = entries.try_next().await? {
        if !words.iter().all(|word| word.matches(&posted)) {
            continue;
        }
        count += 1;
        sum += posted.entry.total.amount();
        if search.before.as_ref().is_none_or(|before| posted.key() < *before) {
            page.push_front(posted);
            has_older |= page.len() > page_size;
            page.truncate(page_size);
        }
    }
    Ok(Found { entries: page.into(), has_older, count, sum: Money::new(sum, currency) })
}

struct Word<'a> {
    typed: &'a str,
    folded: String,
    amount: Option<Decimal>,
}

impl<'a> Word<'a> {
    fn new(typed: &'a str) -> Option<Self> {
        let digits = typed.trim_matches(|c: char| !c.is_alphanumeric());
        let amount = typed::number(digits, 2).ok();
        Some(Self { typed, folded: fold(typed), amount }).filter(|word| !word.folded.is_empty())
    }

    fn matches(&self, posted: &LedgerEntry) -> bool {
        let entry = &posted.entry;
        let approver = posted.signature.as_ref().map(|signature| &signature.by);
        let mut texts = [&entry.vendor, &entry.category].into_iter().chain(&entry.number).chain(approver);
        let is_amount = |money: &Money| {
            self.amount == Some(money.amount().abs()) || self.typed.eq_ignore_ascii_case(money.currency().as_str())
        };
        texts.any(|text| fold(text).contains(&self.folded))
            || [entry.total, entry.printed].iter().any(is_amount)
            || (self.typed.contains('-') && entry.date.to_string().starts_with(self.typed))
            || (self.folded.len() >= MIN_ID_CHARS && self.is_id_of(posted))
    }

    /// The start of the document's id, or the reference that exports give the entry.
    fn is_id_of(&self, posted: &LedgerEntry) -> bool {
        posted.document.as_str().starts_with(&self.folded) || self.typed.eq_ignore_ascii_case(&posted.reference())
    }
}
