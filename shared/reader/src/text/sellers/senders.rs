//! What shows that a name is the sender's, and not the addressee's.

use super::candidates::{FOOTER_ROWS, Found, LETTERHEAD_ROWS, Page, are_alike, are_same, is_registered};
use crate::text::blocks::block_under;
use crate::text::figures::Role;
use crate::text::naming::{POSTAL, leads_to_name};
use crate::text::references::ibans;
use crate::text::sheet::{Cell, TextRow};
use crate::text::shops::Chain;
use crate::text::words::Term;

/// From the top of the page, in heights of its usual print.
const LETTERHEAD_HEIGHTS: i32 = 8;
const ACCOUNT_DIGITS: usize = 6;
/// The name, a person, a department, the street and the town.
const ADDRESS_CELLS: usize = 6;

impl Page<'_> {
    pub fn block(&self, name: &Found) -> Vec<&Cell> {
        let cells = self.sheet.cell_of(&name.span).map(|cell| block_under(self.sheet, cell));
        cells.into_iter().flatten().take(ADDRESS_CELLS).collect()
    }

    /// Only the sender gives a registration or a way to get in touch, or has name and address on one line.
    pub fn has_credentials(&self, name: &Found) -> bool {
        let block = self.block(name);
        let Some(cell) = self.sheet.cell_of(&name.span) else { return false };
        let in_footer = name.span.row + FOOTER_ROWS.min(name.span.row) >= self.sheet.rows.len();
        self.leads_into_address(name, cell)
            || in_footer && name.is_company && !cell.phrase.has(Term::Bank) && !self.is_account_holder(name)
            || block.iter().any(|cell| cell.phrase.has(Term::Contact) || is_registered(&cell.phrase))
    }

    /// Nothing shows that it is the sender's, and the page has another party or room for a logo that was not read.
    pub fn may_be_addressee(&self, name: &Found) -> bool {
        let row = &self.sheet.rows[name.span.row];
        let is_under_logo = !row.exact && row.region.top > self.usual_height * LETTERHEAD_HEIGHTS;
        let has_writer = || self.headed.buyer.is_none() && self.names.iter().any(|it| self.may_write_to(it, name));
        self.sheet.is_letter
            && !name.is_vouched_for
            && (is_under_logo || self.is_ever_addressed(name) || has_writer())
            && !self.is_from_till()
    }

    /// "Attn." stands under it.
    pub fn is_addressed(&self, name: &Found) -> bool {
        let below = self.sheet.cell_of(&name.span).and_then(|cell| self.sheet.cell_below(cell));
        below.is_some_and(|cell| cell.phrase.has(Term::Attention))
    }

    fn is_ever_addressed(&self, name: &Found) -> bool {
        self.names.iter().any(|it| are_same(&it.key, &name.key) && self.is_addressed(it))
    }

    /// Of two bare addresses in the head, the first is usually the sender's.
    fn may_write_to(&self, other: &Found, name: &Found) -> bool {
        let (sheet, block) = (self.sheet, self.block(other));
        let is_in = |it: &Found, block: &[&Cell]| {
            block.iter().any(|cell| Some(&cell.span) == sheet.cell_of(&it.span).map(|own| &own.span))
        };
        let is_apart = !is_in(name, &block) && !is_in(other, &self.block(name)) && !are_same(&other.key, &name.key);
        let above = sheet.cell_above(other.span.row, sheet.region(&other.span), 1);
        let is_captioned =
            above.map(|cell| sheet.text(&cell.span)).is_some_and(|it| it.ends_with(':') || leads_to_name(it));
        let is_at_foot = other.span.row >= self.head_rows && self.in_footer(other.span.row);
        let has_claim = other.span.row < name.span.row || other.has_credentials || is_captioned || is_at_foot;
        let has_address = block.iter().any(|cell| POSTAL.is_match(sheet.text(&cell.span)));
        other.is_name && !other.is_stand_in && is_apart && (other.is_vouched_for || has_address && has_claim)
    }

    /// A photo of a till roll can be as wide as a letter.
    fn is_from_till(&self) -> bool {
        let (rows, is_paid) = (&self.sheet.rows, self.figures.iter().any(|it| it.role == Role::Payment));
        let has_bank_details = |row: &TextRow| row.phrase.has(Term::Bank) || ibans(&row.text).next().is_some();
        is_paid && rows.iter().any(|row| !row.exact && !row.times.is_empty()) && !rows.iter().any(has_bank_details)
    }

    pub fn has_headed_rival(&self, name: &Found) -> bool {
        let mut headed = self.names.iter().filter(|it| self.headed.sellers.contains(&it.span)).peekable();
        headed.peek().is_some() && headed.all(|it| !are_alike(&it.key, &name.key))
    }

    /// In the letterhead, a bank sends an invoice of its own.
    pub fn is_bank(&self, name: &Found) -> bool {
        let is_listed = Chain::of_seller(&name.text).is_some_and(Chain::is_bank);
        self.sheet.phrase(&name.text).has(Term::Bank) || is_listed && name.span.row >= self.head_rows
    }

    /// What follows a name in its cell.
    pub fn rest_of(&self, name: &Found, cell: &Cell) -> &str {
        self.sheet.rows[name.span.row].text.get(name.span.range.end..cell.span.range.end).unwrap_or_default()
    }

    /// A number alone may be anything.
    pub fn leads_into_address(&self, name: &Found, cell: &Cell) -> bool {
        let rest = self.rest_of(name, cell);
        POSTAL.is_match(rest) && rest.contains(char::is_alphabetic)
    }

    /// A slip to send with a payment has the customer's bare address at the foot of the page.
    fn is_imprint(&self, name: &Found) -> bool {
        let mut rows = self.sheet.rows.iter().skip(name.span.row.saturating_sub(1)).take(FOOTER_ROWS);
        let has_details = rows.any(|row| row.phrase.has_any(&[Term::Contact, Term::Registration, Term::Bank]));
        let is_one_line = self.sheet.cell_of(&name.span).is_some_and(|cell| self.leads_into_address(name, cell));
        self.in_footer(name.span.row) && (has_details || is_one_line) && !self.is_account_holder(name)
    }

    /// Or it has the customer before a number that is no part of an address.
    fn is_account_holder(&self, name: &Found) -> bool {
        let Some(cell) = self.sheet.cell_of(&name.span) else { return false };
        let rest = self.rest_of(name, cell);
        let is_own = cell.phrase.has_any(&[Term::Street, Term::Contact, Term::Registration]) || POSTAL.is_match(rest);
        rest.matches(char::is_numeric).count() >= ACCOUNT_DIGITS && !is_own
    }

    /// It opens the first page and the second.
    fn is_running_head(&self, name: &Found) -> bool {
        let rows = &self.sheet.rows;
        let next_page = rows.get(rows.partition_point(|row| row.region.page <= rows[0].region.page));
        let opens = |row: &TextRow| row.cells.first().is_some_and(|cell| self.sheet.text(&cell.span) == name.text);
        name.is_name && name.span.row == 0 && opens(&rows[0]) && next_page.is_some_and(opens)
    }

    /// A slogan has no address. An addressee gives no way to get in touch, and stands in no footer.
    pub fn vouches_for(&self, name: &Found) -> bool {
        let has_other_buyer = self.headed.buyer.is_some() && !self.is_ever_addressed(name);
        let is_sender = |it: &Found| {
            let block = self.block(it);
            let has_address = block.iter().skip(1).any(|cell| self.is_address(cell));
            let has_contact = block.iter().any(|cell| cell.phrase.has(Term::Contact));
            let is_party = !self.is_bank(it) && (it.is_company || has_address && !it.text.contains(char::is_numeric));
            let is_in_footer = it.span.row >= LETTERHEAD_ROWS && self.is_imprint(it);
            self.headed.sellers.contains(&it.span)
                || self.is_running_head(it)
                || is_party && (has_other_buyer || has_contact || is_in_footer)
        };
        self.domains.iter().any(|domain| are_alike(domain, &name.key))
            || self.names.iter().filter(|it| are_same(&it.key, &name.key)).any(is_sender)
    }
}
