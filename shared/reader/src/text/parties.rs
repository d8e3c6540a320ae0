//! Who issued a document, and to whom.

use super::blocks::{block_under, holds};
use super::figures::Figure;
use super::naming::{POSTAL, has_legal_form, is_address, name_of};
use super::sellers::{self, Drawn, Headed, LETTERHEAD_ROWS, MAX_NAMES, Name};
use super::sheet::{Cell, Sheet, Span};
use super::words::Term;
use crate::scorer::{Model, Models};
use countersign_core::names;
use countersign_core::page::Page;
use countersign_core::proposal::Printed;

/// The field in the reader's models.
pub const SELLER: &str = "seller";
/// These head a party only where they stand alone, or before a company.
const BARE_HEADINGS: [(&str, Term); 2] = [("to an aan till para à", Term::Buyer), ("from von van från", Term::Seller)];
const INLINE_HEADINGS: [&str; 6] = ["sold by ", "sold to ", "bill to ", "billed to ", "invoice to ", "verkauft von "];
const TITLES: &str = "mr mrs ms miss herr herrn frau monsieur madame mme dhr mevr mevrouw sr sra sig sigra";
const YOUR: [&str; 8] = ["your", "ihr", "ihre", "uw", "votre", "vostra", "su", "ert"];

#[derive(Clone, Debug, Default)]
pub struct Parties {
    /// What may be the seller's name, the likeliest first.
    pub names: Vec<Name>,
    pub drawn: Drawn,
    pub buyer: Option<Span>,
    /// The cells of the buyer's name and addresses.
    pub buyer_cells: Vec<Span>,
}

impl Parties {
    pub fn find(sheet: &Sheet, figures: &[Figure], first_page: Option<&Page>, models: &Models) -> Self {
        let mut parties = Self::default();
        let mut addressees = Vec::new();
        for (heading, block) in blocks(sheet, &[Term::Buyer, Term::ShipTo]).filter(|_| sheet.is_letter) {
            let name = name_in(sheet, heading, &block);
            addressees.extend(name.clone());
            parties.buyer = parties.buyer.or(name.filter(|_| !heading.phrase.has(Term::ShipTo)));
            parties.buyer_cells.extend(block.iter().map(|cell| cell.span.clone()));
        }
        parties.buyer_cells.extend(buyers_numbers(sheet));
        let sellers = blocks(sheet, &[Term::Seller]).filter(|_| sheet.is_letter).filter_map(|(heading, block)| {
            let name = name_in(sheet, heading, &block)?;
            // "Seller" may head the name of a clerk.
            let has_address = block.iter().any(|cell| is_address(sheet, sheet.text(&cell.span), &cell.phrase));
            (has_address || has_legal_form(sheet, sheet.text(&name)) || name.row == heading.span.row).then_some(name)
        });
        let sellers: Vec<Span> = sellers.collect();
        let headed = Headed {
            sellers: &sellers,
            buyer: parties.buyer.as_ref(),
            buyer_cells: &parties.buyer_cells,
            addressees: &addressees,
        };
        parties.names = sellers::weighed(sheet, figures, &headed, models.of(SELLER));
        if let Some(page) = first_page {
            parties.look_at_artwork(page, sheet, models.of(SELLER));
        }
        if sheet.is_letter && parties.buyer.is_none() {
            parties.take_addressee(sheet, figures);
        }
        parties
    }

    pub fn seller(&self) -> Option<&Span> {
        self.names.first().map(|name| &name.span)
    }

    fn look_at_artwork(&mut self, page: &Page, sheet: &Sheet, model: &Model) {
        let is_settled = |name: &Name| name.is_vouched_for && model.is_sure(name.probability, true);
        if !self.names.first().is_some_and(is_settled) {
            self.drawn = Drawn::of(page, sheet, &self.names);
        }
    }

    /// The likeliest name, of the text or of a picture.
    pub fn likeliest(&self, sheet: &Sheet, model: &Model) -> Option<Printed> {
        let first = self.names.first();
        let has_rival = first.is_some_and(|name| model.is_sure(name.probability, true));
        match &self.drawn {
            Drawn::Seconds(place) => Some(self.names[*place].printed(sheet)),
            Drawn::Names { name, is_sure } if *is_sure || !has_rival => Some(name.clone()),
            _ => first.map(|name| name.printed(sheet)),
        }
    }

    pub fn is_buyers(&self, span: &Span) -> bool {
        holds(&self.buyer_cells, span)
    }

    /// A letter's address window has no heading: it is another company's name over an address.
    fn take_addressee(&mut self, sheet: &Sheet, figures: &[Figure]) {
        // Beside a brand's logo, a company in the text may be the brand's own.
        let drawn = match &self.drawn {
            Drawn::Names { name, is_sure: true } if has_legal_form(sheet, &name.text) => Some(name.text.as_str()),
            _ => None,
        };
        let Some(seller) = drawn.or(self.seller().map(|seller| sheet.text(seller))) else { return };
        let body = figures.iter().map(Figure::row).find(|row| *row > LETTERHEAD_ROWS).unwrap_or(usize::MAX);
        let others = self.names.iter().map(|name| &name.span);
        let others = others.filter(|name| name.row < body && !names::resemble(sheet.text(name), seller));
        let addressee = others.filter(|name| has_legal_form(sheet, sheet.text(name))).find_map(|name| {
            let block = block_under(sheet, sheet.cell_of(name)?);
            let postal = block.iter().skip(1).take(4).position(|cell| POSTAL.is_match(sheet.text(&cell.span)))?;
            Some((name.clone(), block.iter().take(postal + 3).map(|cell| cell.span.clone()).collect::<Vec<_>>()))
        });
        if let Some((name, cells)) = addressee.or_else(|| private_addressee(sheet, seller)) {
            self.buyer = Some(name);
            self.buyer_cells.extend(cells);
        }
    }
}

/// A person with a title, right over a street and a town, and under no company's name.
fn private_addressee(sheet: &Sheet, seller: &str) -> Option<(Span, Vec<Span>)> {
    let has_title = |cell: &&Cell| {
        let text = sheet.text(&cell.span);
        let is_title = |word: &str| TITLES.split(' ').any(|title| title == names::fold(word));
        text.split_once(' ').is_some_and(|(first, _)| is_title(first)) && !names::resemble(text, seller)
    };
    let is_under_company = |cell: &Cell| {
        let above = sheet.cell_above(cell.span.row, cell.region, 1).filter(|above| block_under(sheet, above).len() > 1);
        above
            .map(|above| sheet.text(&above.span))
            .is_some_and(|text| !POSTAL.is_match(text) && !names::resemble(text, seller))
    };
    let letterhead = sheet.cells().take_while(|cell| cell.span.row < 2 * LETTERHEAD_ROWS);
    letterhead.filter(has_title).filter(|cell| !is_under_company(cell)).find_map(|cell| {
        let block = block_under(sheet, cell);
        let postal =
            block.iter().take(4).position(|cell| POSTAL.is_match(sheet.text(&cell.span))).filter(|at| *at >= 2)?;
        let has_company = block[..postal].iter().any(|cell| has_legal_form(sheet, sheet.text(&cell.span)));
        (!has_company).then(|| (cell.span.clone(), block[..=postal].iter().map(|cell| cell.span.clone()).collect()))
    })
}

/// "Your VAT number" and "customer's tax ID", wherever they stand, with the cell that has the number.
fn buyers_numbers(sheet: &Sheet) -> impl Iterator<Item = Span> {
    let is_caption = |cell: &&Cell| {
        let opening = sheet.text(&cell.span).split(' ').next().unwrap_or_default();
        let is_tax_number =
            cell.phrase.has(Term::Registration) || cell.phrase.has(Term::Tax) && cell.phrase.has(Term::Number);
        is_tax_number && (YOUR.contains(&names::fold(opening).as_str()) || sheet.phrase(opening).has(Term::Buyer))
    };
    sheet.cells().filter(is_caption).take(MAX_NAMES).filter_map(|caption| {
        let row = sheet.rows[caption.span.row].cells.iter();
        let mut cells = row.skip_while(|cell| cell.span != caption.span).take(2).chain(sheet.cell_below(caption));
        cells.find(|cell| sheet.text(&cell.span).contains(char::is_numeric)).map(|cell| cell.span.clone())
    })
}

/// Each heading that has one of `terms`, with its cells from the heading on.
fn blocks<'a>(sheet: &'a Sheet, terms: &'a [Term]) -> impl Iterator<Item = (&'a Cell, Vec<&'a Cell>)> {
    let is_heading = move |cell: &&Cell| {
        let text = sheet.text(&cell.span);
        let label = &text[..end_of_label(text).unwrap_or(text.len())];
        let phrase = sheet.phrase(label);
        let only_party =
            phrase.has_only(&[terms, &[Term::Name, Term::Street, Term::Description, Term::Attention]].concat());
        phrase.has_any(terms) && phrase.is_plain() && only_party && !label.contains(char::is_numeric)
    };
    let is_bare_heading = move |cell: &Cell| {
        if cell.span.row >= 2 * LETTERHEAD_ROWS {
            return false;
        }
        let whole = sheet.text(&cell.span);
        let before_company = whole.split_once(": ").filter(|(_, rest)| has_legal_form(sheet, rest));
        let text = before_company.map_or(whole, |(label, _)| label).trim_end_matches([':', ',']).to_lowercase();
        let is_it =
            BARE_HEADINGS.iter().any(|(words, term)| terms.contains(term) && words.split(' ').any(|word| word == text));
        // A period and a journey have them too.
        is_it && block_under(sheet, cell).iter().any(|cell| is_address(sheet, sheet.text(&cell.span), &cell.phrase))
    };
    let headings =
        sheet.cells().filter(move |cell| cell.phrase.has_any(terms) && is_heading(cell) || is_bare_heading(cell));
    headings.take(MAX_NAMES).map(|heading| (heading, block_under(sheet, heading)))
}

/// At its colon, or after a heading of two words that needs none.
fn end_of_label(text: &str) -> Option<usize> {
    let heading =
        INLINE_HEADINGS.iter().find(|it| text.get(..it.len()).is_some_and(|own| own.eq_ignore_ascii_case(it)));
    text.find(':').or(heading.map(|heading| heading.len() - 1))
}

fn name_in(sheet: &Sheet, heading: &Cell, block: &[&Cell]) -> Option<Span> {
    let after_colon = |cell: &Cell| {
        let start = cell.span.range.start + end_of_label(sheet.text(&cell.span))? + 1;
        Some(Span { row: cell.span.row, range: start..cell.span.range.end })
    };
    let called_name = block.iter().position(|cell| cell.phrase.has(Term::Name) && cell.span != heading.span);
    let cells = block[called_name.unwrap_or_default()..].iter();
    let mut spans =
        cells.filter_map(|cell| after_colon(cell).or((cell.span != heading.span).then(|| cell.span.clone())));
    spans.find_map(|span| name_of(sheet, &span))
}
