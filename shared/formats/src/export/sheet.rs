//! CSV in which no cell runs as a formula.

use std::fmt::Display;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub(super) struct Cell(String);

/// Text from a document or a person. A spreadsheet that splits at `;` finds no formula in it either.
pub(super) fn text(text: impl AsRef<str>) -> Cell {
    let defuse = |part: &str| {
        let starts_formula =
            part.trim_start_matches(|c: char| c.is_whitespace() || c == '"').starts_with(FORMULA_STARTS);
        format!("{}{part}", if starts_formula { "'" } else { "" })
    };
    Cell(text.as_ref().replace(char::is_control, " ").split(';').map(defuse).collect::<Vec<_>>().join(";"))
}

/// A number, a date or a code of our own.
pub(super) fn value(value: impl Display) -> Cell {
    Cell(value.to_string())
}

pub(super) fn maybe(cell: Option<Cell>) -> Cell {
    cell.unwrap_or(Cell(String::new()))
}

pub(super) fn write<const COLUMNS: usize>(
    header: [&str; COLUMNS],
    rows: impl IntoIterator<Item = [Cell; COLUMNS]>,
) -> String {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
    let rows = rows.into_iter().map(|row| row.map(|Cell(cell)| cell));
    // Rows of one length, written to memory, cannot fail.
    let _ = [header.map(str::to_owned)].into_iter().chain(rows).try_for_each(|row| writer.write_record(row));
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}
