//! What shows that a letter's name may be its addressee's, where no heading says so.

use super::candidates::{Found, Page, are_same};
use crate::text::figures::Role;
use crate::text::naming::{POSTAL, leads_to_name};
use crate::text::references::ibans;
use crate::text::sheet::TextRow;
use crate::text::words::Term;

/// From the top of the page, in heights of its usual print.
const LETTERHEAD_HEIGHTS: i32 = 8;

impl Page<'_> {
    pub fn may_be_addressee(&self, name: &Found) -> bool {
        let has_writer = || self.headed.buyer.is_none() && self.names.iter().any(|it| self.may_write_to(it, name));
        self.sheet.is_letter
            && !name.is_vouched_for
            && (self.may_be_under_logo(name) || self.is_ever_addressed(name) || has_writer())
            && !self.is_from_till()
    }

    /// "Attn." stands under it.
    pub fn is_addressed(&self, name: &Found) -> bool {
        let below = self.sheet.cell_of(&name.span).and_then(|cell| self.sheet.cell_below(cell));
        below.is_some_and(|cell| cell.phrase.has(Term::Attention))
    }

    pub fn is_ever_addressed(&self, name: &Found) -> bool {
        self.names.iter().any(|it| are_same(&it.key, &name.key) && self.is_addressed(it))
    }

    /// Over a scanned name there may be room for a logo that was not read.
    fn may_be_under_logo(&self, name: &Found) -> bool {
        let row = &self.sheet.rows[name.span.row];
        !row.exact && row.region.top > self.usual_height * LETTERHEAD_HEIGHTS && !self.is_on_one_line(name)
    }

    /// Of two bare addresses in the head, the first is usually the sender's.
    fn may_write_to(&self, other: &Found, name: &Found) -> bool {
        let sheet = self.sheet;
        let above = sheet.cell_above(other.span.row, sheet.region(&other.span), 1).map(|cell| sheet.text(&cell.span));
        let is_captioned = above.is_some_and(|it| it.ends_with(':') || leads_to_name(it));
        let is_first = other.span.row < name.span.row && !self.is_on_one_line(name);
        let has_claim = is_first || other.has_credentials || is_captioned || self.is_at_foot(other.span.row);
        let has_address = self.block(other).iter().any(|cell| POSTAL.is_match(sheet.text(&cell.span)));
        (other.is_vouched_for || has_address && has_claim) && self.is_other_party(other, name)
    }

    /// Not the same name, and no line of an address.
    fn is_other_party(&self, other: &Found, name: &Found) -> bool {
        let is_under = |it: &Found, head: &Found| {
            let own = self.sheet.cell_of(&it.span);
            own.is_some_and(|own| self.block(head).iter().any(|cell| cell.span == own.span))
        };
        let mut companies = self.names.iter().filter(|it| it.is_company && it.span.row < other.span.row);
        other.is_name
            && !other.is_stand_in
            && !are_same(&other.key, &name.key)
            && !is_under(name, other)
            && !is_under(other, name)
            && (other.is_company || !companies.any(|company| is_under(other, company)))
    }

    /// A photo of a till roll can be as wide as a letter.
    fn is_from_till(&self) -> bool {
        let (rows, is_paid) = (&self.sheet.rows, self.figures.iter().any(|it| it.role == Role::Payment));
        let has_bank_details = |row: &TextRow| row.phrase.has(Term::Bank) || ibans(&row.text).next().is_some();
        is_paid && rows.iter().any(|row| !row.exact && !row.times.is_empty()) && !rows.iter().any(has_bank_details)
    }
}
