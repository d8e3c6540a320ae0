//! A table, with its headings again on each page.

use super::pages::{HEIGHT, INK, Pages, RULE, SHADE, Style, WIDTH};
use crate::letters::blocks::{Column, Table};

const CELL: Style = Style::regular(8.5);
const STRONG: Style = Style::bold(8.5);
const PADDING: f32 = 4.0;
const ROWS_KEPT_TOGETHER: usize = 12;

/// The room that a table's first rows need, so that a short table is not split.
pub fn kept_together(table: &Table) -> f32 {
    table.rows.len().min(ROWS_KEPT_TOGETHER) as f32 * (CELL.leading() + 2.0 * PADDING)
}

pub fn set(pages: &mut Pages, table: &Table) {
    let headings: Vec<String> = table.columns.iter().map(|column| column.heading.to_owned()).collect();
    let headings = Row::new(pages, &table.columns, &headings, STRONG);
    let rows = table.rows.iter().map(|cells| (cells, CELL)).chain(table.total.iter().map(|cells| (cells, STRONG)));
    for (at, (cells, style)) in rows.enumerate() {
        let row = Row::new(pages, &table.columns, cells, style);
        if pages.make_room(row.height() + headings.height()) || at == 0 {
            pages.fill(0.0, pages.y, (WIDTH, headings.height()), SHADE);
            headings.set(pages, &table.columns);
        }
        row.set(pages, &table.columns);
        let is_above_total = at + 1 == table.rows.len() && table.total.is_some();
        pages.fill(0.0, pages.y, (WIDTH, 0.5), if is_above_total { INK } else { RULE });
    }
    pages.y += PADDING;
}

struct Row {
    cells: Vec<Vec<String>>,
    style: Style,
}

impl Row {
    fn new(pages: &Pages, columns: &[Column], cells: &[String], style: Style) -> Self {
        let wrap = |(cell, column): (&String, &Column)| match cell.parse::<rust_decimal::Decimal>() {
            // An amount that broke in two would read as another.
            Ok(_) => vec![cell.clone()],
            Err(_) => pages.wrap(cell, style, width(column) - 2.0 * PADDING),
        };
        Self { cells: cells.iter().zip(columns).map(wrap).collect(), style }
    }

    fn lines(&self) -> usize {
        self.cells.iter().map(Vec::len).max().unwrap_or_default()
    }

    /// A row taller than half a page starts where it is, and runs on.
    fn height(&self) -> f32 {
        (self.lines() as f32 * self.style.leading() + 2.0 * PADDING).min(HEIGHT / 2.0)
    }

    fn set(&self, pages: &mut Pages, columns: &[Column]) {
        pages.y += PADDING;
        for line in 0..self.lines() {
            pages.make_room(self.style.leading());
            let mut left = 0.0;
            for (cell, column) in self.cells.iter().zip(columns) {
                if let Some(text) = cell.get(line) {
                    let indent = if column.is_figure {
                        width(column) - PADDING - pages.width(text, self.style)
                    } else {
                        PADDING
                    };
                    pages.text(left + indent, pages.y, text, self.style);
                }
                left += width(column);
            }
            pages.y += self.style.leading();
        }
        pages.y += PADDING;
    }
}

fn width(column: &Column) -> f32 {
    WIDTH * f32::from(column.percent) / 100.0
}
