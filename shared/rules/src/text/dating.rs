//! Which of a page's dates is its own, and which is the day to pay.

use std::sync::LazyLock;

use jiff::civil::{Time, Weekday};
use regex::Regex;

use super::date::{self, PrintedDate};
use super::figures::heads_items;
use super::sheet::{Sheet, Span};
use super::words::{Phrase, Term};
use super::{kinds, pattern};
use crate::proposal::Kind;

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
    /// Words that we do not know stand before it, and may say what it is the date of.
    pub is_worded: bool,
    pub weekday: Option<Weekday>,
}

/// Of dates with the same claim, only so many are weighed against each other.
pub const MAX_COMPARED: usize = 20;
/// Longer than a weekday and a month.
const SENTENCE_LETTERS: usize = 19;

/// The place before a letter's date: "Bonn, den".
static PLACE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\p{Lu}[\p{L} ./-]{2,24}, (?:(?:den|am|le|el|il|dnia|dne|a) )?(?:\p{L}+ )?$"));

pub fn find(sheet: &Sheet, kind: Kind) -> Vec<Dated> {
    let is_letter = kinds::is_letter(sheet);
    let dates = sheet.rows.iter().enumerate().flat_map(|(row, text)| text.dates.iter().map(move |date| (row, date)));
    let dated = dates.map(|(row, date)| {
        let span = Span { row, range: date.range.clone() };
        let text = &sheet.rows[row];
        let twelve_hours = text.times.iter().any(|(time, _)| text.text[time.clone()].contains(['M', 'm']));
        let parts: Vec<&str> = sheet.text(&span).split(['/', '-', '.']).collect();
        let unpadded = parts.iter().any(|part| part.len() == 1) && !parts.iter().any(|part| part.starts_with('0'));
        let (before, after) = (&text.text[..span.range.start], &text.text[span.range.end..]);
        let weekday =
            letters(before).next_back().and_then(date::weekday).or(letters(after).next().and_then(date::weekday));
        let own_words =
            letters(before.rsplit('\t').next().unwrap_or_default()).filter(|word| date::weekday(word).is_none());
        let label = before
            .trim_end()
            .ends_with(':')
            .then(|| Phrase::of(before.trim_end_matches([' ', '\t', ':']).rsplit('\t').next().unwrap_or_default()));
        let is_worded = !label.unwrap_or_else(|| Phrase::of(&own_words.collect::<Vec<_>>().join(" "))).is_plain();
        let caption = caption(sheet, &span, unpadded, is_letter);
        Dated { caption, span, date: date.clone(), twelve_hours, unpadded, is_worded, weekday }
    });
    let mut dates: Vec<Dated> = dated.collect();
    set_cited_dates_aside(sheet, kind, &mut dates);
    dates
}

fn letters(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// A credit note gives the date of the invoice that it corrects, and a final invoice those of its instalments.
fn set_cited_dates_aside(sheet: &Sheet, kind: Kind, dates: &mut [Dated]) {
    let is_credit_note = kind == Kind::CreditNote;
    let cites = |dated: &Dated| {
        let (label, opening) = (sheet.caption(&dated.span), opening(sheet, &dated.span));
        match label.has(Term::Date) {
            true => is_credit_note && label.has(Term::Invoice) && !label.has(Term::CreditNote),
            false => opening.has(Term::Invoice) && dated.caption == Caption::Issued,
        }
    };
    let least = if is_credit_note { Caption::Bare } else { Caption::Dated };
    let others = dates.iter().filter(|dated| dated.caption >= least && !cites(dated));
    let latest = others.filter_map(|dated| dated.date.days(&[]).into_iter().min()).max();
    for dated in dates.iter_mut().filter(|dated| dated.caption >= Caption::Dated && cites(dated)) {
        let is_earlier = latest.is_some_and(|latest| dated.date.days(&[]).iter().any(|day| *day < latest));
        dated.caption = match (is_credit_note, is_earlier) {
            (true, _) if !sheet.caption(&dated.span).has(Term::Date) => Caption::InSentence,
            (true, true) => Caption::Bare,
            (false, true) => Caption::Dated,
            (_, false) => dated.caption,
        };
    }
}

/// All that stands before a date in its cell.
fn opening(sheet: &Sheet, span: &Span) -> Phrase {
    let start = sheet.cell_of(span).map_or(0, |cell| cell.span.range.start);
    Phrase::of(sheet.rows[span.row].text.get(start..span.range.start).unwrap_or_default())
}

fn caption(sheet: &Sheet, span: &Span, unpadded: bool, is_letter: bool) -> Caption {
    use Term::*;
    let row = &sheet.rows[span.row];
    let label = sheet.caption(span);
    let cell = sheet.cell_of(span).map(|cell| cell.span.range.clone()).unwrap_or_default();
    let whole = sheet.cell_of(span).map(|cell| cell.phrase.clone()).unwrap_or_default();
    let has_two = row.dates.iter().filter(|date| cell.contains(&date.range.start)).count() > 1;
    let has_the_time = matches!(&row.times[..], [(time, _)] if row.text.get(span.range.end..time.start).is_some_and(|gap| gap.len() < 3));
    let is_period = has_two
        && !whole.has(Time)
        && !has_the_time
        && !row.dates.windows(2).all(|pair| pair[0].readings == pair[1].readings && !row.times.is_empty());
    let opening = opening(sheet, span);
    let titled = |phrase: &Phrase| phrase.has_any(&[Invoice, Receipt, CreditNote, Statement]) && phrase.is_plain();
    let is_other = |phrase: &Phrase| {
        phrase.has_any(&[Occasion, Previous, PurchaseOrder, DeliveryNote, Quote, Aside])
            || phrase.has(Refund) && !phrase.has(Date) && row.times.is_empty()
    };
    // A letter gives the times of flights and hires, each under a label of its own.
    let timed = !row.times.is_empty() && (!is_letter || label.is_plain());
    let is_placed = is_letter && PLACE.is_match(row.text.get(cell.start..span.range.start).unwrap_or_default());
    match () {
        () if label.has(Due) || opening.has(Due) && !label.has(Date) => Caption::Due,
        // Some countries number their invoices like dates.
        () if is_number(sheet, span) || label.has(Time) && !label.has(Date) && has_two => Caption::Other,
        () if !timed
            && !label.has_terms()
            && sheet
                .heading_over(span)
                .is_some_and(|cell| cell.phrase.has(Occasion) && sheet.rows[cell.span.row].dates.is_empty()) =>
        {
            Caption::Other
        }
        () if is_of_item(sheet, span) || is_of_printing(sheet, span) => Caption::Other,
        () if titled(&label) && label.has(Date) && !label.has(Previous) => Caption::Issued,
        () if is_period || is_other(&label) && (label.is_plain() || !timed) => Caption::Other,
        () if is_letter
            && row.numerals.iter().any(|numeral| numeral.decimals == 2)
            && !whole.says_nothing()
            && !label.has(Date)
            && !timed =>
        {
            Caption::InSentence
        }
        () if label.has_any(&[Order, Paid]) && label.is_plain() && !label.has(Invoice) && !timed => Caption::Bare,
        () if opening.has_any(&[Order, Paid]) && !timed => Caption::InSentence,
        () if titled(&opening)
            && !is_other(&opening)
            && (row.exact || opening.has(Number) && row.cells.len() == 1 && !timed) =>
        {
            Caption::Issued
        }
        () if is_letter && label.has(Reference) && label.has(Number) => Caption::Bare,
        () if is_letter && label.has_only(&[Date]) && is_of_other_document(sheet, span) => Caption::Bare,
        () if unpadded
            && row.dates.len() > 1
            && span.range.len() < "1.3.2026".len()
            && sheet.text(span).contains('.') =>
        {
            Caption::Other
        }
        () if label.has(Date) && label.is_plain() || timed || is_placed => Caption::Dated,
        // House numbers, telephone numbers and versions look like dates.
        () if whole.has_any(&[Street, Contact, Registration]) && !label.has(Date) => Caption::Other,
        () if unpadded && !sheet.text(span).contains('/') && span.range.len() < "1.3.2026".len() => Caption::Other,
        () if whole.unknown_letters > SENTENCE_LETTERS || is_other(&opening) => Caption::InSentence,
        () => Caption::Bare,
    }
}

/// Hotels and lawyers date each line of their table.
fn is_of_item(sheet: &Sheet, span: &Span) -> bool {
    let region = sheet.region(span);
    let is_dated_item = |row: usize| {
        let Some(text) = sheet.rows.get(row).filter(|text| text.numerals.iter().any(|n| n.decimals == 2)) else {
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
fn is_of_printing(sheet: &Sheet, span: &Span) -> bool {
    let page = sheet.rows[span.row].region.page;
    let first = sheet.rows.partition_point(|row| row.region.page < page);
    let edges = [first, sheet.rows.partition_point(|row| row.region.page <= page) - 1];
    let has_address = |row: &usize| sheet.rows[*row].cells.len() > 1 && sheet.rows[*row].text.contains("://");
    edges.contains(&span.row) && edges.iter().any(has_address) && !sheet.caption(span).has(Term::Date)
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
