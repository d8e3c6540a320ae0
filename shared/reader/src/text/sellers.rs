//! Which of a page's names is the seller's, where no label says so.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{block_under, holds};
use super::figures::{self, Figure};
use super::naming::{POSTAL, has_legal_form, is_address, name_of};
use super::pattern;
use super::sheet::{Cell, Sheet, Span, TextRow};
use super::words::{self, Phrase, Term};
use countersign_core::names::{self, fold};

pub const LETTERHEAD_ROWS: usize = 12;
const FOOTER_ROWS: usize = 6;
pub const MAX_NAMES: usize = 40;
const MAX_NAME_WORDS: usize = 5;
const MIN_SHARED_OPENING: usize = 5;
/// In percent. Notes by hand are read with less certainty than print or a logo.
const LEGIBLE: u8 = 66;
/// The name, a person, a department, the street and the town.
const ADDRESS_CELLS: usize = 6;

static DOMAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:(?:www\.|@|://)(?:www\.)?([a-z0-9-]{3,})\.[a-z]|([a-z0-9-]{3,})\.(?:com|co|net|de|fr|nl|es|it|ch|at)\b)",
    )
});

/// The likeliest first.
pub fn by_merit(sheet: &Sheet, figures: &[Figure], buyer_cells: &[Span], has_buyer: bool) -> Vec<Span> {
    let domains = sheet.rows.iter().flat_map(|row| {
        DOMAIN.captures_iter(&row.text).filter_map(|found| Some(fold(found.get(1).or(found.get(2))?.as_str())))
    });
    let domains: Vec<String> = domains.take(MAX_NAMES).collect();
    let has_figure = |row: usize| !figures::in_row(figures, row).is_empty();
    let cells = sheet.cells().filter(|cell| !holds(buyer_cells, &cell.span));
    let in_footer = |cell: &Cell| cell.span.row + FOOTER_ROWS >= sheet.rows.len() && cell.phrase.has(Term::LegalForm);
    let cells = cells.filter(|cell| {
        !has_figure(cell.span.row) || cell.span.row < 2 || is_registered(&cell.phrase) || in_footer(cell)
    });
    let found = cells.filter_map(|cell| name_of(sheet, &cell.span)).filter(|name| {
        let key = names::vendor_key(sheet.text(name));
        name.row < LETTERHEAD_ROWS || has_legal_form(sheet, sheet.text(name)) || domains.contains(&key)
    });
    let found: Vec<Span> = found.take(MAX_NAMES).collect();
    let mut page = Page {
        sheet,
        domains,
        head_rows: head_rows(sheet, figures),
        tallest: found.iter().map(|name| sheet.region(name).height()).max().unwrap_or_default(),
        first_address: sheet.rows.iter().position(|row| is_address(sheet, &row.text, &row.phrase)),
        folded: sheet.rows.iter().map(|row| (row, fold(&row.text))).collect(),
        has_window: false,
        letterhead: Vec::new(),
    };
    if sheet.is_letter && !has_buyer {
        page.find_window(&found);
    }
    let mut ranked: Vec<(usize, Span)> = found.into_iter().enumerate().collect();
    ranked.sort_by_cached_key(|(place, name)| -page.merit(*place, name));
    ranked.into_iter().map(|(_, name)| name).collect()
}

/// On a till receipt the letterhead ends where the prices begin.
fn head_rows(sheet: &Sheet, figures: &[Figure]) -> usize {
    let is_price =
        |figure: &&Figure| figure.value.scale() >= 2 && figure.row() > 2 && sheet.rows[figure.row()].cells.len() > 1;
    let first = figures.iter().find(is_price).filter(|_| !sheet.is_letter);
    first.map_or(LETTERHEAD_ROWS, |first| first.row().min(LETTERHEAD_ROWS))
}

struct Page<'a> {
    sheet: &'a Sheet,
    domains: Vec<String>,
    head_rows: usize,
    tallest: i32,
    first_address: Option<usize>,
    folded: Vec<(&'a TextRow, String)>,
    /// A letter with no heading over its buyer, on which some name is plainly the sender's.
    has_window: bool,
    /// The names in the upper of two addresses, where nothing else tells the sender.
    letterhead: Vec<Span>,
}

impl Page<'_> {
    fn find_window(&mut self, names: &[Span]) {
        let Some(first) = names.first() else { return };
        let is_company = |name: &&Span| has_legal_form(self.sheet, self.sheet.text(name));
        let is_credited = names.iter().filter(is_company).any(|name| self.has_credentials(name));
        let heads_page = self.has_credentials(first) || !self.repeats(first).is_empty() && !self.is_in_window(first);
        let end = self.first_address.filter(|row| (first.row..first.row + ADDRESS_CELLS).contains(row) && !is_credited);
        let is_addressee = |name: &Span| {
            end.is_some_and(|end| name.row > end)
                && !names::resemble(self.sheet.text(name), self.sheet.text(first))
                && self.is_in_window(name)
        };
        let has_addressee = names.iter().filter(is_company).any(is_addressee);
        self.has_window = is_credited || heads_page || has_addressee;
        if has_addressee {
            self.letterhead = names.iter().filter(|name| Some(name.row) <= end).cloned().collect();
        }
    }

    fn merit(&self, place: usize, name: &Span) -> i32 {
        let sheet = self.sheet;
        let (text, key) = (sheet.text(name), names::vendor_key(sheet.text(name)));
        let (phrase, next) = (sheet.phrase(text), sheet.rows.get(name.row + 1));
        let (in_head, is_print) = (name.row < self.head_rows, sheet.confidence(name) >= LEGIBLE);
        let is_tall = sheet.region(name).height() * 10 >= self.tallest * 9;
        let on_web = self.domains.iter().any(|domain| {
            key.len() > 2 && (key.contains(domain) || domain.contains(&key) || opens_alike(domain, &key))
        });
        let (in_address, repeated): (Vec<&TextRow>, Vec<_>) = self
            .repeats(name)
            .into_iter()
            .partition(|row| is_address(sheet, &row.text, &row.phrase) && !row.phrase.has(Term::LegalForm));
        let beside = sheet.rows[name.row].cells.iter().find(|cell| cell.span.range.start > name.range.end);
        let goes_on = beside
            .or(next.and_then(|next| next.cells.first()))
            .is_some_and(|cell| is_end_of_name(sheet, sheet.text(&cell.span)));
        let is_company = has_legal_form(sheet, text) && !is_end_of_name(sheet, text) || goes_on && in_head;
        let merits = [
            (is_company, if in_head { 12 } else { 5 }),
            (phrase.has(Term::Trade), 3),
            (next.is_some_and(|row| follows_a_name(sheet, row)), 2),
            (on_web, 4),
            (self.domains.contains(&key), 2),
            (!repeated.is_empty(), 3),
            (in_address.is_empty(), 2),
            (in_head, 3),
            (in_head && self.first_address.is_none_or(|address| name.row <= address), 3),
            (place == 0 && (is_print || is_tall && on_web), 3),
            (place == 1 && is_print, 1),
            (is_tall && is_print, 2),
            (is_print, 3),
            (text.contains(' '), 2),
            (next.is_some_and(|next| next.text.starts_with('(')), 2),
            (key.len() > 3, 3),
            (text.contains(char::is_uppercase) || text.contains(words::is_unspaced), 3),
            (!is_company && is_sentence(text), -6),
            (text.split(' ').count() > MAX_NAME_WORDS && !is_company, -3),
            (!in_head && phrase.has(Term::Bank), -6),
            (sheet.is_letter && is_company && self.has_credentials(name), 6),
            (self.has_window && !on_web && !self.letterhead.contains(name) && self.is_in_window(name), -20),
        ];
        merits.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum()
    }

    /// The other rows that hold the name.
    fn repeats(&self, name: &Span) -> Vec<&TextRow> {
        let key = names::vendor_key(self.sheet.text(name));
        let holds =
            |(at, (_, text)): &(usize, &(&TextRow, String))| key.len() > 3 && *at != name.row && text.contains(&key);
        self.folded.iter().enumerate().filter(holds).map(|(_, (row, _))| *row).collect()
    }

    /// Only the sender gives a registration or a way to get in touch, or has name and address on one line.
    fn has_credentials(&self, name: &Span) -> bool {
        let Some(cell) = self.sheet.cell_of(name) else { return false };
        let rest = &self.sheet.rows[name.row].text[name.range.end..cell.span.range.end];
        let in_footer = name.row + FOOTER_ROWS.min(name.row) >= self.sheet.rows.len();
        let block = block_under(self.sheet, cell);
        POSTAL.is_match(rest)
            || in_footer && !cell.phrase.has(Term::Bank)
            || block
                .iter()
                .take(ADDRESS_CELLS)
                .any(|cell| cell.phrase.has(Term::Contact) || is_registered(&cell.phrase))
    }

    /// In an address of its own near the top, and nowhere the name of the sender.
    fn is_in_window(&self, name: &Span) -> bool {
        let key = names::vendor_key(self.sheet.text(name));
        let Some(cell) = self.sheet.cell_of(name).filter(|_| !self.has_credentials(name)) else { return false };
        let is_postal = |cell: &&Cell| POSTAL.is_match(self.sheet.text(&cell.span));
        let mut footer = self.folded.iter().skip(LETTERHEAD_ROWS).rev().take(FOOTER_ROWS);
        block_under(self.sheet, cell).iter().take(ADDRESS_CELLS).any(is_postal)
            && !footer.any(|(_, row)| row.contains(&key))
    }
}

fn is_registered(phrase: &Phrase) -> bool {
    phrase.has(Term::Registration) && !phrase.has(Term::Buyer)
}

/// "Sdn Bhd" or "Supermarkets plc": the second row of a name.
fn is_end_of_name(sheet: &Sheet, text: &str) -> bool {
    let text = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let own = text.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(text, |(_, rest)| rest);
    let phrase = sheet.phrase(own.split('(').next().unwrap_or_default());
    phrase.has(Term::LegalForm)
        && phrase.has_only(&[Term::LegalForm, Term::OpeningForm, Term::Trade])
        && phrase.unknown_letters <= 1
}

/// A slogan has words in lower case, or a full stop.
fn is_sentence(text: &str) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    let is_lower = |word: &&str| word.chars().count() > 3 && word.starts_with(char::is_lowercase);
    words.len() > 2
        && (words.iter().any(is_lower) || text.ends_with('.') && words.last().is_some_and(|last| last.len() > 4))
}

fn opens_alike(one: &str, other: &str) -> bool {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count() >= MIN_SHARED_OPENING
}

fn follows_a_name(sheet: &Sheet, row: &TextRow) -> bool {
    is_address(sheet, &row.text, &row.phrase) || row.phrase.has(Term::Registration) || row.text.starts_with('(')
}
