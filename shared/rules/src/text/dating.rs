//! Which of a page's dates is its own, and which is the day to pay.

use jiff::civil::Time;

use super::date::PrintedDate;
use super::sheet::{Sheet, Span};
use super::words::{Phrase, Term};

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

#[derive(Clone, Debug)]
pub struct Dated {
    pub span: Span,
    pub date: PrintedDate,
    pub caption: Caption,
    /// Its time has AM or PM.
    pub twelve_hours: bool,
    /// Like `7/8/2026`, with no leading zero.
    pub unpadded: bool,
}

/// Of dates with the same claim, only so many are weighed against each other.
pub const MAX_COMPARED: usize = 20;
/// Longer than a weekday and a month.
const SENTENCE_LETTERS: usize = 19;

pub fn find(sheet: &Sheet) -> Vec<Dated> {
    let dates = sheet.rows.iter().enumerate().flat_map(|(row, text)| text.dates.iter().map(move |date| (row, date)));
    let dated = dates.map(|(row, date)| {
        let span = Span { row, range: date.range.clone() };
        let text = &sheet.rows[row];
        let twelve_hours = text.times.iter().any(|(time, _)| text.text[time.clone()].contains(['M', 'm']));
        let parts: Vec<&str> = sheet.text(&span).split(['/', '-', '.']).collect();
        let unpadded = parts.iter().any(|part| part.len() == 1) && !parts.iter().any(|part| part.starts_with('0'));
        Dated { caption: caption(sheet, &span, unpadded), span, date: date.clone(), twelve_hours, unpadded }
    });
    dated.collect()
}

fn caption(sheet: &Sheet, span: &Span, unpadded: bool) -> Caption {
    use Term::*;
    let row = &sheet.rows[span.row];
    let label = sheet.caption(span);
    let cell = sheet.cell_of(span).map(|cell| cell.span.range.clone()).unwrap_or_default();
    let is_period = row.dates.iter().filter(|date| cell.contains(&date.range.start)).count() > 1;
    let opening = Phrase::of(row.text.get(cell.start..span.range.start).unwrap_or_default());
    let whole = sheet.cell_of(span).map(|cell| cell.phrase.clone()).unwrap_or_default();
    let titled = |phrase: &Phrase| phrase.has_any(&[Invoice, Receipt, CreditNote, Statement]) && phrase.is_plain();
    let is_other = |phrase: &Phrase| {
        phrase.has_any(&[Occasion, Previous, PurchaseOrder, DeliveryNote, Quote, Aside])
            || phrase.has(Refund) && !phrase.has(Date) && row.times.is_empty()
    };
    let timed = !row.times.is_empty();
    match () {
        () if label.has(Due) || opening.has(Due) && !label.has(Date) => Caption::Due,
        // Some countries number their invoices like dates.
        () if is_number(sheet, span) => Caption::Other,
        () if titled(&label) && label.has(Date) && !label.has(Previous) => Caption::Issued,
        () if is_period || is_other(&label) && (label.is_plain() || !timed) => Caption::Other,
        () if label.has_any(&[Order, Paid]) && label.is_plain() && !label.has(Invoice) && !timed => Caption::Bare,
        () if opening.has_any(&[Order, Paid]) && !timed => Caption::InSentence,
        () if titled(&opening)
            && !is_other(&opening)
            && (row.exact || opening.has(Number) && row.cells.len() == 1 && !timed) =>
        {
            Caption::Issued
        }
        () if label.has(Date) && label.is_plain() || timed => Caption::Dated,
        // House numbers, telephone numbers and versions look like dates.
        () if whole.has_any(&[Street, Contact, Registration]) && !label.has(Date) => Caption::Other,
        () if unpadded && !sheet.text(span).contains('/') && span.range.len() < "1.3.2026".len() => Caption::Other,
        () if whole.unknown_letters > SENTENCE_LETTERS || is_other(&opening) => Caption::InSentence,
        () => Caption::Bare,
    }
}

/// Whether what looks like a date is called a number.
pub fn is_number(sheet: &Sheet, span: &Span) -> bool {
    let label = sheet.caption(span);
    let follows_label = sheet.cell_of(span).is_some_and(|cell| cell.span.range.start < span.range.start);
    follows_label
        && label.has(Term::Number)
        && label.is_plain()
        && !label.has(Term::Date)
        && sheet.rows[span.row].times.is_empty()
}

/// The dates with the best claim to be the document's own.
pub fn own(dates: &[Dated]) -> Vec<&Dated> {
    let best = dates.iter().map(|dated| dated.caption).max().filter(|best| *best > Caption::Due);
    dates.iter().filter(|dated| Some(dated.caption) == best).collect()
}

/// The times that stand with the document's date or are called its time, the nearest first.
pub fn times(sheet: &Sheet, dates: &[Dated]) -> Vec<(Span, Time)> {
    let own = own(dates);
    let mut times = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let distance =
            own.iter().take(MAX_COMPARED).map(|dated| dated.span.row.abs_diff(index)).min().unwrap_or(usize::MAX);
        let is_opening_hours = row.times.len() > 1 && row.dates.is_empty();
        if distance == 0 || !is_opening_hours && row.dates.is_empty() && (distance == 1 || row.phrase.has(Term::Time)) {
            times.extend(
                row.times.iter().map(|(range, time)| (distance, Span { row: index, range: range.clone() }, *time)),
            );
        }
    }
    times.sort_by_key(|(distance, _, _)| *distance);
    times.into_iter().map(|(_, span, time)| (span, time)).collect()
}
