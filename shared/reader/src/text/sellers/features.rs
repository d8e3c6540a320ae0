//! What speaks for and against each name. A change here needs a new training.

use std::sync::LazyLock;

use regex::Regex;

use super::candidates::{END_ROWS, Found, LEGIBLE, Page, are_alike, is_end_of_name};
use crate::scorer::Features;
use crate::text::naming::{POSTAL, has_legal_form, is_address, is_initials, is_prose, is_sentence, leads_to_name};
use crate::text::sheet::{Cell, TextRow};
use crate::text::shops::{self, Chain};
use crate::text::words::{self, Phrase, Term};
use crate::text::{pattern, towns};
use countersign_core::names::{self, fold};

/// What a page says outright is rare. As a larger value, it needs fewer examples to earn its weight.
const OUTRIGHT: f32 = 6.0;
const RARE: f32 = 2.5;
const TELLING: [Term; 11] = {
    use Term::*;
    [Trade, Bank, Street, Contact, Registration, Greeting, Till, Invoice, Receipt, Description, Buyer]
};

static PHONE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]{2,4}[ ).-]+[0-9]{3,4}[ .-]?[0-9]{4}"));

impl Page<'_> {
    pub fn features(&self, place: usize) -> Features {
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

    fn rivals(&self, name: &Found) -> impl Iterator<Item = &Found> {
        self.names.iter().filter(|it| it.is_name && !it.is_stand_in && !are_alike(&it.key, &name.key))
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
        features.flag("has a word of a sentence", text.split(' ').any(is_prose));
        features
            .flag("has a word of many chains", !phrase.is_plain() && text.split(' ').any(shops::is_common_in_names));
        features.flag("has a digit", text.contains(char::is_numeric));
        features.flag("opens with a digit", text.starts_with(char::is_numeric));
        features.flag("has capitals within a word", text.split(' ').any(is_jumbled));
        features.flag("has a possessive or an ampersand", text.contains(['\'', '’', '&']));
        features.flag("has a comma", text.contains(',') && !name.is_company);
        features.flag("has odd marks", text.contains(|c: char| !c.is_alphanumeric() && !" .,'’&-()".contains(c)));
        features.flag("ends with a town", words > 1 && text.rsplit(' ').next().is_some_and(towns::is_town));
        features.flag(
            "ends with a trade",
            words > 1 && self.sheet.phrase(text.rsplit(' ').next().unwrap_or_default()).has(Term::Trade),
        );
        features.measure("stands in for a name", RARE * f32::from(name.is_stand_in));
        features.flag("is read from a domain", name.is_domain);
        features.flag("is a chain's name", Chain::named(&name.key).is_some());
        features.flag("opens with a chain's long name", Chain::opening(text).is_some_and(Chain::is_distinct));
        features.flag("opens with a chain's name", Chain::opening(text).is_some());
    }

    fn position(&self, place: usize, features: &mut Features) {
        let (name, before) = (&self.names[place], &self.names[..place]);
        let row = name.span.row;
        let earlier = self.rivals(name).filter(|it| before.iter().any(|earlier| earlier.span == it.span));
        let legible = earlier.filter(|it| self.sheet.confidence(&it.span) >= LEGIBLE).count();
        features.flag("is a further row of a name", name.continues);
        features.flag("is in the first row", row == 0);
        features.flag("is the first legible name", legible == 0);
        features.flag("is the second legible name", legible == 1);
        features.measure("legible names before it", (legible as f32).ln_1p());
        let mut others = self.names.iter().filter(|it| it.is_name && it.key != name.key);
        let is_slogan = |it: &Found| !it.is_company && it.text.split(' ').any(is_prose);
        features.flag("is the only name", !is_slogan(name) && others.all(is_slogan));
        let last_before_address = self.names.iter().rfind(|it| it.is_name && Some(it.span.row) < self.first_address);
        let above_address = self.names.iter().filter(|it| it.is_name && Some(it.span.row) < self.first_address).count();
        let is_last = last_before_address.is_some_and(|last| last.span == name.span);
        features.flag("is the only name above the first address", is_last && above_address == 1 && !is_slogan(name));
        features.flag("is in the head", row < self.head_rows);
        features.flag("is in the footer", self.is_at_foot(row));
        features.flag("is above the first address", self.first_address.is_some_and(|address| row <= address));
        features.flag("is under the first address", self.first_address.is_some_and(|address| row > address));
        features.flag("is under a date", self.sheet.rows[..row].iter().take(END_ROWS).any(|it| !it.dates.is_empty()));
        features.flag("is under an amount", self.figures.first().is_some_and(|first| first.row() < row));
        features.flag("is the first company", name.is_company && !before.iter().any(|it| it.is_company));
        let is_other_company = |it: &Found| it.is_company && !are_alike(&it.key, &name.key);
        let is_only_company = name.is_company && !self.names.iter().any(is_other_company);
        let is_party = |it: &Found| it.is_company || it.has_credentials || it.is_vouched_for;
        let is_only_party = is_party(name) && self.rivals(name).all(|it| !is_party(it));
        features.flag("is the only company", is_only_company);
        let heads_all =
            is_only_party && before.iter().all(|it| !it.is_name || it.is_stand_in) && self.sheet.is_text_alone;
        features.measure("is the first name and the only party, with no picture", OUTRIGHT * f32::from(heads_all));
        features.flag("another name is a company's", self.names.iter().any(is_other_company));
        features.flag(
            "another name is a chain's",
            self.names
                .iter()
                .any(|it| !are_alike(&it.key, &name.key) && it.key.len() > 3 && Chain::named(&it.key).is_some()),
        );
        features.measure("another is headed as the seller", OUTRIGHT * f32::from(self.has_headed_rival(name)));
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
        let in_row = sheet.rows[name.span.row].words.iter().map(|(.., confidence)| *confidence).min();
        features.flag("its row has an illegible word", confidence >= LEGIBLE && in_row < Some(LEGIBLE));
        if let Some(address) = self.first_address.map(|row| sheet.rows[row].region) {
            let is_centred = self.share_a_centre(region, address);
            let is_flush = (region.left - address.left).abs() < self.usual_height;
            features.flag("is in line with the first address", is_centred || is_flush);
            features.flag("is out of line with the first address", !is_centred && !is_flush);
        }
        features.flag("is in small letters, over an address in capitals", self.is_unlike_address(name));
        let is_ragged = sheet.rows[name.span.row].cells.len() > 1 && sheet.text(&name.span).contains('\t');
        features.flag("has a gap", is_ragged);
        features.flag("is exact text", sheet.rows[name.span.row].exact);
        let rows = sheet.rows.iter().take(END_ROWS).map(|row| row.region);
        let all = rows.reduce(|all, row| all.union(row)).unwrap_or_default();
        let off_centre = (region.left + region.right - all.left - all.right) as f32 / all.width().max(1) as f32;
        features.measure("distance from the centre", off_centre.abs());
        features.flag("is on the right", off_centre > 0.3);
    }

    /// As a note by hand is.
    fn is_unlike_address(&self, name: &Found) -> bool {
        let address = self.first_address.map(|row| &self.sheet.rows[row].text);
        name.text.contains(char::is_lowercase) && address.is_some_and(|it| !it.contains(char::is_lowercase))
    }

    fn neighbours(&self, name: &Found, features: &mut Features) {
        let sheet = self.sheet;
        let Some(cell) = sheet.cell_of(&name.span) else { return };
        let row = &sheet.rows[name.span.row];
        let opening = &row.text[cell.span.range.start.min(name.span.range.start)..name.span.range.start];
        let rest = self.rest_of(name, cell);
        features.flag("is introduced", opening.contains(char::is_alphabetic));
        features.flag("a branch's number follows", name.is_branch);
        let is_chain = Chain::opening(&name.text).is_some();
        features.measure("is a chain with a branch's number", RARE * f32::from(name.is_branch && is_chain));
        features.measure("a company's number follows", RARE * f32::from(name.is_registered));
        let is_mid_sentence = name.opens_in_lower_case() && name.span.row >= self.head_rows;
        features.measure("goes on with a sentence, under the head", RARE * f32::from(is_mid_sentence));
        features.flag("a number follows", rest.contains(char::is_numeric));
        features.flag("a postcode follows", POSTAL.is_match(rest) && !name.is_branch);
        features.flag("shares its row", row.cells.len() > 1);
        features.flag("shares its row with an amount", self.has_figure(name.span.row));
        if let Some(above) = sheet.cell_above(name.span.row, cell.region, 2) {
            terms("the cell above has", &above.phrase, features);
            features.flag("is under an address", self.is_address(above));
            features.flag("is under a company", above.phrase.has(Term::LegalForm));
            features.flag("is under its initials", is_initials(sheet.text(&above.span), &name.text));
            let upper = self.names.iter().find(|it| {
                it.is_name && it.span.row == above.span.row && above.span.range.contains(&it.span.range.start)
            });
            features.flag(
                "is under the first name",
                upper.is_some_and(|upper| upper.span == self.names[0].span && !are_alike(&upper.key, &name.key)),
            );
            features.flag("is under a greeting that leads to it", leads_to_name(sheet.text(&above.span)));
            features.flag("is under a caption", sheet.text(&above.span).ends_with(':'));
        }
        let below: Vec<&Cell> =
            std::iter::successors(sheet.cell_below(cell), |cell| sheet.cell_below(cell)).take(4).collect();
        if let Some(next) = below.first() {
            terms("the cell below has", &next.phrase, features);
            features.flag("is over an address", self.is_address(next));
            let is_branch = self.is_address(next) && (name.is_company || Chain::opening(&name.text).is_some());
            features.measure("is a chain or a company over an address", RARE * f32::from(is_branch));
            features.flag("is over a company", has_legal_form(sheet, sheet.text(&next.span)));
            features.flag("is over a trade alone", next.phrase.has(Term::Trade) && next.phrase.is_plain());
            features.flag("is over a sentence", sheet.text(&next.span).split(' ').any(is_prose));
            features.flag("is over a town", sheet.text(&next.span).split(',').any(towns::is_town));
            features.flag("is over digits alone", !sheet.text(&next.span).contains(|c: char| !c.is_ascii_digit()));
            features.flag("is over a bracket", sheet.text(&next.span).starts_with('('));
            features.flag("is over a number", sheet.text(&next.span).starts_with(char::is_numeric));
            features.flag("is over an amount", self.has_figure(next.span.row));
            features.flag("is far over the next cell", next.region.top - cell.region.bottom > self.usual_height * 2);
        }
        let mut between = sheet.rows.iter().take(self.first_address.unwrap_or(0)).skip(name.span.row + 1);
        let is_parted = between.any(|row| row.text.chars().all(|c| c.is_ascii_digit()));
        features.flag("a bare number parts it from the address", is_parted);
        let is_street = |cell: &&Cell| cell.phrase.has(Term::Street) && self.is_address(cell);
        let is_second_street = !name.is_name && name.span.row < 3 && below.first().is_some_and(is_street);
        features.measure("reads as a street, over another", RARE * f32::from(is_second_street));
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
        let is_alone = self.rivals(name).all(|it| !self.domains.iter().any(|domain| are_alike(domain, &it.key)));
        features.measure("alone is like a domain", RARE * f32::from(on_web && is_alone));
        features.flag("is like no domain", !on_web && !self.domains.is_empty());
        let first_word = self.sheet.text(&name.span).split(' ').map(fold).find(|word| word.len() > 3);
        for (what, text) in [("it", Some(key)), ("its first word", first_word.as_ref())] {
            let others = self.folded.iter().filter(|(at, _)| *at != name.span.row);
            let rows = others.filter(|(_, row)| text.is_some_and(|text| text.len() > 3 && row.contains(text)));
            let rows: Vec<(usize, &TextRow)> = rows.map(|(at, _)| (*at, &self.sheet.rows[*at])).collect();
            let mut flag = |place: &str, holds: &dyn Fn(usize, &TextRow) -> bool| {
                features.flag(format!("{what} recurs {place}"), rows.iter().any(|(at, row)| holds(*at, row)));
            };
            flag("anywhere", &|_, _| true);
            flag("in the footer", &|at, _| self.is_at_foot(at));
            flag("in a way to get in touch", &|_, row| row.phrase.has(Term::Contact) || row.text.contains('@'));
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
        features.flag("is vouched for", name.is_vouched_for);
        let is_alone = self.rivals(name).all(|it| !it.is_vouched_for);
        features.measure("alone is vouched for", RARE * f32::from(name.is_vouched_for && is_alone));
        let has_phone = block.iter().skip(2).any(|cell| PHONE.is_match(self.sheet.text(&cell.span)));
        let is_letterhead = is_postal && has_phone && name.span.row < self.head_rows;
        features.measure("heads an address and a telephone", RARE * f32::from(is_letterhead));
        features.flag("has credentials", name.has_credentials);
        features.flag("is a company with credentials", name.is_company && name.has_credentials);
        features.flag("its block is a bare address", is_bare);
        features.flag("its block is a bare address, and no buyer is headed", is_bare && !has_buyer);
        features.measure("is addressed by another", OUTRIGHT * f32::from(is_addressee));
        let first = self.names.iter().find(|it| it.is_name);
        let signs = |it: &Found| {
            let is_at_foot =
                it.span.row >= self.head_rows.min(self.sheet.rows.len() / 2) && self.in_footer(it.span.row);
            let rest = &self.sheet.rows[it.span.row].text[it.span.range.end..];
            let is_firm =
                it.is_company || first.is_some_and(|first| first.key == it.key) || it.is_name && it.has_credentials;
            is_firm && is_at_foot && POSTAL.is_match(rest) && !self.is_bank(it)
        };
        let (own, others): (Vec<&Found>, Vec<&Found>) = self.names.iter().filter(|it| signs(it)).partition(is_own);
        features.measure("is at the foot with its address", RARE * f32::from(!own.is_empty()));
        let is_signed_to = is_bare && !has_buyer && own.is_empty() && !others.is_empty();
        features.measure("is a bare address, and another is at the foot", OUTRIGHT * f32::from(is_signed_to));
        features.flag("a buyer is headed", has_buyer);
        features.flag("is under the buyer", self.headed.buyer.is_some_and(|buyer| buyer.row < name.span.row));
    }
}

fn terms(place: &str, phrase: &Phrase, features: &mut Features) {
    TELLING.iter().filter(|term| phrase.has(**term)).for_each(|term| features.flag(format!("{place} {term:?}"), true));
}

fn is_jumbled(word: &str) -> bool {
    word.chars().zip(word.chars().skip(1)).any(|(a, b)| a.is_lowercase() && b.is_uppercase())
}
