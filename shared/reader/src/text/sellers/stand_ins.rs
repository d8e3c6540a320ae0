//! What passes for a name where the seller's own is illegible.

use std::sync::LazyLock;

use regex::Regex;

use super::candidates::{CLEAR, Found, MIN_NAME_BYTES, Page, are_alike};
use crate::text::naming::{POSTAL, is_prose, is_sentence, is_slogan};
use crate::text::sheet::{Cell, overlap};
use crate::text::shops::Chain;
use crate::text::words::Term;
use crate::text::{figures, pattern, towns};

/// With its state and its postcode.
const TOWN_WORDS: usize = 4;
/// A second row of the name, the street and the town.
const ADDRESS_CELLS: usize = 3;
/// Of a name's clearest word, and of its first.
const SCRAWLED: u8 = 75;
const GARBLED: u8 = 45;

static HOUSE_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{L} [0-9]{1,3} ?[a-zA-Z]?$|^[0-9]{1,5} \p{L}{3}"));
static IN_STATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\p{L}+(?: \p{L}+)?,? [A-Z]{2},? (?:[0-9]{5}|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9])$"));
static QUANTITY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]{1,3} ?[xX×@] ?[0-9]"));
static TORN_WORD: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[B-HJ-Z] [a-z]{3}"));
/// The recogniser may join it to its town.
static OPENS_WITH_POSTCODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9]{4,6}\p{L}"));

impl Page<'_> {
    /// A slogan, the seller's bank, or a firm in a sentence such as "pay online with". The page's domain clears it.
    pub fn is_stand_in(&self, name: &Found) -> bool {
        let phrase = self.sheet.phrase(&name.text);
        let has_capitals = self.first_address.is_none_or(|row| self.sheet.rows[row].text.contains(char::is_uppercase));
        let reads_so = has_capitals && (is_slogan(&name.text) || is_sentence(&name.text) && !phrase.has(Term::Trade));
        let is_slogan = reads_so && !name.is_company && Chain::of_seller(&name.text).is_none();
        let is_in_sentence = name.text.split(' ').any(|word| word.starts_with(char::is_lowercase) && is_prose(word));
        let is_stub = name.key.len() < MIN_NAME_BYTES
            && Chain::named(&name.key).is_none()
            && !self.sheet.rows[name.span.row].exact;
        let is_mid_sentence = name.opens_in_lower_case() && name.text.contains(", ");
        let is_office = self.is_bank(name) || phrase.has(Term::Registration) && !name.is_company;
        let is_torn = TORN_WORD.is_match(&name.text) && !self.sheet.rows[name.span.row].exact;
        let is_greeting = phrase.has(Term::Greeting) && phrase.is_plain();
        let is_remark = name.text.starts_with('(') || is_greeting || is_stub || is_torn || is_mid_sentence;
        let is_terminals_bank =
            phrase.has(Term::Bank) && !phrase.has(Term::Trade) && !self.sheet.rows[name.span.row].exact;
        let handles_payment = name.is_company && phrase.has(Term::Paid) || is_terminals_bank;
        let is_third_party = phrase.has(Term::ThirdParty) || handles_payment && !self.sheet.is_letter;
        let is_small_print = is_in_sentence || is_office || handles_payment && is_sentence(&name.text);
        let is_addressed =
            phrase.position(&[Term::Attention]) == Some(0) && !name.is_company || self.is_addressed(name);
        (is_slogan
            || is_addressed
            || is_remark
            || self.is_in_address(name)
            || self.is_scrawl(name)
            || self.is_item(name)
            || self.is_said_of_another(name)
            || is_third_party
            || name.span.row >= self.head_rows && is_small_print)
            && !self.domains.iter().any(|domain| are_alike(domain, &name.key))
            || self.has_headed_rival(name)
    }

    /// A street whose kind we do not know has its number, and the postcode under it. A town has that
    /// beside it, or is in the table.
    fn is_in_address(&self, name: &Found) -> bool {
        let (sheet, row) = (self.sheet, &self.sheet.rows[name.span.row]);
        let Some(cell) = sheet.cell_of(&name.span).filter(|_| !name.is_company) else { return false };
        // A letter's sender may have name, street and town on one line.
        let is_before_street =
            self.leads_into_address(name, cell) && sheet.phrase(self.rest_of(name, cell)).has(Term::Street);
        match name.is_name {
            true if sheet.is_letter && is_before_street => return false,
            false if sheet.is_letter && self.is_address(cell) => return true,
            _ => {}
        }
        let is_town = |cell: &Cell| {
            (POSTAL.is_match(sheet.text(&cell.span)) || OPENS_WITH_POSTCODE.is_match(sheet.text(&cell.span)))
                && !cell.phrase.has_any(&[Term::Street, Term::Contact])
                && sheet.text(&cell.span).split(' ').count() <= TOWN_WORDS
        };
        let is_numbered = HOUSE_NUMBER.is_match(sheet.text(&cell.span));
        let is_under_street = sheet
            .cell_above(name.span.row, cell.region, 1)
            .is_some_and(|above| HOUSE_NUMBER.is_match(sheet.text(&above.span)) || self.is_address(above));
        let is_bare_town = name.text.split(',').any(towns::is_town) && Chain::named(&name.key).is_none();
        let below = || std::iter::successors(sheet.cell_below(cell), |cell| sheet.cell_below(cell)).take(ADDRESS_CELLS);
        let street = below().position(|cell| self.is_address(cell) && !is_town(cell));
        // Many a shop is called after a place. No address opens with its town, and has one again.
        if street.is_some_and(|street| below().skip(street + 1).any(is_town))
            && self.names[0].span == name.span
            && !name.is_branch
        {
            return false;
        }
        let opens_street = row.text.contains(char::is_numeric) && cell.phrase.has(Term::Street);
        let is_street = (opens_street || is_numbered)
            && (sheet.cell_below(cell).is_some_and(is_town)
                || opens_street
                    && sheet.rows.get(name.span.row + 1).is_some_and(|next| next.cells.iter().any(is_town)));
        let rest = &row.text[name.span.range.end..];
        let is_before_postcode = is_under_street && POSTAL.is_match(rest) && rest.split(' ').count() <= TOWN_WORDS;
        let is_in_state = IN_STATE.is_match(sheet.text(&cell.span)) && cell.span.range.start == name.span.range.start;
        is_bare_town || is_in_state || (is_street || is_before_postcode) && Chain::opening(&name.text).is_none()
    }

    /// A sole trader's name is followed by the trade, behind a dash or a dot, or by a guild with the member's number.
    fn is_said_of_another(&self, name: &Found) -> bool {
        let (row, first) = (&self.sheet.rows[name.span.row], &self.names[0]);
        let between = row.text.get(first.span.range.end..name.span.range.start).unwrap_or_default().trim();
        let is_trade = first.span.row == name.span.row && ["-", "–", "·", "•", "|"].contains(&between);
        let is_guild = self.sheet.is_letter && name.is_branch && !are_alike(&first.key, &name.key);
        (is_trade || is_guild) && first.is_name && !name.is_company && Chain::opening(&name.text).is_none()
    }

    /// With its price in the next row, or in its own where the list starts at the top.
    fn is_item(&self, name: &Found) -> bool {
        let row = name.span.row;
        let is_in_body = self.first_address.is_some_and(|address| address + 1 < row);
        let is_priced = figures::in_row(self.figures, row).iter().any(|figure| figure.value.scale() >= 2);
        let is_multiplied = self.sheet.rows.get(row + 1).is_some_and(|next| QUANTITY.is_match(&next.text));
        let is_listed = is_priced || is_multiplied || is_in_body && !self.sheet.is_letter;
        !name.is_company && is_listed && self.has_figure(row + 1)
    }

    /// A note by hand or what is left of a logo: hardly legible, and nowhere else on the page.
    fn is_scrawl(&self, name: &Found) -> bool {
        let is_other_print = |it: &Found| it.span != name.span && it.text != name.text && are_alike(&it.key, &name.key);
        let words = self.sheet.rows[name.span.row].words.iter().filter(|(word, ..)| overlap(word, &name.span.range));
        let mut confidences = words.map(|(.., confidence)| *confidence);
        let is_faint =
            confidences.clone().max() < Some(SCRAWLED) || confidences.next() < Some(GARBLED) && !name.is_company;
        let is_in_small_letters = name.text.contains(' ') && name.text.chars().all(|c| c == ' ' || c.is_lowercase());
        let is_jotted = is_in_small_letters && self.sheet.confidence(&name.span) < CLEAR;
        (is_faint && Chain::opening(&name.text).is_none() || is_jotted && Chain::of_seller(&name.text).is_none())
            && !self.names.iter().any(is_other_print)
    }
}
