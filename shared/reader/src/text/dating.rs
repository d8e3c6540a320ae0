//! Which of a page's dates is its own, and which is the day to pay.

use jiff::civil::{Time, Weekday};

use super::date::{self, PrintedDate};
use super::date_captions::{Caption, caption, is_of_printing};
use super::sheet::{Sheet, Span};
use super::words::Term;
use countersign_core::proposal::Kind;

#[derive(Clone, Debug)]
pub struct Dated {
    pub span: Span,
    pub date: PrintedDate,
    pub caption: Caption,
    /// Its time has AM or PM.
    pub twelve_hours: bool,
    /// In capitals. The British write `6:25pm`.
    pub has_american_clock: bool,
    /// Like `7/8/2026`, with no leading zero.
    pub unpadded: bool,
    /// Words that we do not know stand before it, and may say what it is the date of.
    pub is_worded: bool,
    /// A browser or a program put it on the edge of the sheet.
    pub is_of_printing: bool,
    pub weekday: Option<Weekday>,
}

/// Of dates with the same claim, only so many are weighed against each other.
pub const MAX_COMPARED: usize = 20;

pub fn find(sheet: &Sheet, kind: Kind) -> Vec<Dated> {
    let dates = sheet.rows.iter().enumerate().flat_map(|(row, text)| text.dates.iter().map(move |date| (row, date)));
    let dated = dates.map(|(row, date)| {
        let span = Span { row, range: date.range.clone() };
        let text = &sheet.rows[row];
        let has_clock = |letters: &[char]| text.times.iter().any(|(time, _)| text.text[time.clone()].contains(letters));
        let parts: Vec<&str> = sheet.text(&span).split(['/', '-', '.']).collect();
        let unpadded = parts.iter().any(|part| part.len() == 1) && !parts.iter().any(|part| part.starts_with('0'));
        let (before, after) = (&text.text[..span.range.start], &text.text[span.range.end..]);
        let weekday =
            letters(before).next_back().and_then(date::weekday).or(letters(after).next().and_then(date::weekday));
        let caption = caption(sheet, &span, unpadded);
        Dated {
            caption,
            is_of_printing: is_of_printing(sheet, &span),
            span,
            date: date.clone(),
            twelve_hours: has_clock(&['M', 'm']),
            has_american_clock: has_clock(&['M']),
            unpadded,
            is_worded: is_worded(sheet, before),
            weekday,
        }
    });
    let mut dates: Vec<Dated> = dated.collect();
    set_cited_dates_aside(sheet, kind, &mut dates);
    if kind == Kind::Receipt && own(&dates).is_empty() {
        take_day_of_ride(sheet, &mut dates);
        take_start_of_meal(sheet, &mut dates);
    }
    dates
}

/// Whether the label that `before` ends with has words that we do not know.
fn is_worded(sheet: &Sheet, before: &str) -> bool {
    let last_cell = |text: &str| text.rsplit('\t').next().unwrap_or_default().to_owned();
    if before.trim_end().ends_with(':') {
        return !sheet.phrase(&last_cell(before.trim_end_matches([' ', '\t', ':']))).is_plain();
    }
    let cell = last_cell(before);
    let words: Vec<&str> = letters(&cell).filter(|word| date::weekday(word).is_none()).collect();
    !sheet.phrase(&words.join(" ")).is_plain()
}

fn letters(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// A credit note gives the date of the invoice that it corrects, and a final invoice those of its instalments.
fn set_cited_dates_aside(sheet: &Sheet, kind: Kind, dates: &mut [Dated]) {
    let is_credit_note = kind == Kind::CreditNote;
    let cites = |dated: &Dated| {
        let (label, opening) = (sheet.caption(&dated.span), sheet.opening(&dated.span));
        match label.has(Term::Date) {
            true => is_credit_note && label.has(Term::Invoice) && !label.has(Term::CreditNote),
            false => opening.has_any(&[Term::Invoice, Term::Receipt]) && dated.caption == Caption::Issued,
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

/// A ride or a stay in a car park that starts and ends on one day is paid on that day.
fn take_day_of_ride(sheet: &Sheet, dates: &mut [Dated]) {
    let is_timed = |dated: &Dated| dated.caption == Caption::Other && !sheet.rows[dated.span.row].times.is_empty();
    if let [start, end] = dates
        && start.date.readings == end.date.readings
        && is_timed(start)
        && is_timed(end)
    {
        (start.caption, end.caption) = (Caption::Dated, Caption::Dated);
    }
}

/// A bill with a service charge may print only when its table was taken.
fn take_start_of_meal(sheet: &Sheet, dates: &mut [Dated]) {
    let is_meal = sheet.rows.iter().any(|row| row.phrase.has(Term::Charge) && row.has_percent());
    if let [only] = dates
        && is_meal
        && only.caption == Caption::Other
        && !sheet.rows[only.span.row].times.is_empty()
        && sheet.caption(&only.span).has(Term::Time)
    {
        only.caption = Caption::Dated;
    }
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
