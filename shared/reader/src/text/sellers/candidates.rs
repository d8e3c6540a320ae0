//! The names on a page that may be the seller's.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::blocks::holds;
use crate::text::figures::{self, Figure, Role};
use crate::text::naming::{has_legal_form, is_address, leads_to_name, name_of, respelt, wording_of};
use crate::text::pattern;
use crate::text::sheet::{Cell, Sheet, Span, TextRow};
use crate::text::shops::Chain;
use crate::text::words::{Phrase, Term};
use countersign_core::names::{self, fold};
use countersign_core::page::Region;

pub const LETTERHEAD_ROWS: usize = 12;
pub const FOOTER_ROWS: usize = 6;
/// In heights of the page's usual print.
const FOOTER_HEIGHTS: i32 = 7;
pub const MAX_NAMES: usize = 40;
/// Of a longer file, only this many rows at each end are searched.
pub const END_ROWS: usize = 150;
const MIN_SHARED_OPENING: usize = 5;
const ALIKE: f64 = 0.75;
/// In percent. Notes by hand are read with less certainty than print or a logo.
pub const LEGIBLE: u8 = 66;
pub const MIN_NAME_BYTES: usize = 3;
pub const CLEAR: u8 = 85;

static DOMAIN: LazyLock<Regex> = LazyLock::new(|| {
    // At these, the mailbox or the page has the name.
    let mail = "gmail|googlemail|hotmail|outlook|live|msn|yahoo|aol|icloud|gmx|web|t-online|orange|wanadoo|libero";
    let hosted =
        format!(r"([a-z0-9._-]{{3,}})@(?:{mail})\.[a-z.]+|(?:www\.)?(?:facebook|instagram)\.com/([a-z0-9._-]{{3,}})");
    let own = r"(?:www\.|@|://)(?:www\.)?([a-z0-9-]{3,})\.[a-z]|([a-z0-9-]{3,})\.(?:com|co|net|de|fr|nl|es|it|ch|at)\b";
    pattern(&format!("(?i-u){hosted}|{own}"))
});

/// In brackets after the name, as Malaysia requires it.
static COMPANY_NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s?\([0-9]{5,9} ?-? ?[A-Z]\)"));

/// Before such a number.
static MISREAD_FORM: LazyLock<Regex> = LazyLock::new(|| pattern(r" (?:.HD|B.D|BH.)$"));
static BRANCH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s?(?:# ?[0-9]{2,6}|[0-9]{3,6}$)"));

/// What the headings over the parties say.
pub struct Headed<'a> {
    pub sellers: &'a [Span],
    pub buyer: Option<&'a Span>,
    pub buyer_cells: &'a [Span],
    /// Whoever is billed or shipped to.
    pub addressees: &'a [Span],
}

#[derive(Clone, Default)]
pub struct Found {
    pub span: Span,
    pub text: String,
    pub key: String,
    /// It is no label, address or greeting.
    pub is_name: bool,
    pub is_company: bool,
    /// It is a further row of the name before it.
    pub continues: bool,
    pub has_credentials: bool,
    /// A branch's number follows it.
    pub is_branch: bool,
    pub is_registered: bool,
    /// The page has it only in an address for mail.
    pub is_domain: bool,
    pub is_stand_in: bool,
    pub is_vouched_for: bool,
}

impl Found {
    pub fn opens_in_lower_case(&self) -> bool {
        self.text.starts_with(char::is_lowercase)
    }
}

pub struct Page<'a> {
    pub sheet: &'a Sheet,
    pub figures: &'a [Figure],
    pub headed: &'a Headed<'a>,
    /// In the order of the page.
    pub names: Vec<Found>,
    pub domains: Vec<String>,
    pub folded: Vec<(usize, String)>,
    pub head_rows: usize,
    pub usual_height: i32,
    pub first_address: Option<usize>,
}

impl<'a> Page<'a> {
    pub fn of(sheet: &'a Sheet, figures: &'a [Figure], headed: &'a Headed) -> Self {
        let ends =
            || sheet.rows.iter().enumerate().filter(|(at, _)| *at < END_ROWS || at + END_ROWS >= sheet.rows.len());
        let cells = || ends().flat_map(|(_, row)| &row.cells).filter(|cell| !holds(headed.buyer_cells, &cell.span));
        let domains = cells().flat_map(|cell| {
            DOMAIN
                .captures_iter(sheet.text(&cell.span))
                .filter_map(|found| Some(fold(found.iter().skip(1).flatten().next()?.as_str())))
        });
        let mut heights: Vec<i32> = sheet.cells().map(|cell| cell.region.height()).collect();
        heights.sort_unstable();
        let mut page = Self {
            sheet,
            figures,
            headed,
            names: Vec::new(),
            domains: domains.filter(|domain| domain != "www").take(MAX_NAMES).collect(),
            folded: ends().map(|(at, row)| (at, fold(&row.text))).collect(),
            head_rows: head_rows(sheet, figures),
            usual_height: heights.get(heights.len() / 2).map_or(1, |height| *height.max(&1)),
            first_address: sheet.rows.iter().position(|row| is_address(sheet, &row.text, &row.phrase)),
        };
        let found = cells()
            .filter_map(|cell| page.name_in(&page.widened(cell)?))
            .filter(|name| !holds(headed.sellers, &name.span));
        let found = headed.sellers.iter().map(|span| page.found(span.clone(), true)).chain(found);
        let is_buyer = |name: &Found| headed.buyer.is_some_and(|it| names::vendor_key(sheet.text(it)) == name.key);
        page.names = found.filter(|name| !is_buyer(name)).take(MAX_NAMES).collect();
        let words: Vec<Found> = page
            .domains
            .iter()
            .filter_map(|domain| page.word_like(domain).or_else(|| page.in_domain(domain)))
            .collect();
        for word in words {
            if page.names.iter().all(|name| !are_alike(&name.key, &word.key)) && !is_buyer(&word) {
                page.names.push(word);
            }
        }
        page.names.sort_by_key(|name| (name.span.row, name.span.range.start));
        page.drop_web_sites();
        page.spell_as_clearest();
        page.join_rows();
        for at in 0..page.names.len() {
            page.names[at].is_stand_in = page.is_stand_in(&page.names[at]);
            page.names[at].is_vouched_for =
                page.vouches_for(&page.names[at]) && !page.has_headed_rival(&page.names[at]);
        }
        page
    }

    /// A till spaces large print so widely that each word is a cell. Those after the first give nothing.
    fn widened(&self, cell: &Cell) -> Option<Cell> {
        let row = &self.sheet.rows[cell.span.row];
        let is_near = |pair: &[Cell]| pair[1].region.left - pair[0].region.right < pair[0].region.height() * 2;
        // An emblem is read as one letter.
        let is_beside_emblem = |cell: &Cell| {
            cell.span.range.len() + 2 == row.text.len() && Chain::named(&fold(self.sheet.text(&cell.span))).is_some()
        };
        let is_one_phrase = row.cells.len() > 1
            && !self.sheet.is_letter
            && !row.exact
            && cell.span.row < self.head_rows
            && !row.text.contains(|c: char| c.is_numeric() || c == ':')
            && !row.cells.iter().any(is_beside_emblem)
            && row.cells.windows(2).all(is_near);
        if !is_one_phrase {
            return Some(cell.clone());
        }
        let span = Span { row: cell.span.row, range: 0..row.text.len() };
        (cell.span.range.start == 0).then(|| Cell { span, region: row.region, phrase: row.phrase.clone() })
    }

    pub fn share_a_centre(&self, one: Region, other: Region) -> bool {
        (one.left + one.right - other.left - other.right).abs() < self.usual_height * 3
    }

    fn found(&self, span: Span, is_name: bool) -> Found {
        let text = self.sheet.text(&span);
        let beside = self.sheet.rows[span.row].cells.iter().find(|cell| cell.span.range.start > span.range.end);
        let next = beside.or_else(|| self.sheet.cell_below(self.sheet.cell_of(&span)?));
        let goes_on =
            span.row < self.head_rows && next.is_some_and(|it| is_end_of_name(self.sheet, self.sheet.text(&it.span)));
        let rest = &self.sheet.rows[span.row].text[span.range.end..];
        let (is_registered, is_branch) = (COMPANY_NUMBER.is_match(rest), BRANCH.is_match(rest));
        // "Co. No." is the label of a number.
        let is_label = self.sheet.phrase(text).has(Term::Number) && self.sheet.phrase(text).is_plain();
        let (is_name, is_registered) = (is_name && !is_label, is_registered && !is_label);
        let is_company = is_name
            && (goes_on || is_registered || has_legal_form(self.sheet, text) && !is_end_of_name(self.sheet, text));
        let text = if self.sheet.rows[span.row].exact { text.to_owned() } else { respelt(&text.replace('\t', " ")) };
        let text = if is_registered { MISREAD_FORM.replace(&text, " BHD").into_owned() } else { text };
        let key = names::vendor_key(&text);
        let found = Found { span, text, key, is_name, is_company, is_branch, is_registered, ..Found::default() };
        Found { has_credentials: self.sheet.is_letter && self.has_credentials(&found), ..found }
    }

    /// Any wording at the top may be the name. Further down, something must point to it.
    fn name_in(&self, cell: &Cell) -> Option<Found> {
        let (sheet, row) = (self.sheet, cell.span.row);
        let is_under_total = || figures::above(self.figures, row).iter().any(|it| it.is(&[Role::Total, Role::Due]));
        let is_item = self.has_figure(row)
            && row >= 2
            && !is_registered(&cell.phrase)
            && !(self.in_footer(row) && (cell.phrase.has(Term::LegalForm) || sheet.is_letter && is_under_total()));
        if is_item {
            return None;
        }
        let name = name_of(sheet, &cell.span).map(|span| self.found(span, true)).filter(|name| {
            let above = sheet.rows[..row].last().filter(|above| leads_to_name(&above.text));
            let greeting = above
                .map(|above| &above.phrase)
                .or(Some(&cell.phrase).filter(|_| name.span.range.start > cell.span.range.start));
            let is_introduced = greeting.is_some_and(|phrase| phrase.has(Term::Greeting));
            let is_repeated = || self.folded.iter().take(LETTERHEAD_ROWS).any(|(_, text)| text.contains(&name.key));
            let is_imprint =
                || row >= self.head_rows && self.rest_of(name, cell).matches([',', '·', '•', '|']).count() > 1;
            let heads_address = || {
                sheet.is_letter && self.leads_into_address(name, cell) && (is_repeated() || is_imprint())
                    || sheet.cell_below(cell).is_some_and(|below| self.is_address(below))
            };
            let is_chain = !sheet.is_letter && Chain::opening(&name.text).is_some_and(Chain::is_distinct);
            let is_pointed_to = name.is_company || is_introduced || is_chain || self.domains.contains(&name.key);
            // Small print names the firms that handle a payment.
            let is_in_sentence = row >= self.head_rows && name.opens_in_lower_case() && name.text.contains(", ");
            !is_in_sentence && (row < LETTERHEAD_ROWS || is_pointed_to || self.in_footer(row) && heads_address())
        });
        let wording = || wording_of(sheet, &cell.span).filter(|_| row < self.head_rows / 2 && !cell.phrase.is_plain());
        name.or_else(|| Some(self.found(wording()?, false)))
    }

    /// Where the name is only in a logo, a sentence may still have the word that the seller's domain is made of.
    fn word_like(&self, domain: &str) -> Option<Found> {
        let mut rows = self.folded.iter().filter(|(_, text)| self.sheet.is_letter && text.contains(domain));
        let span = rows.find_map(|(row, _)| {
            let TextRow { text, words, .. } = &self.sheet.rows[*row];
            let is_it = |word: &str| {
                word.starts_with(char::is_uppercase) && word.chars().all(char::is_alphanumeric) && fold(word) == domain
            };
            let (range, ..) = words.iter().find(|(range, ..)| text.get(range.clone()).is_some_and(is_it))?;
            Some(Span { row: *row, range: range.clone() })
        });
        span.map(|span| self.found(span, true))
    }

    /// A till's logo is often illegible, and its address for mail is not. A web site may be a survey's.
    fn in_domain(&self, domain: &str) -> Option<Found> {
        let mut rows = self.folded.iter().filter(|(row, text)| !self.sheet.rows[*row].exact && text.contains(domain));
        let span = rows.find_map(|(row, _)| {
            let start = self.sheet.rows[*row].text.to_ascii_lowercase().find(&format!("@{domain}."))? + 1;
            Some(Span { row: *row, range: start..start + domain.len() })
        })?;
        let found = self.found(span, true);
        let mut letters = found.text.chars();
        let text = letters.next()?.to_uppercase().chain(letters).collect();
        Some(Found { text, is_domain: true, ..found })
    }

    pub fn is_address(&self, cell: &Cell) -> bool {
        is_address(self.sheet, self.sheet.text(&cell.span), &cell.phrase)
    }

    pub fn has_figure(&self, row: usize) -> bool {
        !figures::in_row(self.figures, row).is_empty()
    }

    /// Of its own page. A letter's columns that are out of line with each other make twice the rows.
    pub fn in_footer(&self, row: usize) -> bool {
        let (rows, last) = (&self.sheet.rows, self.sheet.page_of(row).end - 1);
        let is_low = rows[last].region.top - rows[row].region.top < self.usual_height * FOOTER_HEIGHTS;
        last < row + FOOTER_ROWS || self.sheet.is_letter && is_low
    }

    /// On a short page, the head is within the footer's rows too.
    pub fn is_at_foot(&self, row: usize) -> bool {
        row >= self.head_rows && self.in_footer(row)
    }
}

/// On a till receipt the letterhead ends where the prices begin.
fn head_rows(sheet: &Sheet, figures: &[Figure]) -> usize {
    let is_price =
        |figure: &&Figure| figure.value.scale() >= 2 && figure.row() > 2 && sheet.rows[figure.row()].cells.len() > 1;
    figures.iter().find(is_price).map_or(LETTERHEAD_ROWS, |first| first.row().min(LETTERHEAD_ROWS))
}

pub fn is_registered(phrase: &Phrase) -> bool {
    phrase.has(Term::Registration) && !phrase.has(Term::Buyer)
}

/// "Sdn Bhd" or "Supermarkets plc": the second row of a name.
pub fn is_end_of_name(sheet: &Sheet, text: &str) -> bool {
    let text = text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ');
    let own = text.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(text, |(_, rest)| rest);
    let phrase = sheet.phrase(own.split('(').next().unwrap_or_default());
    phrase.has(Term::LegalForm)
        && phrase.has_only(&[Term::LegalForm, Term::OpeningForm, Term::Trade])
        && phrase.unknown_letters <= 1
}

/// Two keys that may be one name: misread, or short and long.
pub fn are_alike(one: &str, other: &str) -> bool {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let shorter = one.chars().count().min(other.chars().count());
    shared >= MIN_SHARED_OPENING.min(shorter).max(3) || strsim::normalized_levenshtein(one, other) >= ALIKE
}

/// Two people of one first name are alike, and are not the same.
pub fn are_same(one: &str, other: &str) -> bool {
    let opens = |long: &str, short: &str| short.len() >= MIN_NAME_BYTES && long.starts_with(short);
    opens(one, other) || opens(other, one) || strsim::normalized_levenshtein(one, other) >= ALIKE
}
