//! Rows whose label was read, and whose amount was not.

use super::{MAX_STEPS, STEPS, Totals, names_a_total};
use crate::text::figures::{self, Figure, Role};
use crate::text::roles::role_of;
use crate::text::sheet::TextRow;
use crate::text::words::Term;

/// A few letters of a misread amount may stand beside its label.
const MAX_MISREAD_LETTERS: usize = 4;
/// More are a sentence.
const MAX_LABEL_WORDS: usize = 6;
const MAX_MISREAD_DIGITS: usize = 7;

/// The footer begins with a greeting.
fn is_footer(row: &TextRow) -> bool {
    row.phrase.has(Term::Greeting) && !row.phrase.has_any(&[Term::Tip, Term::Total])
}

impl Totals<'_> {
    /// The first of `rows` that has the label of a step or a sum, but no amount.
    pub fn unread(&self, rows: std::ops::Range<usize>) -> Option<usize> {
        rows.into_iter().find(|row| {
            let Some(text) = self.sheet.rows.get(*row) else { return false };
            let role = role_of(&text.phrase);
            let is_heading = text.phrase.has_any(&[
                Term::Summary,
                Term::Invoice,
                Term::Receipt,
                Term::Number,
                Term::Date,
                Term::Registration,
                Term::Till,
                Term::Price,
            ]);
            (STEPS.contains(&role)
                || role == Role::Total && !text.phrase.has_only(&[Term::Current, Term::Occasion])
                || role == Role::Net)
                && text.phrase.unknown_letters <= MAX_MISREAD_LETTERS
                && !is_heading
                && text.dates.is_empty()
                && !(text.phrase.has(Term::Tip) && text.phrase.has(Term::Total))
                && text.text.split_whitespace().count() <= MAX_LABEL_WORDS
                && text.numerals.iter().filter(|n| !n.percent).map(|n| n.range.len()).sum::<usize>()
                    <= MAX_MISREAD_DIGITS
                && text
                    .words
                    .iter()
                    .all(|(word, ..)| text.text[word.clone()].matches(char::is_numeric).count() <= MAX_MISREAD_DIGITS)
                && figures::in_row(self.figures, *row).is_empty()
        })
    }

    pub(super) fn unread_after(&self, total: &Figure) -> Option<usize> {
        let end = self
            .after(total)
            .iter()
            .find(|f| f.is(&[Role::Payment, Role::TaxTable, Role::Deposit]))
            .map_or(usize::MAX, Figure::row);
        let rows = total.row() + 1..end.min(total.row() + MAX_STEPS);
        let rows = rows.take_while(|row| self.sheet.rows.get(*row).is_some_and(|text| !is_footer(text)));
        let could_change = |row: &usize| {
            let text = &self.sheet.rows[*row];
            let is_repeated =
                self.after(total).iter().any(|f| f.row() > *row && names_a_total(f) && f.size() == total.size());
            let is_included = text.phrase.has_any(&[Term::Contained, Term::Including, Term::Gross]);
            let is_in_table = || self.after(total).iter().any(|f| f.role == Role::TaxTable && f.size() == total.size());
            let heads_taxes = text.phrase.has(Term::Tax)
                && (text.phrase.has_any(&[Term::Amount, Term::Net, Term::Untaxed]) || is_in_table());
            // "Before discounts" says what a suggested tip is a share of.
            let is_remark = text.phrase.position(&[Term::Excluding]) == Some(0);
            let is_before_tax = role_of(&text.phrase) == Role::Net && self.nonzero(Role::Tax).any(|f| f.row() > *row);
            !(text.exact
                || is_before_tax
                || is_repeated
                || is_included
                || heads_taxes
                || is_remark
                || self.is_left_blank(*row))
        };
        rows.filter_map(|row| self.unread(row..row + 1)).find(could_change)
    }

    /// Whether it is the tip's or the total's line on a customer's copy, with no trace of writing on or beside either.
    /// A tip is written on the copy that the restaurant keeps.
    fn is_left_blank(&self, row: usize) -> bool {
        let rows = &self.sheet.rows;
        let is_blank = |at: usize, term: Term| {
            let is_bare = |row: &TextRow| row.phrase.unknown_letters == 0 && !row.text.contains(char::is_numeric);
            rows.get(at).is_some_and(|row| row.phrase.has(term) && row.phrase.has_only(&[term]) && is_bare(row))
        };
        let is_trace = |at: usize| rows.get(at).is_some_and(|row| row.phrase.says_nothing());
        let is_pair = |tip: usize| {
            is_blank(tip, Term::Tip)
                && is_blank(tip + 1, Term::Total)
                && !is_trace(tip.saturating_sub(1))
                && !is_trace(tip + 2)
        };
        (is_pair(row) || is_pair(row.saturating_sub(1))) && rows.iter().any(|row| row.phrase.has(Term::CustomerCopy))
    }
}
