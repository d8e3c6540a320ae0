//! Which of a page's names are one: pieces of a name, prints of it, and a shop with its company.

use super::candidates::{CLEAR, Found, LEGIBLE, MIN_NAME_BYTES, Page, are_alike};
use crate::text::naming::{is_initials, is_prose};
use crate::text::shops::Chain;
use crate::text::towns;
use crate::text::words::{self, Term};
use countersign_core::names;

const OPERATOR_ROWS: usize = 3;
/// A till breaks a name that is longer.
const FULL_ROW_CHARS: usize = 22;
const MAX_JOINED_WORDS: usize = 6;
/// Of two keys, from which the less legible is a misreading of the other.
const MISREAD: f64 = 0.7;
/// In percent.
const CLEARER: u8 = 15;

impl Page<'_> {
    /// A web site's address is the seller's name only where the page has no other for it.
    pub fn drop_web_sites(&mut self) {
        let parties =
            self.names.iter().filter(|it| it.is_name && (it.is_company || self.holds_address(&self.block(it))));
        let keys: Vec<String> = parties.filter(|it| site_of(it).is_none()).map(|it| it.key.clone()).collect();
        self.names.retain(|name| site_of(name).is_none_or(|site| keys.iter().all(|key| !key.contains(&site))));
    }

    /// A logo is often misread or read in part, and the same name in plain print is not.
    pub fn spell_as_clearest(&mut self) {
        let confidence = |name: &Found| self.sheet.confidence(&name.span);
        let is_plain = |it: &&Found| it.is_name && confidence(it) >= LEGIBLE;
        let plain: Vec<Found> = self.names.iter().filter(is_plain).cloned().collect();
        for name in self.names.iter_mut().filter(|name| !self.sheet.rows[name.span.row].exact) {
            let is_misread = |it: &Found| {
                let opening: String = it.key.chars().take(name.key.chars().count()).collect();
                let is_close = |key: &str| strsim::normalized_levenshtein(key, &name.key) >= MISREAD;
                let is_logo = name.span.row < it.span.row && it.span.row < self.head_rows;
                confidence(name) < CLEAR
                    && confidence(name) + CLEARER <= confidence(it)
                    && (is_close(&it.key) || is_logo && opening != name.key && is_close(&opening))
            };
            let is_its_end = |it: &Found| {
                it.span.row == name.span.row + 1 && name.key.len() > MIN_NAME_BYTES && it.key.ends_with(&name.key)
            };
            if let Some(clearest) = plain.iter().find(|it| it.key != name.key && (is_misread(it) || is_its_end(it))) {
                (name.key, name.text) = (clearest.key.clone(), clearest.text.clone());
            }
        }
    }

    /// A shop sets its name over several rows, a word or two in each and all in one type.
    pub fn join_rows(&mut self) {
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
            // The books get the name that a logo's initials stand for.
            if is_next && is_initials(&upper.text, &lower.text) {
                (self.names[at - 1].key, self.names[at - 1].text) = (lower.key.clone(), lower.text.clone());
                continue;
            }
            if !is_next || !is_legible || are_alike(&upper.key, &lower.key) {
                continue;
            }
            let are_pieces = is_one_type && is_piece(upper) && is_piece(lower);
            // A word alone is seldom the whole name. Under two words may stand the town.
            let is_broken = upper.is_name
                && !upper.is_company
                && upper.text.chars().count() >= FULL_ROW_CHARS
                && !sheet.rows[upper.span.row].exact
                && lower.is_company
                && !lower.text.trim_start_matches(|c| c != ' ').split(' ').any(|word| !sheet.phrase(word).is_plain());
            let is_one_name =
                are_pieces && !upper.text.contains(' ') || is_broken && is_one_type || self.is_its_trade(upper, lower);
            if is_one_name && !towns::is_town(&lower.text) && upper.key.len() >= MIN_NAME_BYTES {
                let text = format!("{} {}", upper.text, lower.text);
                let pieces = 1 + self.names[at + 1..].iter().take_while(|it| it.text == lower.text).count();
                for name in &mut self.names[at - 1..at + pieces] {
                    (name.key, name.text) = (names::vendor_key(&text), text.clone());
                }
            }
            self.names[at].continues = are_pieces || is_one_name;
        }
    }

    /// As "Family Restaurant" is under a name that stands in line with it.
    fn is_its_trade(&self, upper: &Found, lower: &Found) -> bool {
        let (sheet, names) = (self.sheet, [upper, lower]);
        let [high, low] = names.map(|name| sheet.region(&name.span));
        let is_wording = |name: &&Found| {
            let (row, is_plain) = (&sheet.rows[name.span.row], !name.text.split(' ').any(is_prose));
            !row.exact && !name.is_company && is_plain && name.span.range.len() == row.text.len()
        };
        let names_trade = |name: &Found| sheet.phrase(&name.text).has(Term::Trade);
        self.share_a_centre(high, low)
            && upper.is_name
            && sheet.confidence(&upper.span) >= CLEAR
            && names.iter().all(is_wording)
            && names.iter().map(|name| name.text.split(' ').count()).sum::<usize>() <= MAX_JOINED_WORDS
            && names_trade(lower)
            && !names_trade(upper)
    }

    /// The first name that stands for the same seller. A till prints the shop's name over its company's.
    pub fn pool(&self, place: usize) -> usize {
        let (name, before) = (&self.names[place], &self.names[..place]);
        let is_operator = name.is_company && !self.sheet.is_letter && !before.iter().any(|it| it.is_company);
        let is_shop = |it: &Found| {
            let is_close = it.span.row + OPERATOR_ROWS >= name.span.row && self.sheet.confidence(&it.span) >= LEGIBLE;
            is_operator && it.is_name && (is_close || Chain::opening(&it.text).is_some())
        };
        let alike = before.iter().position(|it| are_alike(&it.key, &name.key));
        // Or it prints the company first, and the shop between that and the address.
        let is_its_shop = |at: &usize| {
            let (company, row) = (&self.names[*at], name.span.row);
            let is_between = company.span.row + 1 == row && self.first_address == Some(row + 1);
            !self.sheet.is_letter && company.is_company && name.is_name && is_between
        };
        let is_its_town = |at: &usize| {
            let shop = &self.names[*at];
            let is_over = shop.span.row + 1 == name.span.row && !shop.text.contains(char::is_numeric);
            *at == 0 && is_over && shop.is_name && !self.sheet.is_letter && towns::is_town(&name.text)
        };
        let upper = place.checked_sub(1).filter(|at| name.continues || is_its_shop(at) || is_its_town(at));
        upper.or(alike).or_else(|| before.iter().position(is_shop)).map_or(place, |first| self.pool(first))
    }
}

/// Of a name such as `quarry.co.uk`, the first part.
fn site_of(name: &Found) -> Option<String> {
    let (site, rest) = name.text.split_once('.').filter(|_| !name.text.contains(' '))?;
    let is_web = site.len() > MIN_NAME_BYTES && rest.split('.').all(|part| (2..=3).contains(&part.len()));
    is_web.then(|| names::fold(site))
}
