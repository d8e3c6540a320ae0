//! Who issued a document, and to whom.

use std::sync::LazyLock;

use regex::Regex;

use super::figures::Figure;
use super::pattern;
use super::sheet::{Cell, Sheet, Span, TextRow};
use super::words::{self, Phrase, Term};
use crate::names::{self, fold};

const MAX_BLOCK_ROWS: usize = 8;
const LETTERHEAD_ROWS: usize = 12;
const MAX_NAME_CHARS: usize = 70;
const MIN_SHARED_OPENING: usize = 5;
const MAX_NAMES: usize = 40;

static POSTAL: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[ ,-])[0-9]{4,6}(?:$|[ ,.-])|[A-Z][0-9][0-9A-Z]? ?[0-9][A-Z][0-9A-Z]|〒"));
/// Languages that join the word for a street to its name.
static STREET_AND_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:str\.?|straße|strasse|gasse|weg|platz|allee|straat|laan|plein|gatan|vägen|gata|gade|vej|veien|katu) ?[0-9]",
    )
});
static DOMAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:(?:www\.|@|://)(?:www\.)?([a-z0-9-]{3,})\.[a-z]|([a-z0-9-]{3,})\.(?:com|co|net|de|fr|nl|es|it|ch|at)\b)",
    )
});
/// What follows a name on its row: an address, a registration number, a branch.
static AFTER_NAME: LazyLock<Regex> =
    LazyLock::new(|| pattern(r" ?[(（][^)]*[0-9]{3}| ?[·•|●] | [-–] |, ?[^,]*[0-9]| ?#[0-9]| [A-Z]{0,2}[0-9]{5}"));
static BEFORE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:.*(?:welcome to|shopping (?:at|with)|dining (?:at|with)|choosing|visiting|willkommen bei|bienvenue chez|own(?:ed)? by:?|operated by:?|sold by|dimiliki oleh) )?[*=~ :-]*",
    )
});

#[derive(Clone, Debug, Default)]
pub struct Parties {
    /// What may be the seller's name, the likeliest first.
    pub sellers: Vec<Span>,
    pub buyer: Option<Span>,
    /// The cells of the buyer's name and addresses.
    pub buyer_cells: Vec<Span>,
}

impl Parties {
    pub fn find(sheet: &Sheet, figures: &[Figure], is_letter: bool) -> Self {
        let mut parties = Self::default();
        for (heading, block) in blocks(sheet, &[Term::Buyer, Term::ShipTo]).filter(|_| is_letter) {
            let name = name_in(sheet, heading, &block).filter(|_| !heading.phrase.has(Term::ShipTo));
            parties.buyer = parties.buyer.or(name);
            parties.buyer_cells.extend(block.iter().map(|cell| cell.span.clone()));
        }
        let labelled = blocks(sheet, &[Term::Seller]).filter(|_| is_letter);
        parties.sellers = labelled.filter_map(|(heading, block)| name_in(sheet, heading, &block)).collect();
        parties.sellers.extend(parties.names_by_merit(sheet, figures));
        if is_letter && parties.buyer.is_none() {
            parties.take_addressee(sheet, figures);
        }
        let buyer = parties.buyer.as_ref().map(|buyer| sheet.text(buyer)).unwrap_or_default();
        parties.sellers.retain(|seller| !names::same_vendor(sheet.text(seller), buyer));
        parties
    }

    pub fn is_buyers(&self, span: &Span) -> bool {
        self.buyer_cells.iter().any(|cell| cell.row == span.row && cell.range.contains(&span.range.start))
    }

    fn names_by_merit(&self, sheet: &Sheet, figures: &[Figure]) -> Vec<Span> {
        let domains = sheet.rows.iter().flat_map(|row| {
            DOMAIN.captures_iter(&row.text).filter_map(|found| Some(fold(found.get(1).or(found.get(2))?.as_str())))
        });
        let domains: Vec<String> = domains.take(MAX_NAMES).collect();
        let has_figure = |row: usize| figures.binary_search_by_key(&row, Figure::row).is_ok();
        let cells = sheet.cells().filter(|cell| !self.is_buyers(&cell.span));
        let cells = cells.filter(|cell| !has_figure(cell.span.row) || cell.span.row < 2);
        let found = cells.filter_map(|cell| name_of(sheet, &cell.span)).filter(|name| {
            let key = names::vendor_key(sheet.text(name));
            name.row < LETTERHEAD_ROWS || has_legal_form(sheet.text(name)) || domains.contains(&key)
        });
        let found: Vec<Span> = found.take(MAX_NAMES).collect();
        let tallest = found.iter().map(|name| sheet.region(name).height()).max().unwrap_or_default().max(1);
        let first_address = sheet.rows.iter().position(|row| is_address(&row.text, &row.phrase));
        let folded: Vec<(&TextRow, String)> = sheet.rows.iter().map(|row| (row, fold(&row.text))).collect();
        let merit = |place: usize, name: &Span| {
            let (text, key) = (sheet.text(name), names::vendor_key(sheet.text(name)));
            let in_head = name.row < LETTERHEAD_ROWS;
            let on_web = domains.iter().any(|domain| {
                key.len() > 2 && (key.contains(domain) || domain.contains(&key) || opens_alike(domain, &key))
            });
            let repeats = |row: &(&TextRow, String)| {
                key.len() > 3 && row.1.contains(&key) && row.0.region != sheet.rows[name.row].region
            };
            let (in_address, repeated): (Vec<_>, Vec<_>) = folded
                .iter()
                .filter(|row| repeats(row))
                .partition(|(row, _)| is_address(&row.text, &row.phrase) && !row.phrase.has(Term::LegalForm));
            let merits = [
                (has_legal_form(text), if in_head { 12 } else { 5 }),
                (Phrase::of(text).has(Term::Trade), 2),
                (sheet.rows.get(name.row + 1).is_some_and(follows_a_name), 2),
                (on_web, 4),
                (domains.contains(&key), 2),
                (!repeated.is_empty(), 3),
                (in_address.is_empty(), 2),
                (in_head, 3),
                (in_head && first_address.is_none_or(|address| name.row <= address), 3),
                (place == 0, 3),
                (place == 1, 1),
                (sheet.region(name).height() * 10 >= tallest * 9, 2),
                (sheet.confidence(name) >= 70, 3),
                (text.contains(' '), 2),
                (sheet.rows.get(name.row + 1).is_some_and(|next| next.text.starts_with('(')), 2),
                (key.len() > 3, 3),
                (text.contains(char::is_uppercase) || text.contains(words::is_unspaced), 3),
            ];
            merits.iter().filter(|(holds, _)| *holds).map(|(_, weight)| weight).sum::<u32>()
        };
        let mut ranked: Vec<(usize, &Span)> = found.iter().enumerate().collect();
        ranked.sort_by_cached_key(|(place, name)| std::cmp::Reverse(merit(*place, name)));
        ranked.into_iter().map(|(_, name)| name.clone()).collect()
    }

    /// A letter's address window has no heading: it is another company's name over an address.
    fn take_addressee(&mut self, sheet: &Sheet, figures: &[Figure]) {
        let Some(seller) = self.sellers.first().map(|seller| sheet.text(seller)) else { return };
        let body = figures.iter().map(Figure::row).find(|row| *row > LETTERHEAD_ROWS).unwrap_or(usize::MAX);
        let others = self.sellers.iter().filter(|name| name.row < body && !names::resemble(sheet.text(name), seller));
        let addressee = others.filter(|name| has_legal_form(sheet.text(name))).find_map(|name| {
            let block = block_under(sheet, sheet.cell_of(name)?);
            let postal = block.iter().skip(1).take(4).position(|cell| POSTAL.is_match(sheet.text(&cell.span)))?;
            Some((name.clone(), block.iter().take(postal + 3).map(|cell| cell.span.clone()).collect::<Vec<_>>()))
        });
        if let Some((name, cells)) = addressee {
            self.buyer = Some(name);
            self.buyer_cells.extend(cells);
        }
    }
}

/// Each heading that has one of `terms`, with its cells from the heading on.
fn blocks<'a>(sheet: &'a Sheet, terms: &'a [Term]) -> impl Iterator<Item = (&'a Cell, Vec<&'a Cell>)> {
    let is_heading = move |cell: &&Cell| {
        let text = sheet.text(&cell.span);
        let label = text.split(':').next().unwrap_or_default();
        let phrase = Phrase::of(label);
        let only_party = phrase.has_only(&[terms, &[Term::Name, Term::Street, Term::Description]].concat());
        phrase.has_any(terms) && phrase.is_plain() && only_party && !label.contains(char::is_numeric)
    };
    let headings = sheet.cells().filter(move |cell| cell.phrase.has_any(terms)).filter(is_heading);
    headings.take(MAX_NAMES).map(|heading| (heading, block_under(sheet, heading)))
}

/// The cells in line under `first`, up to a gap, with the values beside those that are captions.
fn block_under<'a>(sheet: &'a Sheet, first: &'a Cell) -> Vec<&'a Cell> {
    let height = first.region.height().max(1);
    let (mut block, mut bottom) = (Vec::new(), first.region.bottom);
    let mut edges = vec![first.region.left];
    for row in sheet.rows[first.span.row..].iter().take(MAX_BLOCK_ROWS * 2) {
        let in_line = |cell: &Cell| edges.iter().any(|edge| (cell.region.left - edge).abs() <= height * 2);
        let Some(at) = row.cells.iter().position(in_line) else { continue };
        let (cell, gap) = (&row.cells[at], row.cells[at].region.top - bottom);
        let other_part = [Term::Buyer, Term::ShipTo, Term::Seller, Term::Description, Term::Invoice, Term::Count];
        let ends =
            cell.phrase.has_any(&other_part) && cell.phrase.is_plain() || row.numerals.iter().any(|n| n.decimals == 2);
        let is_far = gap > if block.len() == 1 { height * 3 } else { height * 3 / 2 };
        if !block.is_empty() && (ends || is_far || cell.region.page != first.region.page) {
            break;
        }
        block.push(cell);
        let is_alone =
            || sheet.cell_below(cell).is_none_or(|below| (below.region.left - cell.region.left).abs() > height * 2);
        let is_caption =
            sheet.text(&cell.span).ends_with(':') || block.len() == 1 && is_label(&cell.phrase) && is_alone();
        if let Some(value) = row.cells.get(at + 1).filter(|value| is_caption && !is_label(&value.phrase)) {
            edges.push(value.region.left);
            block.push(value);
        }
        bottom = cell.region.bottom;
    }
    block
}

fn is_label(phrase: &Phrase) -> bool {
    phrase.has_terms() && phrase.is_plain() && !phrase.has(Term::LegalForm)
}

fn name_in(sheet: &Sheet, heading: &Cell, block: &[&Cell]) -> Option<Span> {
    let after_colon = |cell: &Cell| {
        let start = cell.span.range.start + sheet.text(&cell.span).find(':')? + 1;
        Some(Span { row: cell.span.row, range: start..cell.span.range.end })
    };
    let called_name = block.iter().position(|cell| cell.phrase.has(Term::Name) && cell.span != heading.span);
    let cells = block[called_name.unwrap_or_default()..].iter();
    let mut spans =
        cells.filter_map(|cell| after_colon(cell).or((cell.span != heading.span).then(|| cell.span.clone())));
    spans.find_map(|span| name_of(sheet, &span))
}

pub fn has_legal_form(name: &str) -> bool {
    let name = name.to_lowercase();
    let whole = Phrase::of(&name);
    let words: Vec<&str> = name.split(' ').collect();
    let ending = Phrase::of(&words[words.len().saturating_sub(3).max(1).min(words.len())..].join(" "));
    let opening =
        Phrase::of(words.first().filter(|word| !word.contains(|c: char| c.is_numeric() || c == ',')).unwrap_or(&""));
    (ending.has(Term::LegalForm) || opening.has(Term::LegalForm))
        && (whole.unknown_letters > 0 || whole.has_any(&[Term::Seller, Term::Trade]))
}

fn opens_alike(one: &str, other: &str) -> bool {
    one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count() >= MIN_SHARED_OPENING
}

fn follows_a_name(row: &TextRow) -> bool {
    is_address(&row.text, &row.phrase) || row.phrase.has(Term::Registration) || row.text.starts_with('(')
}

fn is_address(text: &str, phrase: &Phrase) -> bool {
    let numbered = text.contains(|c: char| c.is_ascii_digit());
    STREET_AND_NUMBER.is_match(text)
        || phrase.has(Term::Street) && (numbered || text.contains(','))
        || POSTAL.is_match(text) && phrase.unknown_letters > 3
}

/// The part of a cell that reads as a name, if any.
fn name_of(sheet: &Sheet, span: &Span) -> Option<Span> {
    let cell = sheet.text(span);
    let start = BEFORE_NAME.find(cell).map_or(0, |before| before.end());
    let end = AFTER_NAME.find_at(cell, start).map_or(cell.len(), |after| after.start());
    let mut commas = cell[start..end].match_indices(", ").map(|(at, _)| start + at);
    let end =
        commas.find(|comma| has_legal_form(&cell[start..*comma]) && !has_legal_form(&cell[*comma..end])).unwrap_or(end);
    let text = cell[start..end].trim_end_matches([' ', '*', '=', '~', '-', ',', '!']);
    let range = span.range.start + start..span.range.start + start + text.len();
    let is_town = cell[end..].starts_with(',') && cell[end..].len() <= ", OH 45402".len() && POSTAL.is_match(cell);
    let is_name = is_wording(text)
        && !sheet.rows[span.row].in_date_or_time(&range)
        && (has_legal_form(text) || !is_town && !is_other_heading(text, span.row));
    is_name.then_some(Span { row: span.row, range })
}

fn is_wording(text: &str) -> bool {
    let (letters, digits) = (text.matches(char::is_alphabetic).count(), text.matches(char::is_numeric).count());
    (2..=MAX_NAME_CHARS).contains(&letters)
        && digits * 2 < letters
        && !text.contains([':', '@'])
        && !text.to_ascii_lowercase().contains("www")
}

/// A label, an address or a greeting.
fn is_other_heading(text: &str, row: usize) -> bool {
    use Term::*;
    let (phrase, opening) = (Phrase::of(text), Phrase::of(text.split(' ').next().unwrap_or_default()));
    phrase.unknown_letters < if phrase.has(Trade) { 1 } else { 2 }
        || phrase.has_any(&[Greeting, Invoice, Receipt, Registration, Date, CreditNote, CardSlip])
        || phrase.has(Total) && row > 0
        || opening.has_any(&[Street, Till, Tax]) && row > 0
        || is_address(text, &phrase)
        || text.contains(',') && text.matches(char::is_numeric).count() > 3
        || text.contains(char::is_numeric) && phrase.has_any(&[Contact, Till, Number])
}
