//! Which of the things on a page that look like a currency's sign or code are one.

use std::ops::Range;

use super::amount::Numeral;
use super::currency::Sign;
use super::roles::{Role, role_of};
use super::sheet::{Cell, Sheet, Span, TextRow};
use super::words::Term;

pub fn find(sheet: &Sheet) -> Vec<(Span, &'static Sign)> {
    let rows = sheet.rows.iter().enumerate();
    let signs = rows.flat_map(|(row, text)| text.signs.iter().map(move |(range, sign)| (row, range.clone(), *sign)));
    let signs = signs.map(|(row, range, sign)| (Span { row, range }, sign));
    signs.filter(|(span, sign)| !is_slashed_zero(sheet, span, sign) && is_currency(sheet, span, sign)).collect()
}

fn is_currency(sheet: &Sheet, span: &Span, sign: &Sign) -> bool {
    let (row, range) = (&sheet.rows[span.row], &span.range);
    let is_symbol = !sign.text.contains(|c: char| c.is_ascii_alphabetic());
    let in_label = row.text[..range.start].ends_with('(') && row.text[range.end..].starts_with(')');
    let ends_weekdays = !is_symbol && row.text[..range.start].trim_end_matches(['-', '.', ' ']).ends_with("Mo");
    // On a scan, a lone symbol may be a speck.
    let needs_amount = sign.needs_amount || !row.exact && sign.text.chars().count() == 1 && !row.phrase.has_terms();
    // Addresses and permits have abbreviations that are also codes.
    let in_code = |cell: &Cell| {
        sheet.text(&cell.span).contains(char::is_numeric) && !cell.phrase.has_any(&[Term::Total, Term::Aside])
    };
    let is_abbreviation = !is_symbol
        && !row.exact
        && row.numerals.iter().all(|n| n.decimals == 0)
        && sheet.cell_of(span).is_some_and(in_code);
    !needs_amount && !is_abbreviation || in_label || !ends_weekdays && is_beside_amount(row, range, is_symbol)
}

fn is_beside_amount(row: &TextRow, sign: &Range<usize>, is_symbol: bool) -> bool {
    let is_amount = |numeral: &&Numeral| {
        numeral.decimals >= 2 || is_symbol || role_of(&row.phrase) != Role::Unlabelled && row.phrase.is_plain()
    };
    row.numerals.iter().filter(is_amount).any(|n| row.sign_beside(&n.range).is_some_and(|(at, _)| at == sign))
}

/// The recogniser reads a slashed zero as `€`.
fn is_slashed_zero(sheet: &Sheet, span: &Span, sign: &Sign) -> bool {
    let (row, range) = (&sheet.rows[span.row], &span.range);
    let (before, after) = (&row.text[..range.start], &row.text[range.end..]);
    let lacks_digit = || row.numerals.iter().any(|n| n.range.end == range.start && n.decimals == 1);
    let is_in_number = before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric);
    !row.exact && sign.text == "€" && sheet.mark.is_some() && (lacks_digit() || is_in_number)
}
