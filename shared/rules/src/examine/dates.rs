//! The date, the due date and the time, as the page shows them.

use std::collections::BTreeMap;

use jiff::civil::{Date, Time};

use super::Case;
use crate::document::Document;
use crate::proposal::{Kind, Origin, Printed};
use crate::reason::Code;
use crate::text::date::{self, Order, PrintedDate};
use crate::text::dating::{self, Caption, Dated};
use crate::text::locale::{Locale, single};
use crate::text::time;

/// No sum proves a date, so its weakest character must be this certain, in percent.
const MIN_DATE_CONFIDENCE: u8 = 98;
/// For the clearest print of a date that is printed more than once.
const MIN_REPEATED_DATE_CONFIDENCE: u8 = 80;

pub fn read(case: &mut Case, locale: &Locale, document: &mut Document) {
    let survey = case.survey;
    let orders = [None, Some('.'), Some('/'), Some('-')]
        .map(|mark| (mark, locale.date_orders(&survey.dates, mark, survey.notation.mark)));
    let calendar = Calendar { locale, orders: orders.into() };
    let days = issue_date(case, &calendar);
    document.date = single(days.iter().copied());
    document.possible_dates = if days.len() > 1 { days } else { Vec::new() };
    document.due_date = due_date(case, &calendar, document.date);
    document.time = time_of_day(case);
}

struct Calendar<'a> {
    locale: &'a Locale,
    /// In which the page writes dates, by their separator.
    orders: BTreeMap<Option<char>, Vec<Order>>,
}

impl Calendar<'_> {
    fn days(&self, date: &PrintedDate) -> Vec<Date> {
        date.days(self.orders.get(&date.separator).map_or(&[], Vec::as_slice))
    }
}

/// A reader may spell a date its own way, but only the page's print says which days it can mean.
fn on_page<'a>(
    printed: &Printed,
    mut shown: impl Iterator<Item = &'a Dated>,
    calendar: &Calendar,
) -> Option<&'a Dated> {
    let read = date::only(&printed.text)?;
    let days = calendar.days(&read);
    shown.find(|dated| {
        let shown_days = calendar.days(&dated.date);
        dated.date.readings == read.readings || days.iter().all(|day| shown_days.contains(day))
    })
}

fn issue_date(case: &mut Case, calendar: &Calendar) -> Vec<Date> {
    let printed = case.proposal.date.as_ref();
    let Some((printed, read)) = printed.and_then(|printed| Some((printed, date::only(&printed.text)?))) else {
        let found = printed.map(|printed| format!(": \"{}\" is none", printed.text)).unwrap_or_default();
        case.object(
            Code::MissingField,
            format!("No date was found{found}."),
            printed.and_then(|printed| printed.region),
        );
        return Vec::new();
    };
    if !case.needs_witness(printed) {
        return read.days(&[]);
    }
    let own = dating::own(&case.survey.dates);
    let Some(shown) = on_page(printed, own.iter().copied(), calendar) else {
        case.not_on_page("its date", printed);
        return calendar.days(&read);
    };
    let (sheet, mut days) = (&case.survey.sheet, calendar.days(&shown.date));
    // The same day may be printed again in a way that has one reading.
    let unmistakable = case.survey.dates.iter().filter(|dated| dated.caption >= Caption::Bare);
    let unmistakable = unmistakable.filter_map(|dated| single(calendar.days(&dated.date).into_iter()));
    if let Some(day) = single(unmistakable.filter(|day| days.contains(day))) {
        days = vec![day];
    }
    let (text, region) = (sheet.text(&shown.span), Some(sheet.region(&shown.span)));
    if days.len() > 1 {
        let readings: Vec<String> = days.iter().map(|day| day.strftime("%-d %B %Y").to_string()).collect();
        case.object(Code::AmbiguousDate, format!("\"{text}\" can be {}.", readings.join(" or ")), region);
    }
    is_the_only_date(case, calendar, shown, &days);
    days
}

fn is_the_only_date(case: &mut Case, calendar: &Calendar, shown: &Dated, days: &[Date]) {
    let (sheet, dates) = (&case.survey.sheet, &case.survey.dates);
    let agrees = |dated: &&Dated| dated.date.readings.iter().any(|(_, day)| days.contains(day));
    let (text, prints) = (sheet.text(&shown.span), dates.iter().filter(agrees).collect::<Vec<_>>());
    // On a till receipt the date with a time may be that of a reprint.
    let is_rival = |dated: &&Dated| {
        dated.caption == shown.caption
            || shown.caption == Caption::Dated && dated.caption == Caption::Bare && case.survey.kind == Kind::Receipt
    };
    let others: Vec<&Dated> = dates.iter().filter(is_rival).filter(|dated| !agrees(dated)).collect();
    // A digit that is misread once is outvoted. Another day altogether is not.
    let is_far = |dated: &&Dated| {
        let is_timed = dated.caption >= Caption::Dated
            && !sheet.rows[dated.span.row].times.is_empty()
            && !sheet.rows[dated.span.row].exact;
        let is_near = |day: &Date| {
            days.iter().any(|own| strsim::hamming(&own.to_string(), &day.to_string()).is_ok_and(|digits| digits < 2))
        };
        is_timed && case.survey.kind == Kind::Receipt && !dated.date.readings.iter().any(|(_, day)| is_near(day))
    };
    if let Some(other) = others.first().copied().filter(|_| prints.len() <= others.len()).or(dates.iter().find(is_far))
    {
        let message =
            format!("The date was read as \"{text}\", but the page also shows \"{}\".", sheet.text(&other.span));
        return case.object(Code::LowConfidence, message, Some(sheet.region(&other.span)));
    }
    let clearest = prints.iter().map(|dated| sheet.confidence(&dated.span)).max().unwrap_or_default();
    let is_certain = match prints.len() {
        1 if shown.caption == Caption::InSentence => false,
        _ if sheet.rows[shown.span.row].exact => true,
        1 => clearest >= MIN_DATE_CONFIDENCE && !looks_misread(case, calendar, shown),
        _ => clearest >= MIN_REPEATED_DATE_CONFIDENCE,
    };
    if !is_certain {
        case.object(
            Code::LowConfidence,
            format!("The date \"{text}\" is not certain."),
            Some(sheet.region(&shown.span)),
        );
    }
}

fn looks_misread(case: &Case, calendar: &Calendar, shown: &Dated) -> bool {
    let sheet = &case.survey.sheet;
    let (text, after) = (sheet.text(&shown.span), &sheet.rows[shown.span.row].text[shown.span.range.end..]);
    let usual = calendar.locale.date_orders(&[], shown.date.separator, case.survey.notation.mark);
    let has_long_year = text.len() > "16/03/26".len();
    let is_usual = |(order, _): &(Order, Date)| usual.contains(order) || *order == Order::YearFirst && has_long_year;
    let is_unusual = shown.date.separator.is_some() && !shown.twelve_hours && !shown.date.readings.iter().any(is_usual);
    // In `1.04.26` the month is padded, so the day has lost a digit. In `16.03.20 6` the year has.
    let lost_day = usual == [Order::DayFirst] && matches!(text.as_bytes(), [_, b'.' | b'/' | b'-', b'0', ..]);
    let lost_year =
        !has_long_year && text.ends_with("20") && matches!(after.as_bytes(), [b' ', b'0'..=b'9', b' ' | b'\t', ..]);
    is_unusual || lost_day || lost_year
}

/// Of two readings, the first that is not before the document's date.
fn due_date(case: &mut Case, calendar: &Calendar, issued: Option<Date>) -> Option<Date> {
    let dates = &case.survey.dates;
    let labelled = dates.iter().find(|dated| dated.caption == Caption::Due);
    let read = match &case.proposal.due_date {
        Some(printed) if !case.needs_witness(printed) => return date::parse(&printed.text, &[]),
        // "On receipt" and "30 days" are terms, not dates.
        Some(printed) if date::only(&printed.text).is_some() => {
            let shown = dates.iter().filter(|dated| labelled.is_none() || dated.caption == Caption::Due);
            let shown = on_page(printed, shown, calendar);
            if shown.is_none() {
                case.not_on_page("the due date", printed);
            }
            shown
        }
        _ => labelled.filter(|_| case.proposal.origin != Origin::EInvoice),
    };
    calendar.days(&read?.date).into_iter().find(|due| issued.is_none_or(|issued| *due >= issued))
}

/// The page's first time stands for all of its times, so that every reading of it gives the same.
fn time_of_day(case: &mut Case) -> Option<Time> {
    let survey = case.survey;
    let printed = case.proposal.time.as_ref();
    let read = printed.and_then(|printed| time::parse(&printed.text));
    if case.proposal.origin == Origin::EInvoice || printed.is_some_and(|printed| printed.canonical) {
        return read;
    }
    let shown = dating::times(&survey.sheet, &survey.dates);
    let mut anywhere = survey.sheet.rows.iter().flat_map(|row| &row.times).map(|(_, time)| *time);
    match (printed.zip(read), shown.first()) {
        (Some((printed, read)), _)
            if !anywhere.any(|time| (time.hour() % 12, time.minute()) == (read.hour() % 12, read.minute())) =>
        {
            case.not_on_page("its time", printed);
        }
        (None, Some((span, _))) => case.left_out("the time", span),
        _ => {}
    }
    shown.first().map(|(_, time)| *time)
}
