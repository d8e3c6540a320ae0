//! The date, the due date and the time, as the page shows them.

use std::collections::BTreeMap;

use jiff::civil::{Date, Time};

use super::{Case, date_doubts};
use countersign_core::document::Document;
use countersign_core::proposal::{Origin, Printed};
use countersign_core::reason::Code;
use countersign_reader::text::date::{self, Order, PrintedDate};
use countersign_reader::text::date_captions::Caption;
use countersign_reader::text::dating::{self, Dated};
use countersign_reader::text::locale::{Locale, single};
use countersign_reader::text::time;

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
    // So may a weekday, or a receipt number that holds the day with its year first.
    let is_in_code = |day: &Date| sheet.rows.iter().any(|row| row.text.contains(&day.strftime("%Y%m%d").to_string()));
    let is_borne_out = |day: &Date| shown.weekday.map_or_else(|| is_in_code(day), |weekday| weekday == day.weekday());
    if let Some(day) = single(days.iter().copied().filter(is_borne_out)) {
        days = vec![day];
    }
    let (text, region) = (sheet.text(&shown.span), Some(sheet.region(&shown.span)));
    if days.len() > 1 {
        let readings: Vec<String> = days.iter().map(|day| day.strftime("%-d %B %Y").to_string()).collect();
        case.object(Code::AmbiguousDate, format!("\"{text}\" can be {}.", readings.join(" or ")), region);
    }
    date_doubts::check(case, calendar.locale, shown, &days);
    days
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
