//! The names on a page that may be the seller's, and what speaks for each. `weights/seller.txt` weighs it.

use std::sync::LazyLock;

use regex::Regex;

use super::blocks::{block_under, holds};
use super::figures::{self, Figure};
use super::naming::{POSTAL, has_legal_form, is_address, name_of, respelt, wording_of};
use super::sheet::{Cell, Sheet, Span, TextRow};
use super::words::{self, Phrase, Term};
use super::{pattern, shops};
use crate::scorer::{Features, Model};
use countersign_core::names::{self, fold};
use countersign_core::proposal::Printed;

pub const LETTERHEAD_ROWS: usize = 12;
const FOOTER_ROWS: usize = 6;
pub const MAX_NAMES: usize = 40;
/// Of a longer file, only this many rows at each end are searched.
const END_ROWS: usize = 150;
const OPERATOR_ROWS: usize = 3;
const MIN_SHARED_OPENING: usize = 5;
const ALIKE: f64 = 0.75;
/// In percent. Notes by hand are read with less certainty than print or a logo.
const LEGIBLE: u8 = 66;
/// The name, a person, a department, the street and the town.
const ADDRESS_CELLS: usize = 6;
/// What a page says outright is rare. As a larger value, it needs fewer examples to earn its weight.
const OUTRIGHT: f32 = 6.0;
const TELLING: [Term; 11] = {
    use Term::*;
    [Trade, Bank, Street, Contact, Registration, Greeting, Till, Invoice, Receipt, Description, Buyer]
};

static DOMAIN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:(?:www\.|@|://)(?:www\.)?([a-z0-9-]{3,})\.[a-z]|([a-z0-9-]{3,})\.(?:com|co|net|de|fr|nl|es|it|ch|at)\b)",
    )
});
static PHONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{2,4}[ ).-]+[0-9]{3,4}[ .-]?[0-9]{4}"));

#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    /// Without the digits that the recogniser took letters for.
    pub text: String,
    pub features: Features,
    /// That it, or another print of the same name, is the seller's.
    pub probability: f32,
}

impl Name {
    pub fn printed(&self, sheet: &Sheet) -> Printed {
        Printed::at(self.text.clone(), sheet.region(&self.span))
    }
}

/// What the headings over the parties say.
pub struct Headed<'a> {
    pub sellers: &'a [Span],
    pub buyer: Option<&'a Span>,
    pub buyer_cells: &'a [Span],
    /// Whoever is billed or shipped to.
    pub addressees: &'a [Span],
}

/// The likeliest first.
pub fn weighed(sheet: &Sheet, figures: &[Figure], headed: &Headed, model: &Model) -> Vec<Name> {
    let page = Page::of(sheet, figures, headed);
    let features: Vec<Features> = (0..page.names.len()).map(|place| page.features(place)).collect();
    let name = |(at, probability): (usize, f32)| Name {
        span: page.names[at].span.clone(),
        text: page.names[at].text.clone(),
        features: features[at].clone(),
        probability,
    };
    model.ranked(&features).into_iter().map(name).collect()
}

struct Found {
    span: Span,
    text: String,
    key: String,
    /// It is no label, address or greeting.
    is_name: bool,
    is_company: bool,
    /// It is a further row of the name before it.
    continues: bool,
    has_credentials: bool,
}

struct Page<'a> {
    sheet: &'a Sheet,
    figures: &'a [Figure],
    headed: &'a Headed<'a>,
    /// In the order of the page.
    names: Vec<Found>,
    domains: Vec<String>,
    folded: Vec<(usize, String)>,
    head_rows: usize,
    usual_height: i32,
    first_address: Option<usize>,
}

impl<'a> Page<'a> {
    fn of(sheet: &'a Sheet, figures: &'a [Figure], headed: &'a Headed) -> Self {
        let ends =
            || sheet.rows.iter().enumerate().filter(|(at, _)| *at < END_ROWS || at + END_ROWS >= sheet.rows.len());
        let cells = || ends().flat_map(|(_, row)| &row.cells).filter(|cell| !holds(headed.buyer_cells, &cell.span));
        let domains = cells().flat_map(|cell| {
            DOMAIN
                .captures_iter(sheet.text(&cell.span))
                .filter_map(|found| Some(fold(found.get(1).or(found.get(2))?.as_str())))
        });
        let mut heights: Vec<i32> = sheet.cells().map(|cell| cell.region.height()).collect();
        heights.sort_unstable();
        let mut page = Self {
            sheet,
            figures,
            headed,
            names: Vec::new(),
            domains: domains.take(MAX_NAMES).collect(),
            folded: ends().map(|(at, row)| (at, fold(&row.text))).collect(),
            head_rows: head_rows(sheet, figures),
            usual_height: heights.get(heights.len() / 2).map_or(1, |height| *height.max(&1)),
            first_address: sheet.rows.iter().position(|row| is_address(sheet, &row.text, &row.phrase)),
        };
        let found = cells().filter_map(|cell| page.name_in(cell)).filter(|name| !holds(headed.sellers, &name.span));
        let found = headed.sellers.iter().map(|span| page.found(span.clone(), true)).chain(found);
        let is_buyer = |name: &Found| headed.buyer.is_some_and(|it| names::vendor_key(sheet.text(it)) == name.key);
        page.names = found.filter(|name| !is_buyer(name)).take(MAX_NAMES).collect();
        let words: Vec<Found> = page.domains.iter().filter_map(|domain| page.word_like(domain)).collect();
        for word in words {
            if page.names.iter().all(|name| !are_alike(&name.key, &word.key)) && !is_buyer(&word) {
                page.names.push(word);
            }
        }
        page.names.sort_by_key(|name| (name.span.row, name.span.range.start));
        page.join_rows();
        page
    }

    /// A shop sets its name over several rows, a word or two in each and all in one type.
    fn join_rows(&mut self) {
        let sheet = self.sheet;
        for at in (1..self.names.len()).rev() {
            let [upper, lower] = [&self.names[at - 1], &self.names[at]];
            let is_piece = |name: &Found| {
                let row = &sheet.rows[name.span.row];
                !row.exact
                    && row.words.len() <= 2
                    && name.span.range.len() == row.text.len()
                    && name.is_name
                    && !name.is_company
                    && !name.text.contains(|c: char| c.is_numeric() || words::is_unspaced(c))
            };
            let [high, low] = [upper, lower].map(|name| sheet.region(&name.span).height());
            let [one_case, other_case] = [upper, lower].map(|name| name.text.contains(char::is_lowercase));
            let is_one_type = high.min(low) * 4 >= high.max(low) * 3 && one_case == other_case;
            let is_next = upper.span.row + 1 == lower.span.row && lower.span.row < self.head_rows;
            let is_legible = [upper, lower].iter().all(|name| sheet.confidence(&name.span) >= LEGIBLE);
            if is_next
                && is_one_type
                && is_legible
                && is_piece(upper)
                && is_piece(lower)
                && !are_alike(&upper.key, &lower.key)
            {
                // A word alone is seldom the whole name. Under two words may stand the town.
                if !upper.text.contains(' ') {
                    let text = format!("{} {}", upper.text, lower.text);
                    (self.names[at - 1].key, self.names[at - 1].text) = (names::vendor_key(&text), text);
                }
                self.names[at].continues = true;
            }
        }
    }

    fn found(&self, span: Span, is_name: bool) -> Found {
        let text = self.sheet.text(&span);
        let beside = self.sheet.rows[span.row].cells.iter().find(|cell| cell.span.range.start > span.range.end);
        let next = beside.or_else(|| self.sheet.cell_below(self.sheet.cell_of(&span)?));
        let goes_on =
            span.row < self.head_rows && next.is_some_and(|it| is_end_of_name(self.sheet, self.sheet.text(&it.span)));
        let is_company = is_name && (goes_on || has_legal_form(self.sheet, text) && !is_end_of_name(self.sheet, text));
        let text = if self.sheet.rows[span.row].exact { text.to_owned() } else { respelt(text) };
        let key = names::vendor_key(&text);
        let found = Found { span, text, key, is_name, is_company, continues: false, has_credentials: false };
        Found { has_credentials: self.sheet.is_letter && self.has_credentials(&found), ..found }
    }

    /// Any wording at the top may be the name. Further down, something must point to it.
    fn name_in(&self, cell: &Cell) -> Option<Found> {
        let (sheet, row) = (self.sheet, cell.span.row);
        let is_item = self.has_figure(row)
            && row >= 2
            && !is_registered(&cell.phrase)
            && !(self.in_footer(row) && cell.phrase.has(Term::LegalForm));
        if is_item {
            return None;
        }
        let name = name_of(sheet, &cell.span).map(|span| self.found(span, true)).filter(|name| {
            let is_introduced = name.span.range.start > cell.span.range.start && cell.phrase.has(Term::Greeting);
            let heads_address = || sheet.cell_below(cell).is_some_and(|below| self.is_address(below));
            let is_pointed_to = name.is_company || is_introduced || self.domains.contains(&name.key);
            row < LETTERHEAD_ROWS || is_pointed_to || self.in_footer(row) && heads_address()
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

    fn features(&self, place: usize) -> Features {
        let name = &self.names[place];
        let mut own = Features::default();
        own.flag("any name", true);
        self.wording(name, &mut own);
        self.position(place, &mut own);
        self.print(name, &mut own);
        self.neighbours(name, &mut own);
        self.echoes(name, &mut own);
        let mut features = own.clone();
        let paper = if self.sheet.is_letter { "letter" } else { "roll" };
        own.iter().for_each(|(feature, value)| features.measure(format!("{paper}: {feature}"), value));
        if self.sheet.is_letter {
            self.address(name, &mut features);
        }
        features.pool = Some(self.pool(place));
        features
    }

    /// The first name that stands for the same seller. A till prints the shop's name over its company's.
    fn pool(&self, place: usize) -> usize {
        let (name, before) = (&self.names[place], &self.names[..place]);
        let is_operator = name.is_company && !self.sheet.is_letter && !before.iter().any(|it| it.is_company);
        let is_shop = |it: &Found| {
            let is_close = it.span.row + OPERATOR_ROWS >= name.span.row && self.sheet.confidence(&it.span) >= LEGIBLE;
            is_operator && it.is_name && (is_close || shops::opens_with_chain(&it.text))
        };
        let alike = before.iter().position(|it| are_alike(&it.key, &name.key));
        let upper = place.checked_sub(1).filter(|_| name.continues);
        upper.or(alike).or_else(|| before.iter().position(is_shop)).map_or(place, |first| self.pool(first))
    }

    fn wording(&self, name: &Found, features: &mut Features) {
        let text = name.text.as_str();
        let (phrase, words) = (self.sheet.phrase(text), text.split(' ').count());
        terms("has", &phrase, features);
        features.flag("reads as a label or an address", !name.is_name);
        features.flag("has a legal form", name.is_company);
        features.flag("has a legal form, in the head", name.is_company && name.span.row < self.head_rows);
        features.flag("is the end of a name", is_end_of_name(self.sheet, text));
        features.flag("has only known words", phrase.is_plain());
        features.flag("is one word", words == 1);
        features.flag("has over five words", words > 5);
        features.flag("has under four letters", name.key.len() < 4);
        features.flag("has under six letters", name.key.len() < 6);
        features.flag("is in lower case", !text.contains(char::is_uppercase) && !text.contains(words::is_unspaced));
        features.flag("is in capitals", !text.contains(char::is_lowercase));
        features.flag("is a sentence", is_sentence(text));
        features.flag("has a digit", text.contains(char::is_numeric));
        features.flag("opens with a digit", text.starts_with(char::is_numeric));
        features.flag("has capitals within a word", text.split(' ').any(is_jumbled));
        features.flag("has a possessive or an ampersand", text.contains(['\'', '’', '&']));
        features.flag("has a comma", text.contains(',') && !name.is_company);
        features.flag("has odd marks", text.contains(|c: char| !c.is_alphanumeric() && !" .,'’&-()".contains(c)));
        features.flag("is a chain's name", shops::is_chain(&name.key));
        features.flag("opens with a chain's name", shops::opens_with_chain(text));
    }

    fn position(&self, place: usize, features: &mut Features) {
        let (name, before) = (&self.names[place], &self.names[..place]);
        let row = name.span.row;
        let legible = before.iter().filter(|it| it.is_name && self.sheet.confidence(&it.span) >= LEGIBLE).count();
        features.flag("is a further row of a name", name.continues);
        features.flag("is in the first row", row == 0);
        features.flag("is the first legible name", legible == 0);
        features.flag("is the second legible name", legible == 1);
        features.measure("legible names before it", (legible as f32).ln_1p());
        features.flag("is the only name", self.names.iter().filter(|it| it.is_name).all(|it| it.key == name.key));
        let last_before_address = self.names.iter().rfind(|it| it.is_name && Some(it.span.row) < self.first_address);
        let above_address = self.names.iter().filter(|it| it.is_name && Some(it.span.row) < self.first_address).count();
        let is_last = last_before_address.is_some_and(|last| last.span == name.span);
        features.flag("is the only name above the first address", is_last && above_address == 1);
        features.flag("is in the head", row < self.head_rows);
        features.flag("is in the footer", row >= self.head_rows && self.in_footer(row));
        features.flag("is above the first address", self.first_address.is_some_and(|address| row <= address));
        features.flag("is under the first address", self.first_address.is_some_and(|address| row > address));
        features.flag("is under a date", self.sheet.rows[..row].iter().take(END_ROWS).any(|it| !it.dates.is_empty()));
        features.flag("is under an amount", self.figures.first().is_some_and(|first| first.row() < row));
        features.flag("is the first company", name.is_company && !before.iter().any(|it| it.is_company));
        let is_other_company = |it: &Found| it.is_company && !are_alike(&it.key, &name.key);
        features.flag("another name is a company's", self.names.iter().any(is_other_company));
        features.flag(
            "another name is a chain's",
            self.names.iter().any(|it| !are_alike(&it.key, &name.key) && it.key.len() > 3 && shops::is_chain(&it.key)),
        );
        features.measure("is headed as the seller", OUTRIGHT * f32::from(self.headed.sellers.contains(&name.span)));
    }

    fn print(&self, name: &Found, features: &mut Features) {
        let sheet = self.sheet;
        let (region, confidence) = (sheet.region(&name.span), sheet.confidence(&name.span));
        let tallest = self.names.iter().map(|it| sheet.region(&it.span).height()).max().unwrap_or_default();
        features.measure("height", (region.height().max(1) as f32 / self.usual_height as f32).ln().clamp(-1.0, 1.0));
        features.flag("is the tallest", region.height() * 10 >= tallest * 9);
        features.flag("is illegible", confidence < LEGIBLE);
        features.measure("doubt of the recogniser", 1.0 - f32::from(confidence) / 100.0);
        features.flag("is exact text", sheet.rows[name.span.row].exact);
        let rows = sheet.rows.iter().take(END_ROWS).map(|row| row.region);
        let all = rows.reduce(|all, row| all.union(row)).unwrap_or_default();
        let off_centre = (region.left + region.right - all.left - all.right) as f32 / all.width().max(1) as f32;
        features.measure("distance from the centre", off_centre.abs());
        features.flag("is on the right", off_centre > 0.3);
    }

    fn neighbours(&self, name: &Found, features: &mut Features) {
        let sheet = self.sheet;
        let Some(cell) = sheet.cell_of(&name.span) else { return };
        let row = &sheet.rows[name.span.row];
        let opening = &row.text[cell.span.range.start.min(name.span.range.start)..name.span.range.start];
        let rest = row.text.get(name.span.range.end..cell.span.range.end).unwrap_or_default();
        features.flag("is introduced", opening.contains(char::is_alphabetic));
        features.flag("a number follows", rest.contains(char::is_numeric));
        features.flag("a postcode follows", POSTAL.is_match(rest));
        features.flag("shares its row", row.cells.len() > 1);
        features.flag("shares its row with an amount", self.has_figure(name.span.row));
        if let Some(above) = sheet.cell_above(name.span.row, cell.region, 2) {
            terms("the cell above has", &above.phrase, features);
            features.flag("is under an address", self.is_address(above));
            features.flag("is under a company", above.phrase.has(Term::LegalForm));
            features.flag("is under a caption", sheet.text(&above.span).ends_with(':'));
        }
        let below: Vec<&Cell> =
            std::iter::successors(sheet.cell_below(cell), |cell| sheet.cell_below(cell)).take(4).collect();
        if let Some(next) = below.first() {
            terms("the cell below has", &next.phrase, features);
            features.flag("is over an address", self.is_address(next));
            features.flag("is over a company", has_legal_form(sheet, sheet.text(&next.span)));
            features.flag("is over a bracket", sheet.text(&next.span).starts_with('('));
            features.flag("is over a number", sheet.text(&next.span).starts_with(char::is_numeric));
            features.flag("is over an amount", self.has_figure(next.span.row));
            features.flag("is far over the next cell", next.region.top - cell.region.bottom > self.usual_height * 2);
        }
        features.flag("an address is near below", below.iter().any(|cell| self.is_address(cell)));
        features.flag("a telephone is near below", below.iter().any(|cell| PHONE.is_match(sheet.text(&cell.span))));
    }

    /// Where else the page has the name.
    fn echoes(&self, name: &Found, features: &mut Features) {
        let key = &name.key;
        let is_like = |domain: &String| key.len() > 2 && (key.contains(domain) || domain.contains(key));
        let on_web = self.domains.iter().any(|domain| is_like(domain) || are_alike(domain, key));
        features.flag("is a domain", self.domains.contains(key));
        features.flag("is like a domain", on_web);
        features.flag("is like no domain", !on_web && !self.domains.is_empty());
        let first_word = self.sheet.text(&name.span).split(' ').map(fold).find(|word| word.len() > 3);
        for (what, text) in [("it", Some(key)), ("its first word", first_word.as_ref())] {
            let others = self.folded.iter().filter(|(at, _)| *at != name.span.row);
            let rows = others.filter(|(_, row)| text.is_some_and(|text| text.len() > 3 && row.contains(text)));
            let rows: Vec<(usize, &TextRow)> =
                rows.take(MAX_NAMES).map(|(at, _)| (*at, &self.sheet.rows[*at])).collect();
            let mut flag = |place: &str, holds: &dyn Fn(usize, &TextRow) -> bool| {
                features.flag(format!("{what} recurs {place}"), rows.iter().any(|(at, row)| holds(*at, row)));
            };
            flag("anywhere", &|_, _| true);
            flag("in the footer", &|at, _| at >= self.head_rows && self.in_footer(at));
            flag("in a greeting", &|_, row| row.phrase.has(Term::Greeting));
            flag("with a legal form", &|_, row| row.phrase.has(Term::LegalForm));
            flag("with an amount", &|at, _| self.has_figure(at));
            flag("in an address", &|_, row| {
                is_address(self.sheet, &row.text, &row.phrase) && !row.phrase.has(Term::LegalForm)
            });
        }
    }

    /// A letter may have no heading over its addressee, who then shows by a bare address.
    fn address(&self, name: &Found, features: &mut Features) {
        let block = self.block(name);
        let is_postal = block.iter().skip(1).any(|cell| POSTAL.is_match(self.sheet.text(&cell.span)));
        let (is_bare, has_buyer) = (is_postal && !name.has_credentials, self.headed.buyer.is_some());
        let is_own = |it: &&Found| are_alike(&it.key, &name.key);
        let is_credited = self.names.iter().filter(is_own).any(|it| it.has_credentials)
            || self.domains.iter().any(|domain| are_alike(domain, &name.key));
        let is_sender = |it: &Found| it.is_company || it.span.row < name.span.row || it.key == self.names[0].key;
        let has_rival = self.names.iter().any(|it| it.has_credentials && is_sender(it));
        let is_served = self.headed.addressees.iter().any(|it| names::vendor_key(self.sheet.text(it)) == name.key);
        let is_addressee = !is_credited && (is_served || is_bare && !has_buyer && has_rival);
        features.flag("its block has a contact", block.iter().any(|cell| cell.phrase.has(Term::Contact)));
        features.flag("has credentials", name.has_credentials);
        features.flag("is a company with credentials", name.is_company && name.has_credentials);
        features.flag("its block is a bare address", is_bare);
        features.flag("its block is a bare address, and no buyer is headed", is_bare && !has_buyer);
        features.measure("is addressed by another", OUTRIGHT * f32::from(is_addressee));
        features.flag("a buyer is headed", has_buyer);
        features.flag("is under the buyer", self.headed.buyer.is_some_and(|buyer| buyer.row < name.span.row));
    }

    fn block(&self, name: &Found) -> Vec<&Cell> {
        let cells = self.sheet.cell_of(&name.span).map(|cell| block_under(self.sheet, cell));
        cells.into_iter().flatten().take(ADDRESS_CELLS).collect()
    }

    /// Only the sender gives a registration or a way to get in touch, or has name and address on one line.
    fn has_credentials(&self, name: &Found) -> bool {
        let block = self.block(name);
        let Some(cell) = self.sheet.cell_of(&name.span) else { return false };
        let rest = self.sheet.rows[name.span.row].text.get(name.span.range.end..cell.span.range.end);
        let in_footer = name.span.row + FOOTER_ROWS.min(name.span.row) >= self.sheet.rows.len();
        rest.is_some_and(|rest| POSTAL.is_match(rest))
            || in_footer && name.is_company && !cell.phrase.has(Term::Bank)
            || block.iter().any(|cell| cell.phrase.has(Term::Contact) || is_registered(&cell.phrase))
    }

    fn is_address(&self, cell: &Cell) -> bool {
        is_address(self.sheet, self.sheet.text(&cell.span), &cell.phrase)
    }

    fn has_figure(&self, row: usize) -> bool {
        !figures::in_row(self.figures, row).is_empty()
    }

    /// Of its own page.
    fn in_footer(&self, row: usize) -> bool {
        let rows = &self.sheet.rows;
        rows.get(row + FOOTER_ROWS).is_none_or(|later| later.region.page != rows[row].region.page)
    }
}

/// On a till receipt the letterhead ends where the prices begin.
fn head_rows(sheet: &Sheet, figures: &[Figure]) -> usize {
    let is_price =
        |figure: &&Figure| figure.value.scale() >= 2 && figure.row() > 2 && sheet.rows[figure.row()].cells.len() > 1;
    figures.iter().find(is_price).map_or(LETTERHEAD_ROWS, |first| first.row().min(LETTERHEAD_ROWS))
}

fn terms(place: &str, phrase: &Phrase, features: &mut Features) {
    TELLING.iter().filter(|term| phrase.has(**term)).for_each(|term| features.flag(format!("{place} {term:?}"), true));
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

fn is_jumbled(word: &str) -> bool {
    word.chars().zip(word.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase())
}

/// Two keys that may be one name: misread, or short and long.
fn are_alike(one: &str, other: &str) -> bool {
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let shorter = one.chars().count().min(other.chars().count());
    shared >= MIN_SHARED_OPENING.min(shorter).max(3) || strsim::normalized_levenshtein(one, other) >= ALIKE
}
