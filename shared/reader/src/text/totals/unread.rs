//! Rows whose label was read, and whose amount was not.

use super::{MAX_STEPS, STEPS, Totals, names_a_total};
use crate::text::figures::{self, Figure, Role};
use crate::text::roles::role_of;
use crate::text::words::Term;

/// A few letters of a misread amount may stand beside its label.
const MAX_MISREAD_LETTERS: usize = 4;
/// More are a sentence.
const MAX_LABEL_WORDS: usize = 6;
const MAX_MISREAD_DIGITS: usize = 7;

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
        let could_change = |row: &usize| {
            let text = &self.sheet.rows[*row];
            let is_repeated =
                self.after(total).iter().any(|f| f.row() > *row && names_a_total(f) && f.size() == total.size());
            let is_included = text.phrase.has_any(&[Term::Contained, Term::Including, Term::Gross]);
            let heads_taxes = text.phrase.has(Term::Tax) && text.phrase.has_any(&[Term::Amount, Term::Net]);
            !(text.exact || is_repeated || is_included || heads_taxes)
        };
        rows.filter_map(|row| self.unread(row..row + 1)).find(could_change)
    }
}
