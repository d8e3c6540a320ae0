//! Who issued a document, and to whom.

use super::blocks::{block_under, holds};
use super::figures::Figure;
use super::naming::{POSTAL, has_legal_form, is_address, name_of};
use super::sellers::{self, LETTERHEAD_ROWS, MAX_NAMES};
use super::sheet::{Cell, Sheet, Span};
use super::words::Term;
use countersign_core::names;

#[derive(Clone, Debug, Default)]
pub struct Parties {
    /// What may be the seller's name, the likeliest first.
    pub sellers: Vec<Span>,
    pub buyer: Option<Span>,
    /// The cells of the buyer's name and addresses.
    pub buyer_cells: Vec<Span>,
}

impl Parties {
    pub fn find(sheet: &Sheet, figures: &[Figure]) -> Self {
        let mut parties = Self::default();
        for (heading, block) in blocks(sheet, &[Term::Buyer, Term::ShipTo]).filter(|_| sheet.is_letter) {
            let name = name_in(sheet, heading, &block).filter(|_| !heading.phrase.has(Term::ShipTo));
            parties.buyer = parties.buyer.or(name);
            parties.buyer_cells.extend(block.iter().map(|cell| cell.span.clone()));
        }
        let unlabelled = sellers::by_merit(sheet, figures, &parties.buyer_cells, parties.buyer.is_some());
        let has_company = unlabelled.first().is_some_and(|name| has_legal_form(sheet, sheet.text(name)));
        let labelled = blocks(sheet, &[Term::Seller]).filter(|_| sheet.is_letter).filter_map(|(heading, block)| {
            let name = name_in(sheet, heading, &block)?;
            // On a company's invoice, "seller" may head the name of its clerk.
            let has_address = block.iter().any(|cell| is_address(sheet, sheet.text(&cell.span), &cell.phrase));
            let is_party = has_address || has_legal_form(sheet, sheet.text(&name)) || name.row == heading.span.row;
            (is_party || !has_company).then_some(name)
        });
        parties.sellers = labelled.chain(unlabelled).collect();
        if sheet.is_letter && parties.buyer.is_none() {
            parties.take_addressee(sheet, figures);
        }
        let buyer = parties.buyer.as_ref().map(|buyer| sheet.text(buyer)).unwrap_or_default();
        parties.sellers.retain(|seller| !names::same_vendor(sheet.text(seller), buyer));
        parties
    }

    pub fn is_buyers(&self, span: &Span) -> bool {
        holds(&self.buyer_cells, span)
    }

    /// A letter's address window has no heading: it is another company's name over an address.
    fn take_addressee(&mut self, sheet: &Sheet, figures: &[Figure]) {
        let Some(seller) = self.sellers.first().map(|seller| sheet.text(seller)) else { return };
        let body = figures.iter().map(Figure::row).find(|row| *row > LETTERHEAD_ROWS).unwrap_or(usize::MAX);
        let others = self.sellers.iter().filter(|name| name.row < body && !names::resemble(sheet.text(name), seller));
        let addressee = others.filter(|name| has_legal_form(sheet, sheet.text(name))).find_map(|name| {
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
        let phrase = sheet.phrase(label);
        let only_party = phrase.has_only(&[terms, &[Term::Name, Term::Street, Term::Description]].concat());
        phrase.has_any(terms) && phrase.is_plain() && only_party && !label.contains(char::is_numeric)
    };
    let headings = sheet.cells().filter(move |cell| cell.phrase.has_any(terms)).filter(is_heading);
    headings.take(MAX_NAMES).map(|heading| (heading, block_under(sheet, heading)))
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
