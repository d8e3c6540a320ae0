//! One pass down the pages, which gives each figure to its phone line.

use jiff::civil::Date;
use rust_decimal::Decimal;

use super::charges::{self, Entry, sum, sums, without_groups};
use super::column::{Column, Role};
use super::fields::{Field, Fields, Kind};
use super::lines::{Line, Numbers};
use super::table::Table;
use super::usage;
use super::words::{BALANCE, CARRIED, LINE, SERVICE_CHARGES, SUBTOTAL, WHOLE_BILL};
use crate::label::Label;
use crate::numbers::NumberIndex;
use crate::reading::period;
use crate::reading::words::{ONE_OFF, PART_MONTH};

/// From this many lines on, an amount that equals all charges before it is their sum, whatever its label.
const MIN_LINES_TO_SUM: usize = 3;

/// An amount that belongs to no phone line.
pub struct Loose {
    pub entry: Entry,
    /// It follows a phone line's charges, and so is not of the summary that opens the bill.
    pub in_details: bool,
}

pub fn walk(rows: &[Fields], near: Option<Date>) -> (Vec<Line>, Vec<Loose>) {
    let mut walk = Walk {
        rows,
        near,
        numbers: Numbers::of(rows),
        index: NumberIndex::default(),
        lines: Vec::new(),
        loose: Vec::new(),
        table: None,
        across: Vec::new(),
        stretch: None,
        stretches: 0,
        billed: Decimal::ZERO,
        one_off_heading: None,
    };
    let mut at = 0;
    while at < rows.len() {
        if let Some((table, taken)) = Table::headed_by(&rows[at..]) {
            walk.start_table(table);
            at += taken;
        } else {
            walk.row(at);
            at += 1;
        }
    }
    walk.end_stretch();
    (walk.lines, walk.loose)
}

/// The rows of one phone line that follow each other.
struct Stretch {
    line: usize,
    charges: Vec<Entry>,
    /// A total has ended its charges. Its use may still follow.
    is_summed: bool,
}

struct Walk<'a> {
    rows: &'a [Fields],
    near: Option<Date>,
    numbers: Numbers,
    index: NumberIndex,
    lines: Vec<Line>,
    loose: Vec<Loose>,
    table: Option<Table>,
    /// The headings of a table that gives each phone line a column.
    across: Vec<(&'a Field, Option<usize>)>,
    stretch: Option<Stretch>,
    stretches: usize,
    /// The sum of the stretches that have ended.
    billed: Decimal,
    /// Such as `One-time charges`. It says more about the rows under it than they do.
    one_off_heading: Option<&'a str>,
}

impl<'a> Walk<'a> {
    fn start_table(&mut self, table: Table) {
        let same = |old: &Table| old.columns.iter().map(|c| &c.label).eq(table.columns.iter().map(|c| &c.label));
        if table.has(Role::Number) && !table.lists_calls() && !self.table.as_ref().is_some_and(same) {
            self.end_stretch();
        }
        self.across.clear();
        self.table = Some(table);
    }

    fn row(&mut self, at: usize) {
        let row = &self.rows[at];
        let numbers = self.numbers_in(at);
        let has_figures = row.iter().any(|field| field.kind != Kind::LongNumber && !field.is_words());
        if self.table.as_ref().is_some_and(Table::lists_calls) {
            if row.len() > 2 && (has_figures || row[0].has_digit()) && numbers.first() != Some(&0) {
                return;
            }
            self.table =
                self.table.take().filter(|_| numbers.is_empty() && row.iter().all(|field| field.money().is_none()));
        }
        match numbers[..] {
            [_, _, ..] if !has_figures => return self.start_across(row, &numbers),
            [number, ..] => {
                self.table.iter_mut().filter(|_| has_figures).for_each(|table| table.learn_number_column(row, number));
                self.enter(&row[number], has_figures);
            }
            [] if !self.across.is_empty() && self.row_across(row) => return,
            [] if !has_figures => self.words(row),
            [] => {}
        }
        self.figures(at, numbers.first().map(|number| row[*number].region.left));
    }

    fn numbers_in(&self, at: usize) -> Vec<usize> {
        let row = &self.rows[at];
        let columns = self.table.as_ref().map(|table| table.columns_of(row)).unwrap_or_default();
        let above = at.checked_sub(1).map(|above| &self.rows[above]);
        (0..row.len())
            .filter(|field| self.numbers.is_line(row, *field, columns.get(*field).copied(), above, &self.index))
            .collect()
    }

    fn line_of(&mut self, number: &Field) -> usize {
        let line = self.index.find_or_insert(&number.text, self.lines.len());
        if line == self.lines.len() {
            self.lines.push(Line::new(number));
        }
        line
    }

    fn enter(&mut self, number: &Field, has_figures: bool) {
        let line = self.line_of(number);
        self.across.clear();
        if self.stretch.as_ref().is_some_and(|stretch| stretch.line == line && (!stretch.is_summed || !has_figures)) {
            return;
        }
        self.end_stretch();
        self.stretch = Some(Stretch { line, charges: Vec::new(), is_summed: false });
        if !has_figures {
            self.one_off_heading = None;
            self.table = self.table.take().filter(|table| table.has_row_per_charge() || table.has(Role::Number));
        }
    }

    fn end_stretch(&mut self) {
        let Some(stretch) = self.stretch.take() else { return };
        self.stretches += 1;
        let charges = without_groups(&stretch.charges);
        self.billed += sum(charges.iter().copied());
        let charged = charges.into_iter().filter(|charge| !charge.amount.is_zero());
        self.lines[stretch.line].charges.extend(charged.map(|charge| (self.stretches, charge.clone())));
    }

    /// A row of words is a heading, or the rest of a description.
    fn words(&mut self, row: &'a Fields) {
        let [only] = &row[..] else { return };
        let last = self.stretch.as_mut().and_then(|stretch| stretch.charges.last_mut());
        let is_next_row = |last: &&mut Entry| {
            last.start.page == only.region.page && only.region.top - last.start.bottom < last.start.height()
        };
        if let Some(last) = last.filter(is_next_row).filter(|_| is_rest_of_description(only, self.near)) {
            last.description = format!("{} {}", last.description, only.text);
            last.start.bottom = only.region.bottom;
        } else if !only.has_digit() && !only.label.has("continued|cont|fortsetzung|suite") {
            self.one_off_heading = only.label.has(ONE_OFF).then_some(only.text.as_str());
            if only.label.has(WHOLE_BILL) && only.label.words().count() <= 5 {
                self.end_stretch();
                self.table = None;
            }
        }
    }

    fn figures(&mut self, at: usize, number_left: Option<i32>) {
        let (row, is_numbered) = (&self.rows[at], number_left.is_some());
        let columns: Option<Vec<&Column>> = self.table.as_ref().map(|table| table.columns_of(row));
        let mut uses = usage::in_row(row, columns.as_deref());
        charges::keep_plain_uses(&mut uses, row, columns.as_deref().unwrap_or_default());
        let entries = match self.table.as_ref().zip(columns.as_deref()) {
            Some((table, columns)) if table.has_row_per_charge() => {
                charges::in_charge_row(row, columns, &uses).into_iter().collect()
            }
            Some((table, columns)) if table.has(Role::Number) && is_numbered => {
                charges::in_line_row(row, columns, &uses)
            }
            _ => charges::in_plain_row(row, &uses),
        };
        let in_table_of_lines = self.table.as_ref().is_some_and(|table| table.has(Role::Number));
        let sums_table = in_table_of_lines && !is_numbered && row[0].label.is_total();
        if let Some(stretch) = self.stretch.as_ref().filter(|_| !sums_table) {
            self.lines[stretch.line].uses.extend(uses);
        }
        for entry in entries {
            self.file(if is_numbered { Entry { number_left, ..entry } } else { self.with_row_above(entry, at) });
        }
    }

    /// A description may start in the row above its amount.
    fn with_row_above(&self, entry: Entry, at: usize) -> Entry {
        let above = at.checked_sub(1).map(|above| &self.rows[above][..]);
        let is_rest = entry.description.chars().next().is_none_or(|first| !first.is_uppercase());
        match above {
            Some([first])
                if is_rest
                    && first.is_words()
                    && first.text.starts_with(char::is_uppercase)
                    && (entry.description.is_empty()
                        || first.region.left <= entry.start.left + first.region.height()
                            && entry.start.left <= first.region.left + first.region.height()) =>
            {
                let description = format!("{} {}", first.text, entry.description).trim().to_owned();
                Entry { is_total: Label::new(&description).is_total(), start: first.region, description, ..entry }
            }
            _ => entry,
        }
    }

    fn file(&mut self, mut entry: Entry) {
        let (label, is_numbered) = (entry.label(), entry.number_left.is_some());
        if label.has(CARRIED) && label.words().count() <= 4 {
            return;
        }
        let number_column =
            self.table.iter().flat_map(|table| &table.columns).find(|column| column.role == Role::Number);
        let Some(stretch) = &mut self.stretch else { return self.set_loose(entry) };
        let is_of_all = !is_numbered && !stretch.charges.is_empty() && entry.amount >= sum(&stretch.charges);
        let sums_all = self.lines.len() >= MIN_LINES_TO_SUM
            && entry.amount == self.billed + sum(&stretch.charges)
            && !self.billed.is_zero();
        entry.is_total |= is_of_all && (sums_all || label.has(SERVICE_CHARGES) || label.has(SUBTOTAL));
        if entry.is_total {
            let charges = without_groups(&stretch.charges);
            let sums_line = sums(charges.iter().copied()).contains(&entry.amount);
            let is_part = label.has(SUBTOTAL) || label.words().count() > 1 && !label.has(LINE) && !label.has("for");
            if is_numbered || sums_line && !is_part {
                stretch.is_summed = !charges.is_empty();
                self.lines[stretch.line].totals.push(entry.clone());
            } else if entry.amount.abs() > sum(charges.into_iter().filter(|charge| charge.amount.is_sign_positive())) {
                stretch.is_summed = true;
            }
            return self.set_loose(entry);
        }
        let is_under_numbers = stretch.charges.first().is_some_and(|first| first.number_left.is_some())
            && number_column
                .is_some_and(|column| entry.start.left < column.region.right && column.region.left < entry.start.right);
        let is_of_account =
            label.has(BALANCE) && !label.has("device|equipment") || label.has(WHOLE_BILL) || is_under_numbers;
        if stretch.is_summed || !is_numbered && is_of_account {
            return self.set_loose(entry);
        }
        if let Some(heading) = self.one_off_heading {
            entry.description = format!("{heading}: {}", entry.description);
        }
        stretch.charges.push(entry);
    }

    fn set_loose(&mut self, entry: Entry) {
        let in_details = self.lines.iter().any(|line| !line.charges.is_empty())
            || self.stretch.as_ref().is_some_and(|stretch| !stretch.charges.is_empty());
        self.loose.push(Loose { entry, in_details });
    }

    fn start_across(&mut self, row: &'a Fields, numbers: &[usize]) {
        self.end_stretch();
        self.table = None;
        self.stretches += 1;
        self.across = row
            .iter()
            .enumerate()
            .map(|(at, field)| (field, numbers.contains(&at).then(|| self.line_of(field))))
            .collect();
    }

    /// False for a row that is no part of the table.
    fn row_across(&mut self, row: &[Field]) -> bool {
        let Some((name, cells)) = row.split_first().filter(|(name, cells)| name.is_words() && !cells.is_empty()) else {
            return false;
        };
        if name.label.has(BALANCE) || cells.len() == 1 && (name.label.is_total() || name.label.is_tax()) {
            self.across.clear();
            return false;
        }
        for cell in cells {
            let owner = self
                .across
                .iter()
                .max_by_key(|(heading, _)| cell.region.shared_width(heading.region))
                .and_then(|(_, line)| *line);
            let uses = usage::in_field(cell, &name.text);
            let entry = Entry::new(&[name], "", cell).filter(|entry| uses.is_empty() && !entry.amount.is_zero());
            let Some(line) = owner.map(|line| &mut self.lines[line]) else {
                entry.into_iter().filter(|entry| entry.is_total).for_each(|entry| self.set_loose(entry));
                continue;
            };
            line.uses.extend(uses);
            match entry {
                Some(entry) if entry.is_total => line.totals.push(entry),
                entry => line.charges.extend(entry.map(|entry| (self.stretches, entry))),
            }
        }
        true
    }
}

fn is_rest_of_description(field: &Field, near: Option<Date>) -> bool {
    let goes_on = field.text.starts_with(|c: char| c.is_lowercase() || c == '(');
    let is_short = field.label.words().count() <= 10;
    is_short
        && (goes_on || field.label.has(PART_MONTH) && field.has_digit() || period::find(&field.text, near).is_some())
}
