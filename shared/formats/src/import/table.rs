//! Finds the separator and the header, and gives the rows below it.

use countersign_core::names::fold;
use csv::StringRecord;

use super::error::ImportError;
use super::text::text;

const SEPARATORS: [u8; 4] = *b",;\t|";
/// A title and notes above the header may take this many rows.
const MAX_TITLE_ROWS: usize = 50;
const MAX_ROWS: usize = 200_000;
const MAX_COLUMNS: usize = 500;
/// Of a last row that only adds up the others.
const SUM_LABELS: [&str; 5] = ["total", "grandtotal", "sum", "summe", "gesamt"];

/// What a column may be called, in any case and spacing. The first is its name in messages and in the manual.
pub type Names = &'static [&'static str];

pub struct Table {
    pub separator: u8,
    pub header: Row,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub number: u64,
    cells: StringRecord,
}

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub place: usize,
    pub name: &'a str,
}

impl Table {
    /// The header is the row that names the most of the `required` columns.
    pub fn read(bytes: &[u8], required: &[Names]) -> Result<Self, ImportError> {
        let text = text(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
        let (separator, skipped) = find_header(&text, required)?;
        let mut all = rows(&text, separator).skip(skipped);
        let header = all.next().ok_or(ImportError::Empty)?;
        if header.cells.len() > MAX_COLUMNS {
            return Err(header.error(format!("the header has more than {MAX_COLUMNS} columns")));
        }
        let width = header.width();
        let mut rows = Vec::new();
        for row in all.filter(|row| row.width() > 0 && !row.cells().eq(header.cells())) {
            if row.width() > width {
                let separator = char::from(separator);
                return Err(row.error(format!(
                    "it has more cells than the header's {width}: put quotes around a cell that holds {separator:?}"
                )));
            }
            if rows.len() == MAX_ROWS {
                return Err(row.error(format!("a file may have {MAX_ROWS} rows: split it")));
            }
            rows.push(row);
        }
        rows.pop_if(|row| row.is_sum());
        let last = rows.last().ok_or(ImportError::Empty)?;
        if last.cells.iter().next_back().is_some_and(|cell| cell.contains('\n')) && !text.trim_end().ends_with('"') {
            return Err(last.error("a quote is opened here and never closed"));
        }
        Ok(Self { separator, header, rows })
    }

    /// The column under the earliest of `names` that the header has.
    pub fn column(&self, names: Names) -> Result<Option<Column<'_>>, ImportError> {
        for name in names {
            let mut found = self.columns().filter(|column| fold(column.name) == fold(name));
            match (found.next(), found.next()) {
                (Some(_), Some(twin)) => {
                    return Err(self.header.error(format!("two columns are called {:?}", twin.name)));
                }
                (Some(column), None) => return Ok(Some(column)),
                _ => {}
            }
        }
        Ok(None)
    }

    pub fn required(&self, names: Names) -> Result<Column<'_>, ImportError> {
        self.column(names)?.ok_or_else(|| missing(&[names]))
    }

    pub fn columns(&self) -> impl Iterator<Item = Column<'_>> {
        self.header.cells().enumerate().map(|(place, name)| Column { place, name })
    }
}

impl Row {
    pub fn cell(&self, column: Column) -> &str {
        self.cells.get(column.place).map_or("", unwrapped)
    }

    pub fn filled(&self, column: Column) -> Result<&str, ImportError> {
        Some(self.cell(column))
            .filter(|cell| !cell.is_empty())
            .ok_or_else(|| self.error_in(column, "the cell is empty"))
    }

    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(unwrapped)
    }

    /// Up to the last cell that holds something.
    fn width(&self) -> usize {
        self.cells().zip(1..).filter(|(cell, _)| !cell.is_empty()).last().map_or(0, |(_, width)| width)
    }

    pub fn error(&self, cause: impl Into<String>) -> ImportError {
        ImportError::Row { row: self.number, cause: cause.into() }
    }

    pub fn error_in(&self, column: Column, cause: impl std::fmt::Display) -> ImportError {
        self.error(format!("column {}: {cause}", column.name))
    }

    fn is_sum(&self) -> bool {
        let mut filled = self.cells().filter(|cell| !cell.is_empty());
        filled.next().is_some_and(|label| SUM_LABELS.contains(&fold(label).as_str()))
            && filled.all(|cell| !cell.contains(char::is_alphabetic))
    }

    fn has(&self, names: Names) -> bool {
        self.cells().take(MAX_COLUMNS).map(fold).any(|heading| names.iter().any(|name| fold(name) == heading))
    }
}

/// Without the `="0042"` or `'0042` by which exports keep a spreadsheet from reading text as a number.
fn unwrapped(cell: &str) -> &str {
    let cell = cell.trim();
    let formula = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    // A space after the separator hides the quotes from the CSV parser.
    let quoted = || cell.strip_prefix('"')?.strip_suffix('"').filter(|inner| !inner.contains('"'));
    let marked = || cell.strip_prefix('\'').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || c == '-'));
    formula.or_else(quoted).or_else(marked).unwrap_or(cell)
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    // Valid text in memory, with rows of any length, leaves the parser nothing to fail on.
    reader.into_records().flatten().map(move |cells| {
        // The parser places a row where the empty lines before it begin.
        let (line, byte) = cells.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let empty_lines = text.bytes().skip(byte).take_while(|byte| *byte == b'\n').count();
        Row { number: line + empty_lines as u64, cells }
    })
}

/// The separator, and how many rows stand above the header.
fn find_header(text: &str, required: &[Names]) -> Result<(u8, usize), ImportError> {
    let mut best: Option<(u8, usize, Vec<Names>)> = None;
    for separator in SEPARATORS {
        for (skipped, row) in
            rows(text, separator).take(MAX_TITLE_ROWS + 1).enumerate().filter(|(_, row)| row.width() > 1)
        {
            let lacking: Vec<Names> = required.iter().copied().filter(|names| !row.has(names)).collect();
            if best.as_ref().is_none_or(|(_, _, fewest)| lacking.len() < fewest.len()) {
                best = Some((separator, skipped, lacking));
            }
        }
    }
    match best {
        Some((separator, skipped, lacking)) if lacking.is_empty() => Ok((separator, skipped)),
        Some((_, _, lacking)) => Err(missing(&lacking)),
        None => Err(missing(required)),
    }
}

fn missing(columns: &[Names]) -> ImportError {
    let names: Vec<&str> = columns.iter().filter_map(|names| names.first().copied()).collect();
    ImportError::Header(format!("the column{} {}", if names.len() == 1 { "" } else { "s" }, names.join(", ")))
}
