//! Finds a model's figures on the page, each under its own phone line.

use std::collections::HashSet;

use countersign_core::bill::Period;
use countersign_reader::text::amount::{self, Notation, Numeral};
use countersign_reader::text::sheet::{Cell, Sheet, TextRow};
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::figures::{data_mb, data_unit, has_cents, is_dash, leads_to_whole, minutes, word_after};
use super::period;
use super::words::{ALLOWANCE, PART_OF, VOICE};
use crate::label::Label;
use crate::numbers::NumberIndex;

/// A cell with what explains it.
struct Place<'a> {
    cell: &'a Cell,
    text: &'a str,
    /// The heading of its column.
    heading: String,
    /// The nearest words to its left.
    before: &'a str,
    after: &'a str,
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
        let text = if is_dash(self.text) { "0" } else { self.text };
        let wordy = |text: &str| if text.contains(char::is_numeric) { String::new() } else { text.to_owned() };
        let (mut figures, mut from) = (Vec::new(), 0);
        for Numeral { range, .. } in amount::find(text) {
            let own = text.get(from..range.start).unwrap_or_default().trim();
            let label =
                if own.is_empty() { format!("{} {}", self.before, wordy(&self.heading)) } else { own.to_owned() };
            let next = wordy(self.after);
            let onwards =
                format!("{} {}", &text[range.start..], if Label::new(&next).words().count() == 1 { &next } else { "" });
            // In `5.7 of 10 GB` the unit is printed once.
            let mut words = onwards.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            let unit = words.find(|word| !Label::new(word).has(PART_OF)).unwrap_or_default().to_owned();
            let rest = &text[range.end..];
            from = text.len() - rest.trim_start().len() + word_after(rest).len();
            if !leads_to_whole(&text[..range.start]) && !Label::new(&label).has(ALLOWANCE) {
                figures.push(Figure { label, number: text[range].to_owned(), unit, onwards });
            }
        }
        figures
    }
}

pub struct Evidence<'a> {
    /// By phone line. The last holds what stands under none.
    places: Vec<Vec<Place<'a>>>,
    sheet: &'a Sheet,
    notation: Notation,
    /// A printed amount witnesses one charge, and a charge's description no use.
    taken: HashSet<(usize, usize)>,
}

impl<'a> Evidence<'a> {
    /// A figure belongs to the last phone number before it or, under a row of several, to the one above it.
    pub fn new(sheet: &'a Sheet, numbers: &NumberIndex, lines: usize, notation: Notation) -> Self {
        let mut places: Vec<Vec<Place>> = (0..=lines).map(|_| Vec::new()).collect();
        let (mut owners, mut headings) = (Vec::new(), Vec::new());
        let text = |cell: &Cell| sheet.text(&cell.span);
        for (at, row) in sheet.rows.iter().enumerate() {
            let line_in = |cell| numbers.find_in(&text(cell).split(' ').collect::<Vec<_>>());
            let named: Vec<_> = row.cells.iter().filter_map(|cell| Some((cell.region, line_in(cell)?))).collect();
            if !named.is_empty() {
                owners = named;
            } else if are_headings(row) {
                // Headings may take two rows.
                if !sheet.rows[..at].last().is_some_and(are_headings) {
                    headings.clear();
                }
                headings.extend(&row.cells);
            }
            for (column, cell) in row.cells.iter().enumerate() {
                let owner = owners.iter().max_by_key(|(number, _)| cell.region.shared_width(*number));
                let is_words = |text: &&str| text.contains(char::is_alphabetic) && !text.contains(char::is_numeric);
                places[owner.map_or(lines, |(_, line)| *line)].push(Place {
                    cell,
                    text: text(cell),
                    heading: headings_over(cell, &headings).map(text).collect::<Vec<_>>().join(" "),
                    before: row.cells[..column].iter().map(text).rfind(is_words).unwrap_or_default(),
                    after: row.cells.get(column + 1).map(text).unwrap_or_default(),
                });
            }
        }
        Self { places, sheet, notation, taken: HashSet::new() }
    }

    /// The account's own charges may stand anywhere.
    fn under(&self, line: Option<usize>) -> impl Iterator<Item = &Place<'a>> {
        line.map_or(&self.places[..], |line| &self.places[line..=line]).iter().flatten()
    }

    fn untaken(&self, line: Option<usize>) -> impl Iterator<Item = &Place<'a>> {
        self.under(line).filter(|place| !self.taken.contains(&key(place.cell)))
    }

    fn shows(&self, place: &Place, wanted: Decimal) -> bool {
        amount::find(place.text).iter().any(|numeral| self.notation.money_of(numeral) == wanted)
    }

    pub fn has_amount(&self, line: Option<usize>, wanted: Decimal) -> bool {
        self.under(line).any(|place| self.shows(place, wanted))
    }

    /// The charge's page, and its description as the page has it, so that no word can be left out.
    pub fn take_charge(&mut self, line: Option<usize>, description: &str, amount: Decimal) -> Option<(u32, String)> {
        let wanted = Label::new(description);
        let says = |text: &str| {
            let label = Label::new(text);
            wanted.words().all(|word| label.words().any(|printed| printed == word))
        };
        // `20` minutes are no witness for `20.00` while there is a better one.
        let mut likeliest_first = self.untaken(line).filter(|place| has_cents(place.text)).chain(self.untaken(line));
        let (page, text, keys) = likeliest_first.find_map(|place| {
            wanted.words().next().filter(|_| self.shows(place, amount))?;
            let own = self.sheet.rows[place.cell.span.row].cells.iter().find(|cell| says(self.sheet.text(&cell.span)));
            let text = match own {
                Some(cell) if cell.span != place.cell.span => self.sheet.text(&cell.span).to_owned(),
                _ if says(&place.heading) => place.heading.clone(),
                _ if says(&(self.wrapped(place.cell.span.row) + &place.heading)) => description.to_owned(),
                _ => return None,
            };
            let keys = own.into_iter().chain([place.cell]).map(key);
            Some((place.cell.region.page + 1, text, keys.collect::<Vec<_>>()))
        })?;
        drop(likeliest_first);
        let is_total = Label::new(&text).is_total();
        (!is_total).then(|| self.taken.extend(keys)).map(|()| (page, text))
    }

    /// A row with its neighbours that have no amount of their own.
    fn wrapped(&self, row: usize) -> String {
        let near = self.sheet.rows.iter().enumerate().take(row + 2).skip(row.saturating_sub(1));
        near.filter(|(at, other)| *at == row || !other.has_cents()).map(|(_, part)| format!("{} ", part.text)).collect()
    }

    /// The use that `text` stands for, in the page's own unit.
    pub fn data_mb(&self, line: usize, text: &str) -> Option<Decimal> {
        self.uses(line, text).find_map(|Figure { label, number, unit, .. }| {
            let (unit, _) = data_unit(&unit).or_else(|| data_unit(&label).filter(|_| unit.is_empty()))?;
            data_mb(&format!("{number} {unit}"), self.notation)
        })
    }

    pub fn minutes(&self, line: usize, text: &str) -> Option<Decimal> {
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
    pub fn has_period(&self, period: Period, ends: [&str; 2], near: Option<Date>) -> bool {
        let mut apart = Vec::new();
        for row in &self.sheet.rows {
            let text = row.text.replace('\t', " ");
            match period::find(&text, near) {
                Some(printed) if printed.readings.contains(&period) => return true,
                Some(_) => {}
                None => apart.push(Label::new(&text)),
            }
        }
        ends.iter().all(|end| apart.iter().any(|row| row.place_of(&Label::new(end)).is_some()))
    }
}

fn key(cell: &Cell) -> (usize, usize) {
    (cell.span.row, cell.span.range.start)
}

fn are_headings(row: &TextRow) -> bool {
    let is_words = |cell: &str| !cell.starts_with(char::is_numeric) && !is_dash(cell) && !has_cents(cell);
    row.cells.len() > 1 && row.text.split('\t').all(is_words)
}

/// Those that it overlaps, or else the nearest.
fn headings_over<'a>(cell: &Cell, headings: &[&'a Cell]) -> impl Iterator<Item = &'a Cell> {
    let shared = |heading: &&Cell| cell.region.shared_width(heading.region);
    let over: Vec<&Cell> = headings.iter().copied().filter(|heading| shared(heading) > 0).collect();
    let nearest = headings.iter().copied().max_by_key(shared).filter(|_| over.is_empty());
    over.into_iter().chain(nearest)
}
