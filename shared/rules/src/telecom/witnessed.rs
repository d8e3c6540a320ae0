//! Finds a model's figures on the page, each under its own phone line.

use std::collections::HashSet;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::cell::Cell;
use super::figures::{data_mb, data_unit, is_dash, minutes, word_after};
use super::numbers::NumberIndex;
use super::period::Period;
use super::words::{ALLOWANCE, Label, VOICE};
use crate::page::Witness;
use crate::text::amount::{self, Notation};

/// A cell with what explains it.
struct Place<'a> {
    cell: Cell<'a>,
    page: u32,
    row: usize,
    /// The heading of its column.
    heading: String,
    /// The cells to its left and right.
    before: String,
    after: String,
}

pub(super) struct Evidence<'a> {
    /// By phone line. The last holds what stands under none.
    places: Vec<Vec<Place<'a>>>,
    rows: Vec<Vec<Cell<'a>>>,
    notation: Notation,
    /// A printed amount witnesses one charge, and a charge's description no use.
    taken: HashSet<(usize, i32)>,
}

impl<'a> Evidence<'a> {
    /// A figure belongs to the last phone number before it or, under a row of several, to the one above it.
    pub(super) fn new(witness: &'a Witness, numbers: &NumberIndex, lines: usize, notation: Notation) -> Self {
        let mut places: Vec<Vec<Place>> = (0..=lines).map(|_| Vec::new()).collect();
        let (mut rows, mut owners, mut headings) = (Vec::<Vec<Cell>>::new(), Vec::new(), Vec::new());
        let mut follows_heading = false;
        for (page, row) in (1..).zip(&witness.pages).flat_map(|(at, page)| page.rows.iter().map(move |row| (at, row))) {
            let cells = Cell::all(row);
            let named: Vec<_> =
                cells.iter().filter_map(|cell| Some((cell.clone(), numbers.find_in(cell.words)?))).collect();
            let is_heading = cells.len() > 1
                && cells.iter().all(|cell| {
                    cell.text.contains(char::is_alphabetic)
                        || cell.text.len() < 4 && !cell.text.contains(char::is_numeric)
                });
            let is_heading = is_heading
                && named.is_empty()
                && !cells.iter().any(|cell| cell.text.starts_with(char::is_numeric) || has_cents(&cell.text));
            if is_heading {
                headings.truncate(if follows_heading { headings.len() } else { 0 });
                headings.extend(cells.iter().cloned());
            }
            follows_heading = is_heading;
            if !named.is_empty() {
                owners = named;
            }
            for (column, cell) in cells.iter().enumerate() {
                let owner = owners.iter().max_by_key(|(number, _)| cell.overlap(number.region));
                let text_at = |column: Option<usize>| column.and_then(|at| cells.get(at)).map(|c| c.text.clone());
                places[owner.map_or(lines, |(_, line)| *line)].push(Place {
                    cell: cell.clone(),
                    page,
                    row: rows.len(),
                    heading: heading_over(cell, &headings),
                    before: text_at(column.checked_sub(1)).unwrap_or_default(),
                    after: text_at(Some(column + 1)).unwrap_or_default(),
                });
            }
            rows.push(cells);
        }
        Self { places, rows, notation, taken: HashSet::new() }
    }

    /// The account's own charges may stand anywhere.
    fn under(&self, line: Option<usize>) -> impl Iterator<Item = &Place<'a>> {
        line.map_or(&self.places[..], |line| &self.places[line..=line]).iter().flatten()
    }

    fn untaken(&self, line: Option<usize>) -> impl Iterator<Item = &Place<'a>> {
        self.under(line).filter(|place| !self.taken.contains(&(place.row, place.cell.region.left)))
    }

    fn shows(&self, place: &Place, wanted: Decimal) -> bool {
        amount::find(&place.cell.text).iter().any(|numeral| self.notation.money_of(numeral) == wanted)
    }

    pub(super) fn has_amount(&self, line: Option<usize>, wanted: Decimal) -> bool {
        self.under(line).any(|place| self.shows(place, wanted))
    }

    /// The charge's page, and its description as the page has it, so that no word can be left out.
    pub(super) fn take_charge(
        &mut self,
        line: Option<usize>,
        description: &str,
        amount: Decimal,
    ) -> Option<(u32, String)> {
        let wanted = Label::new(description);
        let says = |text: &str| {
            let label = Label::new(text);
            wanted.words().all(|word| label.words().any(|printed| printed == word))
        };
        let key = |row: usize, cell: &Cell| (row, cell.region.left);
        let (page, text, keys) = self.untaken(line).find_map(|place| {
            wanted.words().next().filter(|_| self.shows(place, amount))?;
            let own = self.rows[place.row].iter().find(|cell| says(&cell.text));
            let text = match own {
                Some(cell) if cell.region != place.cell.region => cell.text.clone(),
                _ if says(&place.heading) => place.heading.clone(),
                _ if says(&self.wrapped(place.row)) => description.to_owned(),
                _ => return None,
            };
            let keys = own.into_iter().chain([&place.cell]).map(|cell| key(place.row, cell));
            Some((place.page, text, keys.collect::<Vec<_>>()))
        })?;
        let is_total = Label::new(&text).is_total();
        (!is_total).then(|| self.taken.extend(keys)).map(|()| (page, text))
    }

    /// A row with its neighbours that have no amount of their own.
    fn wrapped(&self, row: usize) -> String {
        let near = self.rows.iter().enumerate().take(row + 2).skip(row.saturating_sub(1));
        let parts = near.filter(|(at, cells)| *at == row || !cells.iter().any(|cell| has_cents(&cell.text)));
        parts.flat_map(|(_, cells)| cells).map(|cell| format!("{} ", cell.text)).collect()
    }

    /// The use that `text` stands for, in the page's own unit.
    pub(super) fn data_mb(&self, line: usize, text: &str) -> Option<Decimal> {
        self.uses(line, text).find_map(|(label, figure)| {
            let unit = data_unit(&label).map(|(unit, _)| unit);
            let bare = figure.split_whitespace().take_while(|word| !word.contains(char::is_alphabetic));
            let in_cell = amount::find(&figure)
                .first()
                .and_then(|first| data_unit(word_after(&figure[first.range.end..])))
                .is_some();
            let figure =
                if in_cell { figure.clone() } else { format!("{} {}", bare.collect::<Vec<_>>().join(" "), unit?) };
            data_mb(&figure, self.notation)
        })
    }

    pub(super) fn minutes(&self, line: usize, text: &str) -> Option<Decimal> {
        self.uses(line, text).find_map(|(label, figure)| {
            let unit = word_after(figure.trim_start_matches(|c: char| !c.is_alphabetic()));
            let is_voice = Label::new(&format!("{label} {unit}")).has(VOICE) && data_unit(&label).is_none();
            minutes(&figure, self.notation).filter(|_| is_voice && data_unit(unit).is_none())
        })
    }

    /// Where the first number of `text` is printed as use: its label, and its cell from the number on.
    fn uses(&self, line: usize, text: &str) -> impl Iterator<Item = (String, String)> {
        let wanted = amount::find(text).first().map(|numeral| self.notation.number_of(numeral));
        let wants_none = wanted.is_none_or(|wanted| wanted.is_zero());
        self.untaken(Some(line)).flat_map(move |place| {
            let text = &place.cell.text;
            let mut found = Vec::new();
            let mut from = 0;
            if wants_none && is_dash(text) {
                found.push((place.heading.clone(), "0".to_owned()));
            }
            for numeral in amount::find(text) {
                let own = &text[from.min(numeral.range.start)..numeral.range.start];
                let is_word = |text: &str| !text.contains(char::is_numeric);
                let left = if own.is_empty() && is_word(&place.before) { &place.before } else { own };
                let right = if numeral.range.end == text.len() && is_word(&place.after) { &place.after } else { "" };
                let label = format!("{left} {}", if own.is_empty() { place.heading.as_str() } else { "" });
                let is_allowance = Label::new(&label).has(ALLOWANCE)
                    || own.trim_end().ends_with('/')
                    || Label::new(own).words().last().is_some_and(|word| Label::new(word).has("of|von|sur"));
                if Some(self.notation.number_of(&numeral)) == wanted && !is_allowance {
                    found.push((label, format!("{} {right}", &text[numeral.range.start..])));
                }
                from = numeral.range.end
                    + text[numeral.range.end..].find(word_after(&text[numeral.range.end..])).unwrap_or(0)
                    + word_after(&text[numeral.range.end..]).len();
            }
            found
        })
    }

    /// As one range, or as two dates that stand apart.
    pub(super) fn has_period(&self, period: Period, ends: [&str; 2], near: Option<Date>) -> bool {
        let mut apart = Vec::new();
        for cells in &self.rows {
            let text = cells.iter().map(|cell| cell.text.as_str()).collect::<Vec<_>>().join(" ");
            match Period::find(&text, near) {
                Some(printed) if printed.readings.contains(&period) => return true,
                Some(_) => {}
                None => apart.push(Label::new(&text)),
            }
        }
        ends.iter().all(|end| apart.iter().any(|row| row.without(&Label::new(end)).is_some()))
    }
}

fn has_cents(text: &str) -> bool {
    amount::find(text).iter().any(|numeral| numeral.decimals == 2)
}

fn heading_over(cell: &Cell, headings: &[Cell]) -> String {
    let over: Vec<&Cell> = headings.iter().filter(|heading| cell.overlap(heading.region) > 0).collect();
    let nearest = headings.iter().max_by_key(|heading| cell.overlap(heading.region)).filter(|_| over.is_empty());
    over.into_iter().chain(nearest).map(|heading| heading.text.as_str()).collect::<Vec<_>>().join(" ")
}
