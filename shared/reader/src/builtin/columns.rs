//! The headings of an item table, and the cells under them.

use crate::text::figures::heads_items;
use crate::text::sheet::{Cell, TextRow};
use crate::text::words::{Phrase, Term};
use countersign_core::page::Region;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Column {
    Code,
    Description,
    Quantity,
    Price,
    TaxRate,
    Discount,
    Amount,
    Other,
}

pub struct Columns(Vec<(Column, Region)>);

impl Columns {
    /// Of a row that heads an item table.
    pub fn of(row: &TextRow) -> Option<Self> {
        heads_items(row).then(|| Self(row.cells.iter().map(|cell| (column(&cell.phrase), cell.region)).collect()))
    }

    pub fn has(&self, column: Column) -> bool {
        self.0.iter().any(|(own, _)| *own == column)
    }

    /// The heading that a box overlaps most, or else lies nearest to.
    pub fn over(&self, region: Region) -> Column {
        let shared = |heading: &Region| heading.shared_width(region);
        self.0.iter().max_by_key(|(_, heading)| shared(heading)).map_or(Column::Other, |(column, _)| *column)
    }

    pub fn cell<'a>(&self, row: &'a TextRow, column: Column) -> Option<&'a Cell> {
        row.cells.iter().find(|cell| self.over(cell.region) == column)
    }
}

fn column(heading: &Phrase) -> Column {
    use Term::*;
    match () {
        () if heading.has(Code) => Column::Code,
        () if heading.has(Description) => Column::Description,
        () if heading.has(Count) => Column::Quantity,
        () if heading.has(Discount) => Column::Discount,
        () if heading.has(Total) => Column::Amount,
        () if heading.has(Tax) && !heading.has_any(&[Including, Excluding]) => Column::TaxRate,
        () if heading.has(Price) => Column::Price,
        () if heading.has_any(&[Amount, Net, Gross, Subtotal]) => Column::Amount,
        () => Column::Other,
    }
}
