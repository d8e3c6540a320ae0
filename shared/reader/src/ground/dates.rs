//! The date, the due date and the time, as the page shows them.

use std::collections::{BTreeMap, BTreeSet};

use jiff::civil::{Date, Time};

use super::case::{About, Case, not_shown};
use super::date_doubts;
use crate::text::date::{self, Order, PrintedDate};
use crate::text::date_captions::Caption;
use crate::text::dating::{self, Dated};
use crate::text::locale::Locale;
use crate::text::time;
use countersign_core::extraction::{Dates, Field, Support};
use countersign_core::proposal::Printed;
use countersign_core::reason::{ReadingFault, Reason, Subject};
use countersign_core::single::single;

pub fn read(case: &Case, locale: &Locale) -> Dates {
    let survey = case.survey;
    let orders = [None, Some('.'), Some('/'), Some('-')]
        .map(|mark| (mark, locale.date_orders(&survey.dates, mark, survey.notation.mark)));
    let calendar = Calendar { locale, orders: orders.into() };
    let issued = issue_date(case, &calendar);
    Dates { due: due_date(case, &calendar, issued.only().copied()), issued }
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

fn issue_date(case: &Case, calendar: &Calendar) -> Field<Date> {
    let printed = case.proposal.date.as_ref();
    let Some((printed, read)) = printed.and_then(|printed| Some((printed, date::only(&printed.text)?))) else {
        return Field { printed: printed.map(|printed| printed.text.clone()), ..Field::default() };
    };
    if case.is_stated() {
        return Field::of(read.days(&[]), None);
    }
    let own = dating::own(&case.survey.dates);
    let Some(shown) = on_page(printed, own.iter().copied(), calendar) else {
        return Field {
            doubts: vec![not_shown(Subject::Date, printed)],
            ..Field::of(calendar.days(&read), printed.region)
        };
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
    let coded = single(case.survey.coded.iter().filter_map(|coded| coded.day));
    if let Some(day) = coded.filter(|day| days.contains(day)) {
        return Field { support: vec![Support::Code], ..Field::of([day], Some(sheet.region(&shown.span))) };
    }
    let rivals = sheet.rows[shown.span.row].rival_dates(&shown.span.range);
    // `00/03/18` is a date only with its year first, so it is no rival of 6 March.
    let is_own = |order: Order| shown.date.readings.iter().any(|(own, day)| *own == order && days.contains(day));
    let rivals = rivals.iter().filter(|rival| rival.readings.iter().any(|(order, _)| is_own(*order)));
    let misread: BTreeSet<Date> = rivals.flat_map(|rival| calendar.days(rival)).collect();
    let text = sheet.text(&shown.span).to_owned();
    let doubt = match coded {
        Some(day) => Some(
            Reason::from(ReadingFault::FaintDate { shown: text.clone(), others: vec![day] })
                .at(Some(sheet.region(&shown.span))),
        ),
        None => date_doubts::check(case.survey, calendar.locale, shown, &days, Vec::from_iter(misread)),
    };
    Field {
        printed: (days.len() > 1).then_some(text),
        doubts: doubt.into_iter().collect(),
        ..Field::of(days, Some(sheet.region(&shown.span)))
    }
}

/// Of two readings, the first that is not before the document's date.
fn due_date(case: &Case, calendar: &Calendar, issued: Option<Date>) -> Field<Date> {
    let (dates, printed) = (&case.survey.dates, case.proposal.due_date.as_ref());
    if case.is_stated() {
        return Field::of(printed.and_then(|printed| date::parse(&printed.text, &[])), None);
    }
    let labelled = dates.iter().find(|dated| dated.caption == Caption::Due);
    // "On receipt" and "30 days" are terms, not dates.
    let printed = printed.filter(|printed| date::only(&printed.text).is_some());
    let possible = dates.iter().filter(|dated| labelled.is_none() || dated.caption == Caption::Due);
    let Some(shown) = printed.map_or(labelled, |printed| on_page(printed, possible, calendar)) else {
        let doubts = printed.map(|printed| not_shown(Subject::DueDate, printed)).into_iter().collect();
        return Field { doubts, ..Field::default() };
    };
    let day = calendar.days(&shown.date).into_iter().find(|due| issued.is_none_or(|issued| *due >= issued));
    Field::of(day, Some(case.survey.sheet.region(&shown.span)))
}

/// The page's first time stands for all of its times, so that every reading of it gives the same.
pub fn time_of_day(case: &mut Case) -> Option<Time> {
    let survey = case.survey;
    let printed = case.proposal.time.as_ref();
    let read = printed.and_then(|printed| time::parse(&printed.text));
    if case.is_stated() {
        return read;
    }
    let shown = dating::times(&survey.sheet, &survey.dates);
    let mut anywhere = survey.sheet.rows.iter().flat_map(|row| &row.times).map(|(_, time)| *time);
    match (printed.zip(read), shown.first()) {
        (Some((printed, read)), _)
            if !anywhere.any(|time| (time.hour() % 12, time.minute()) == (read.hour() % 12, read.minute())) =>
        {
            case.not_on_page(About::Whole, Subject::Time, printed);
        }
        (None, Some((span, _))) => case.left_out(About::Whole, Subject::Time, span),
        _ => {}
    }
    shown.first().map(|(_, time)| *time)
}
