//! A table, known by its row of headings.

use countersign_core::page::Region;

use super::column::{Column, Role};
use super::fields::{Field, Fields, Kind};
use super::usage;
use super::words::{AMOUNT, CALL_LIST, QUANTITY};
use crate::reading::figures::data_unit;
use crate::reading::words::{OVERAGE, PLAN};

#[derive(Clone, Debug)]
pub struct Table {
    pub columns: Vec<Column>,
}

impl Table {
    /// The table whose headings start these rows, and how many rows they take.
    pub fn headed_by(rows: &[Fields]) -> Option<(Self, usize)> {
        let first = rows.first().filter(|row| row.len() > 1 && could_head(row))?;
        let is_tight = |second: &&Fields| {
            let (upper, lower) = (first[0].region, second[0].region);
            let is_subheading = second.len() == 1 && lower.left < upper.right;
            upper.page == lower.page
                && lower.top - upper.bottom < upper.height()
                && could_head(second)
                && !is_subheading
        };
        let two_rows = rows.get(1).filter(is_tight).and_then(|second| Self::of(first, second));
        two_rows.map(|table| (table, 2)).or_else(|| Some((Self::of(first, &[])?, 1)))
    }

    fn of(upper: &[Field], lower: &[Field]) -> Option<Self> {
        let mut headings: Vec<(String, Region)> =
            upper.iter().map(|field| (field.text.clone(), field.region)).collect();
        for field in lower {
            match headings.iter_mut().find(|(_, region)| field.region.shared_width(*region) > 0) {
                Some((text, region)) => {
                    (*text, *region) = (format!("{text} {}", field.text), region.union(field.region))
                }
                None => headings.push((field.text.clone(), field.region)),
            }
        }
        headings.sort_by_key(|(_, region)| region.left);
        let table = Self { columns: headings.into_iter().map(Column::new).collect() };
        let is_charge = |column: &Column| [PLAN, OVERAGE, AMOUNT].iter().any(|list| column.label.has(list));
        let known = table.columns.iter().filter(|column| column.role != Role::Named || is_charge(column)).count();
        let has_values = [Role::Amount, Role::Total, Role::Use].iter().any(|role| table.has(*role))
            || table.columns.iter().any(|column| column.role == Role::Named && is_charge(column));
        (known >= 2 && has_values || table.lists_calls()).then_some(table)
    }

    pub fn has(&self, role: Role) -> bool {
        self.columns.iter().any(|column| column.role == role)
    }

    /// A heading such as `Service` does not say that its column holds phone numbers. The rows do.
    pub fn learn_number_column(&mut self, row: &[Field], number: usize) {
        let stands_alone = row.len() > 2 || self.columns.len() == 2;
        let is_over =
            |column: &&mut Column| column.role == Role::Named && row[number].region.shared_width(column.region) > 0;
        if stands_alone && !self.has(Role::Number) {
            self.columns.iter_mut().filter(is_over).take(1).for_each(|column| column.role = Role::Number);
        }
    }

    /// Single calls, whose numbers are other people's and whose costs another row has summed.
    pub fn lists_calls(&self) -> bool {
        let has = |list| self.columns.iter().any(|column| column.label.has(list));
        self.columns.len() > 2 && has(CALL_LIST) && has("date|datum|fecha|day")
    }

    /// Each row is one charge, as opposed to each column.
    pub fn has_row_per_charge(&self) -> bool {
        self.has(Role::Description) || self.columns.iter().any(|column| column.label.has(QUANTITY))
    }

    pub fn columns_of(&self, row: &[Field]) -> Vec<&Column> {
        if row.len() == self.columns.len() {
            return self.columns.iter().collect();
        }
        let over = |field: &Field| {
            // A long text starts in its own column and may run on under the next.
            let right = if field.is_words() { field.region.left + 2 * field.region.height() } else { i32::MAX };
            let shared = |column: &&Column| {
                field.region.shared_width(Region { right: column.region.right.min(right), ..column.region })
            };
            self.columns.iter().max_by_key(shared)
        };
        row.iter().filter_map(over).collect()
    }
}

/// Words only, though a plan's name such as `Team 10GB` may head a column.
fn could_head(row: &[Field]) -> bool {
    let is_name = |field: &Field| field.is_words() && data_unit(&field.text).is_some() && !field.text.contains(':');
    row.iter().all(|field| field.kind == Kind::Text && (!field.has_digit() || is_name(field)))
        && usage::in_row(row, None).is_empty()
}
