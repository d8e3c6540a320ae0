//! What the words around a date say that it is the date of.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::date::PrintedDate;
use super::figures::heads_items;
use super::pattern;
use super::sheet::{Sheet, Span};
use super::words::{Phrase, Term};

/// Longer than a weekday and a month.
const SENTENCE_LETTERS: usize = 19;

/// The place before a letter's date: "Bonn, den".
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\p{Lu}[\p{L} ./-]{2,24}, (?:(den|am|le|el|il|dnia|dne|a) )?(?:\p{L}+ )?$"));

/// From the least likely to be the document's own date to the most likely.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Caption {
    /// Of a delivery, a period, an offer or an earlier document.
    Other,
    Due,
    InSentence,
    Bare,
    /// Called a date, or printed with a time.
    Dated,
    /// Called the date of the invoice or receipt.
    Issued,
}

pub fn caption(sheet: &Sheet, span: &Span, unpadded: bool) -> Caption {
    use Term::*;
    let row = &sheet.rows[span.row];
    let (label, opening) = (sheet.caption(span), sheet.opening(span));
    let cell = sheet.cell_of(span).map(|cell| cell.span.range.clone()).unwrap_or_default();
    let whole = sheet.cell_of(span).map(|cell| cell.phrase.clone()).unwrap_or_default();
    // The ends of `1st` and `3rd` are no streets.
    let around = || sheet.phrase(&row.text[cell.clone()].replacen(sheet.text(span), " ", 1));
    let has_two = row.dates.iter().filter(|date| cell.contains(&date.range.start)).count() > 1;
    let is_period = has_two && !whole.has(Time) && !is_moment(sheet, span);
    let titled = |phrase: &Phrase| phrase.has_any(&[Invoice, Receipt, CreditNote, Statement]) && phrase.is_plain();
    let is_other = |phrase: &Phrase| {
        phrase.has_any(&[Occasion, Previous, PurchaseOrder, DeliveryNote, Quote])
            || phrase.has(Aside) && (row.times.is_empty() || opening.has(Aside))
            || phrase.has(Refund) && !phrase.has(Date) && row.times.is_empty()
    };
    // A letter gives the times of flights and hires, each under a label of its own.
    let timed = !row.times.is_empty() && (!sheet.is_letter || label.is_plain());
    // A till's "delivery" or "pickup" is the kind of order.
    let is_under_banner = !sheet.is_letter
        && row.cells.len() > 1
        && !row.phrase.has(Occasion)
        && sheet.heading_over(span).is_some_and(|cell| sheet.rows[cell.span.row].cells.len() == 1);
    let is_placed = is_after_place(&row.text[..span.range.start]);
    let is_beside_amount = sheet.is_letter && row.has_cents();
    let is_own_heading = row.exact || opening.has(Number) && row.cells.len() == 1 && !timed;
    // House numbers, telephone numbers and versions look like dates.
    let is_short = unpadded && span.range.len() < "1.3.2026".len();
    match () {
        () if label.has(Due) || opening.has(Due) && !label.has(Date) => Caption::Due,
        // Some countries number their invoices like dates.
        () if is_number(sheet, span) || label.has(Time) && !label.has(Date) && has_two => Caption::Other,
        () if !timed && !label.has_terms() && is_under_occasion(sheet, span) => Caption::Other,
        () if is_of_item(sheet, span) || is_of_journey(sheet, span) || is_of_printing(sheet, span) => Caption::Other,
        () if titled(&label) && label.has(Date) && !label.has(Previous) => Caption::Issued,
        () if is_period || is_other(&label) && (label.is_plain() && !is_under_banner || !timed) => Caption::Other,
        () if is_beside_amount && !around().says_nothing() && !label.has(Date) && !timed => Caption::InSentence,
        () if label.has_any(&[Order, Paid]) && label.is_plain() && !label.has(Invoice) && !timed => Caption::Bare,
        () if opening.has_any(&[Order, Paid]) && !timed => Caption::InSentence,
        () if titled(&opening) && !is_other(&opening) && is_own_heading => Caption::Issued,
        () if sheet.is_letter && label.has(Reference) && label.has(Number) => Caption::Bare,
        () if sheet.is_letter && label.has_only(&[Date]) && is_of_other_document(sheet, span) => Caption::Bare,
        () if is_short && row.dates.len() > 1 && sheet.text(span).contains('.') => Caption::Other,
        () if label.has(Date) && label.is_plain() || timed || is_placed => Caption::Dated,
        () if around().has_any(&[Street, Contact, Registration]) && !label.has(Date) => Caption::Other,
        () if is_short && !sheet.text(span).contains('/') => Caption::Other,
        () if whole.unknown_letters > SENTENCE_LETTERS || is_other(&opening) => Caption::InSentence,
        () => Caption::Bare,
    }
}

/// A gap may stand between "Bonn, den" and its date.
fn is_after_place(before: &str) -> bool {
    let last_cell = |text: &str| text.rsplit('\t').next().unwrap_or_default().to_owned();
    match before.strip_suffix('\t') {
        Some(before) => PLACE.captures(&(last_cell(before) + " ")).is_some_and(|place| place.get(1).is_some()),
        None => PLACE.is_match(&last_cell(before)),
    }
}

/// Whether the row's one time follows the date, or its times are all of one day.
fn is_moment(sheet: &Sheet, span: &Span) -> bool {
    let row = &sheet.rows[span.row];
    let follows = |time: &Range<usize>| row.text.get(span.range.end..time.start).is_some_and(|gap| gap.len() < 3);
    let is_one_day = row.dates.windows(2).all(|pair| pair[0].readings == pair[1].readings);
    matches!(&row.times[..], [(time, _)] if follows(time)) || is_one_day && !row.times.is_empty()
}

/// Whether it stands under a heading such as "Arrival".
fn is_under_occasion(sheet: &Sheet, span: &Span) -> bool {
    let heading = sheet.heading_over(span);
    heading.is_some_and(|cell| cell.phrase.has(Term::Occasion) && sheet.rows[cell.span.row].dates.is_empty())
}

/// Whether it stands in a timetable, whose other columns are a departure and an arrival.
fn is_of_journey(sheet: &Sheet, span: &Span) -> bool {
    let headings = sheet.heading_over(span).map(|cell| &sheet.rows[cell.span.row].cells);
    let occasions = headings.into_iter().flatten().filter(|cell| cell.phrase.has(Term::Occasion));
    occasions.count() > 1 && sheet.rows[span.row].times.len() > 1
}

/// Hotels and lawyers date each line of their table.
fn is_of_item(sheet: &Sheet, span: &Span) -> bool {
    let region = sheet.region(span);
    let is_dated_item = |row: usize| {
        let Some(text) = sheet.rows.get(row).filter(|text| text.has_cents()) else {
            return false;
        };
        let start = |date: &PrintedDate| sheet.region(&Span { row, range: date.range.clone() }).left;
        text.times.is_empty()
            && text.dates.first().is_some_and(|date| (start(date) - region.left).abs() < region.height())
    };
    let is_headed = sheet.heading_over(span).is_some_and(|cell| {
        heads_items(&sheet.rows[cell.span.row]) || sheet.rows[cell.span.row].phrase.has(Term::Description)
    });
    let mut near = (span.row.saturating_sub(2)..=span.row + 2).filter(|row| *row != span.row);
    is_dated_item(span.row) && (is_headed || near.any(is_dated_item))
}

/// A browser puts the day of printing and the page's address on the first and last rows of each sheet.
/// An office's program ends the sheet with the day, the time and the page's number.
pub fn is_of_printing(sheet: &Sheet, span: &Span) -> bool {
    let page = sheet.page_of(span.row);
    let edges = [page.start, page.end - 1];
    let has_address = |row: &usize| sheet.rows[*row].cells.len() > 1 && sheet.rows[*row].text.contains("://");
    let row = &sheet.rows[span.row];
    let is_stamp = sheet.is_letter && row.exact && span.row == edges[1] && !row.times.is_empty();
    is_stamp && row.phrase.has(Term::Till) && row.phrase.has(Term::Time)
        || edges.contains(&span.row) && edges.iter().any(has_address) && !sheet.caption(span).has(Term::Date)
}

/// Whether its label "date" follows the number of an order or a delivery note, and so belongs to that.
fn is_of_other_document(sheet: &Sheet, span: &Span) -> bool {
    use Term::*;
    let row = &sheet.rows[span.row];
    let label = match row.phrase.has(Date) {
        true => row.cells.iter().rfind(|cell| cell.span.range.start <= span.range.start && cell.phrase.has(Date)),
        false => sheet.heading_over(span),
    };
    let Some(label) = label else { return false };
    let before = sheet.rows[label.span.row].cells.iter().filter(|cell| cell.span.range.end < label.span.range.start);
    let before: Vec<&Phrase> = before.map(|cell| &cell.phrase).filter(|phrase| phrase.has_terms()).collect();
    let is_other = before.last().is_some_and(|phrase| phrase.has_any(&[Order, PurchaseOrder, DeliveryNote]));
    is_other && !before.iter().any(|phrase| phrase.has(Invoice) && phrase.has(Number))
}

/// Whether what looks like a date is called a number.
pub fn is_number(sheet: &Sheet, span: &Span) -> bool {
    let label = sheet.caption(span);
    let row = &sheet.rows[span.row];
    // In "no. 214/E of 20/04/2026" the number has come already.
    let opening = sheet.cell_of(span).and_then(|cell| row.text.get(cell.span.range.start..span.range.start));
    let follows_label = opening.is_some_and(|opening| !opening.is_empty() && !opening.contains(char::is_numeric));
    let is_under_label = row.exact && row.text.len() == span.range.len() && label.has(Term::Invoice);
    (follows_label || is_under_label)
        && label.has(Term::Number)
        && label.is_plain()
        && !label.has(Term::Date)
        && row.times.is_empty()
}
