//! What shows that a name is the sender's, and not the addressee's.

use super::candidates::{FOOTER_ROWS, Found, LETTERHEAD_ROWS, Page, are_alike, are_same, is_registered};
use crate::text::blocks::block_under;
use crate::text::naming::POSTAL;
use crate::text::sheet::{Cell, TextRow};
use crate::text::shops::Chain;
use crate::text::words::Term;

const ACCOUNT_DIGITS: usize = 6;
/// The name, a person, a department, the street and the town.
const ADDRESS_CELLS: usize = 6;

impl Page<'_> {
    pub fn block(&self, name: &Found) -> Vec<&Cell> {
        let cells = self.sheet.cell_of(&name.span).map(|cell| block_under(self.sheet, cell));
        cells.into_iter().flatten().take(ADDRESS_CELLS).collect()
    }

    /// Under the name that heads it.
    pub fn holds_address(&self, block: &[&Cell]) -> bool {
        block.iter().skip(1).any(|cell| self.is_address(cell))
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

    pub fn is_on_one_line(&self, name: &Found) -> bool {
        self.sheet.cell_of(&name.span).is_some_and(|cell| self.leads_into_address(name, cell))
    }

    /// A slip to send with a payment has the customer's bare address at the foot of the page.
    fn is_imprint(&self, name: &Found) -> bool {
        let mut rows = self.sheet.rows.iter().skip(name.span.row.saturating_sub(1)).take(FOOTER_ROWS);
        let has_details = rows.any(|row| row.phrase.has_any(&[Term::Contact, Term::Registration, Term::Bank]));
        self.in_footer(name.span.row) && (has_details || self.is_on_one_line(name)) && !self.is_account_holder(name)
    }

    /// Or it has the customer before a number that is no part of an address.
    fn is_account_holder(&self, name: &Found) -> bool {
        let Some(cell) = self.sheet.cell_of(&name.span) else { return false };
        let rest = self.rest_of(name, cell);
        let is_own = cell.phrase.has_any(&[Term::Street, Term::Contact, Term::Registration]) || POSTAL.is_match(rest);
        rest.matches(char::is_numeric).count() >= ACCOUNT_DIGITS && !is_own
    }

    /// The small print gives this address again, with the company's registration.
    fn is_registered_office(&self, block: &[&Cell]) -> bool {
        let lines = || block.iter().skip(1).take(2).map(|cell| self.sheet.text(&cell.span));
        let mut foot = self.sheet.rows.iter().rev().take(FOOTER_ROWS).flat_map(|row| &row.cells);
        lines().count() == 2
            && foot.any(|cell| {
                is_registered(&cell.phrase) && lines().all(|line| self.sheet.text(&cell.span).contains(line))
            })
    }

    /// It opens the first page and the second.
    fn is_running_head(&self, name: &Found) -> bool {
        let rows = &self.sheet.rows;
        let next_page = rows.get(self.sheet.page_of(0).end);
        let opens = |row: &TextRow| row.cells.first().is_some_and(|cell| self.sheet.text(&cell.span) == name.text);
        name.is_name && name.span.row == 0 && opens(&rows[0]) && next_page.is_some_and(opens)
    }

    /// A slogan has no address. An addressee gives no way to get in touch, and stands in no footer.
    pub fn vouches_for(&self, name: &Found) -> bool {
        let has_other_buyer = self.headed.buyer.is_some() && !self.is_ever_addressed(name);
        let is_sender = |it: &Found| {
            let block = self.block(it);
            let has_address = self.holds_address(&block);
            let has_contact = block.iter().any(|cell| cell.phrase.has(Term::Contact));
            let is_party = !self.is_bank(it) && (it.is_company || has_address && !it.text.contains(char::is_numeric));
            let is_in_footer = it.span.row >= LETTERHEAD_ROWS && self.is_imprint(it);
            self.headed.sellers.contains(&it.span)
                || self.is_running_head(it)
                || is_party && (has_other_buyer || has_contact || is_in_footer || self.is_registered_office(&block))
        };
        self.domains.iter().any(|domain| are_alike(domain, &name.key))
            || self.names.iter().filter(|it| are_same(&it.key, &name.key)).any(is_sender)
    }
}
