//! A few words anywhere on a page that change what all of it means.

use std::sync::LazyLock;

use regex::Regex;

use super::figures::{self, Figure, Role};
use super::pattern;
use super::sheet::{Cell, Sheet, Span};
use super::words::{self, Phrase, Term};

/// More are a sentence, such as one about the shop's terms.
const MAX_HINT_LETTERS: usize = 14;

/// How printed e-invoices give the type "credit note".
static CREDIT_TYPE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?i)(?:rechnungsart|invoice type|type code)[^0-9]{0,8}381(?-u:\b)|(?-u:\b)TD04(?-u:\b)")
});

/// Where the page says that its sale was declined, cancelled or only prepared.
pub fn void<'a>(sheet: &'a Sheet, figures: &[Figure]) -> Option<&'a Span> {
    // A pump reserves an amount first, and then prints the litres on the same slip.
    let has_goods = figures.iter().any(|figure| figure.role == Role::Unlabelled && !figure.label.has_terms())
        || figures.iter().any(|figure| figure.is(&[Role::Tax, Role::TaxTable]))
        || sheet.rows.iter().flat_map(|row| &row.numerals).any(|numeral| numeral.decimals == 3);
    let is_void = |phrase: &Phrase| phrase.has(Term::Void) || phrase.has(Term::Reserved) && !has_goods;
    let is_among_items = |row: usize| {
        let (above, below) = (figures::above(figures, row + 1), figures::below(figures, row));
        !above.is_empty() && below.iter().any(|f| f.role == Role::Total) && above.iter().all(|f| f.role != Role::Total)
    };
    let says_so = |cell: &&Cell| {
        let row = &sheet.rows[cell.span.row];
        let end = row.dates.iter().map(|date| date.range.start).find(|start| cell.span.range.contains(start));
        let text = &row.text[cell.span.range.start..end.unwrap_or(cell.span.range.end)];
        // One item may be cancelled.
        let is_of_item = cell.phrase.has_only(&[Term::Void]) && row.dates.is_empty() && is_among_items(cell.span.row);
        !is_of_item
            && text
                .split(':')
                .chain([text])
                .map(|part| sheet.phrase(part))
                .any(|phrase| is_void(&phrase) && phrase.is_plain())
    };
    sheet.cells().filter(|cell| is_void(&cell.phrase)).find(says_so).map(|cell| &cell.span)
}

/// A row by which the printed total may not be what the company spent.
pub fn caveat(sheet: &Sheet, figures: &[Figure]) -> Option<usize> {
    let is_marked = |f: &&Figure| {
        f.label.has(Term::Caveat) || sheet.rows[f.row()].phrase.has(Term::Caveat) && f.label.says_nothing()
    };
    let largest_total = figures.iter().filter(|f| f.role == Role::Total).map(Figure::size).max();
    // "Deposit of 30% to pay" leaves open whether the total is billed or only agreed.
    let asks_deposit = |f: &&Figure| {
        let is_share = sheet.rows[f.row()].has_percent();
        let is_asked = f.label.has(Term::Due) || f.label.has(Term::Total) && is_share;
        f.role == Role::Deposit && is_asked && !f.label.has(Term::Paid) && Some(f.size()) < largest_total
    };
    let amount = figures.iter().filter(|f| is_marked(f) || asks_deposit(f)).find(|figure| !figure.value.is_zero());
    amount.map(Figure::row).or_else(|| sheet.rows.iter().position(|row| row.phrase.has(Term::SpecialInvoice)))
}

/// A row that says no more than "refund".
pub fn refund(sheet: &Sheet) -> Option<&Span> {
    let allowed = [Term::Refund, Term::Receipt, Term::Cash, Term::Card, Term::Reference, Term::Invoice, Term::Tax];
    let mut marks = sheet.rows.iter().filter(|row| row.phrase.has(Term::Refund) && row.phrase.has_only(&allowed));
    let mark = marks.find(|row| {
        row.phrase.unknown_letters == 0
            && row.numerals.is_empty()
            && row.dates.is_empty()
            && words::split(&row.text).len() <= 4
    });
    mark?.cells.first().map(|cell| &cell.span)
}

/// Whether something short of a title suggests that the money goes to the customer.
pub fn hints_at_credit(sheet: &Sheet) -> bool {
    let hints = |cell: &Cell| cell.phrase.has(Term::Credited) && cell.phrase.unknown_letters <= MAX_HINT_LETTERS;
    refund(sheet).is_some() || sheet.cells().any(hints) || sheet.rows.iter().any(|row| CREDIT_TYPE.is_match(&row.text))
}
