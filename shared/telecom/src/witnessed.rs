//! Finds a model's figures on the page, each under its own phone line.

use std::collections::HashSet;

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::cell::Cell;
use super::figures::{data_mb, data_unit, has_cents, is_dash, minutes, word_after};
use super::numbers::NumberIndex;
use super::period::Period;
use super::words::{ALLOWANCE, Label, PART_OF, VOICE};
use countersign_core::page::Witness;
use countersign_reader::text::amount::{self, Notation, Numeral};

/// A cell with what explains it.
struct Place<'a> {
    cell: Cell<'a>,
    page: u32,
    row: usize,
    /// The heading of its column.
    heading: String,
    /// The nearest words to its left.
    before: String,
    after: String,
}

/// A number that may be a line's use.
struct Figure {
    label: String,
    number: String,
    unit: String,
    /// From the number on, for a time such as `8 h 6 min`.
    onwards: String,
}

impl Place<'_> {
    fn figures(&self) -> Vec<Figure> {
        let text = if is_dash(&self.cell.text) { "0" } else { self.cell.text.as_str() };
        let wordy = |text: &String| if text.contains(char::is_numeric) { String::new() } else { text.clone() };
        let (mut figures, mut from) = (Vec::new(), 0);
        for Numeral { range, .. } in amount::find(text) {
            let own = text.get(from..range.start).unwrap_or_default().trim();
            let label =
                if own.is_empty() { format!("{} {}", self.before, wordy(&self.heading)) } else { own.to_owned() };
            let next = wordy(&self.after);
            let onwards =
                format!("{} {}", &text[range.start..], if Label::new(&next).words().count() == 1 { &next } else { "" });
            // In `5.7 of 10 GB` the unit is printed once.
            let mut words = onwards.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            let unit = words.find(|word| !Label::new(word).has(PART_OF)).unwrap_or_default().to_owned();
            let rest = &text[range.end..];
            from = text.len() - rest.trim_start().len() + word_after(rest).len();
            let before = text[..range.start].trim_end();
            let is_whole =
                before.ends_with('/') || Label::new(before.rsplit(' ').next().unwrap_or_default()).has(PART_OF);
            if !is_whole && !Label::new(&label).has(ALLOWANCE) {
                figures.push(Figure { label, number: text[range].to_owned(), unit, onwards });
            }
        }
        figures
    }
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
        for (page, row) in (1..).zip(&witness.pages).flat_map(|(at, page)| page.rows.iter().map(move |row| (at, row))) {
            let cells = Cell::all(row);
            let named: Vec<_> =
                cells.iter().filter_map(|cell| Some((cell.region, numbers.find_in(cell.words)?))).collect();
            if !named.is_empty() {
                owners = named;
            } else if are_headings(&cells) {
                // Headings may take two rows.
                if !rows.last().is_some_and(|above| are_headings(above)) {
                    headings.clear();
                }
                headings.extend(cells.iter().cloned());
            }
            for (column, cell) in cells.iter().enumerate() {
                let owner = owners.iter().max_by_key(|(number, _)| cell.overlap(*number));
                let label = cells[..column]
                    .iter()
                    .rfind(|cell| cell.text.contains(char::is_alphabetic) && !cell.text.contains(char::is_numeric));
                places[owner.map_or(lines, |(_, line)| *line)].push(Place {
                    cell: cell.clone(),
                    page,
                    row: rows.len(),
                    heading: heading_over(cell, &headings),
                    before: label.map(|label| label.text.clone()).unwrap_or_default(),
                    after: cells.get(column + 1).map(|next| next.text.clone()).unwrap_or_default(),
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
        // `20` minutes are no witness for `20.00` while there is a better one.
        let mut likeliest_first =
            self.untaken(line).filter(|place| has_cents(&place.cell.text)).chain(self.untaken(line));
        let (page, text, keys) = likeliest_first.find_map(|place| {
            wanted.words().next().filter(|_| self.shows(place, amount))?;
            let own = self.rows[place.row].iter().find(|cell| says(&cell.text));
            let text = match own {
                Some(cell) if cell.region != place.cell.region => cell.text.clone(),
                _ if says(&place.heading) => place.heading.clone(),
                _ if says(&(self.wrapped(place.row) + &place.heading)) => description.to_owned(),
                _ => return None,
            };
            let keys = own.into_iter().chain([&place.cell]).map(|cell| key(place.row, cell));
            Some((place.page, text, keys.collect::<Vec<_>>()))
        })?;
        drop(likeliest_first);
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
        self.uses(line, text).find_map(|Figure { label, number, unit, .. }| {
            let (unit, _) = data_unit(&unit).or_else(|| data_unit(&label).filter(|_| unit.is_empty()))?;
            data_mb(&format!("{number} {unit}"), self.notation)
        })
    }

    pub(super) fn minutes(&self, line: usize, text: &str) -> Option<Decimal> {
        self.uses(line, text).find_map(|Figure { label, unit, onwards, .. }| {
            let words = format!("{label} {unit}");
            minutes(&onwards, self.notation).filter(|_| Label::new(&words).has(VOICE) && data_unit(&words).is_none())
        })
    }

    /// Wherever the first number of `text` is printed, other than as an allowance or in a charge.
    fn uses(&self, line: usize, text: &str) -> impl Iterator<Item = Figure> {
        let value = |text: &str| amount::find(text).first().map(|numeral| self.notation.number_of(numeral));
        let wanted = value(text).unwrap_or_default();
        self.untaken(Some(line)).flat_map(Place::figures).filter(move |figure| value(&figure.number) == Some(wanted))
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

fn are_headings(cells: &[Cell]) -> bool {
    let is_words =
        |cell: &Cell| !cell.text.starts_with(char::is_numeric) && !is_dash(&cell.text) && !has_cents(&cell.text);
    cells.len() > 1 && cells.iter().all(is_words)
}

fn heading_over(cell: &Cell, headings: &[Cell]) -> String {
    let over: Vec<&Cell> = headings.iter().filter(|heading| cell.overlap(heading.region) > 0).collect();
    let nearest = headings.iter().max_by_key(|heading| cell.overlap(heading.region)).filter(|_| over.is_empty());
    over.into_iter().chain(nearest).map(|heading| heading.text.as_str()).collect::<Vec<_>>().join(" ")
}
