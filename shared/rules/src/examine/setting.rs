//! Where and when: the country, the dates and the currency, each only as far as there is evidence.

use jiff::civil::{Date, Time};

use super::{Case, total};
use crate::country::Country;
use crate::document::Document;
use crate::facts::ConfirmedVendor;
use crate::money::Currency;
use crate::proposal::{Kind, Origin, Printed};
use crate::reason::Code;
use crate::text::date::{self, Order, PrintedDate};
use crate::text::dating::{self, Caption, Dated};
use crate::text::locale::{Locale, single};
use crate::text::{currency, time};

/// No sum proves a date, so its weakest character must be this certain, in percent.
const MIN_DATE_CONFIDENCE: u8 = 98;
/// For the clearest print of a date that is printed more than once.
const MIN_REPEATED_DATE_CONFIDENCE: u8 = 80;

pub fn read(case: &mut Case, confirmed: &ConfirmedVendor, document: &mut Document) {
    let mut locale = case.survey.locale.clone();
    document.country = country(case, confirmed, &mut locale);
    let days = issue_date(case, &locale);
    document.date = single(days.iter().copied());
    document.currency = currency(case, confirmed, &locale, days.first().map(|day| day.year()));
    document.possible_dates = if days.len() > 1 { days } else { Vec::new() };
    document.due_date = due_date(case, &locale, document.date);
    document.time = time_of_day(case);
}

fn country(case: &mut Case, confirmed: &ConfirmedVendor, locale: &mut Locale) -> Option<Country> {
    let printed = case.proposal.seller.country.as_ref();
    let named = printed.and_then(|printed| printed.text.parse::<Country>().ok());
    if case.proposal.origin == Origin::EInvoice || printed.is_some_and(|printed| printed.canonical) {
        locale.countries = named.into_iter().collect();
        return named;
    }
    if let Some((printed, named)) = printed.zip(named) {
        let shown: Vec<&str> = locale.countries.iter().map(Country::as_str).collect();
        if !shown.is_empty() && !locale.countries.contains(&named) {
            let message = format!("The vendor was read as in {named}, but the page points to {}.", shown.join(" or "));
            case.object(Code::Unwitnessed, message, printed.region);
        }
    }
    confirmed.country.into_iter().for_each(|country| locale.assume(country));
    locale.country()
}

fn days_of(case: &Case, locale: &Locale, date: &PrintedDate) -> Vec<Date> {
    date.days(&locale.date_orders(&case.survey.dates, date.separator, case.survey.notation.mark))
}

/// A reader may spell a date its own way, but only the page's print says which days it can mean.
fn on_page<'a>(
    printed: &Printed,
    mut shown: impl Iterator<Item = &'a Dated>,
    locale: &Locale,
    case: &Case,
) -> Option<&'a Dated> {
    let read = date::only(&printed.text)?;
    let days = days_of(case, locale, &read);
    shown.find(|dated| {
        let shown_days = days_of(case, locale, &dated.date);
        dated.date.readings == read.readings || days.iter().all(|day| shown_days.contains(day))
    })
}

fn issue_date(case: &mut Case, locale: &Locale) -> Vec<Date> {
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
    let Some(shown) = on_page(printed, own.iter().copied(), locale, case) else {
        case.not_on_page("its date", printed);
        return days_of(case, locale, &read);
    };
    let (sheet, mut days) = (&case.survey.sheet, days_of(case, locale, &shown.date));
    // The same day may be printed again in a way that has one reading.
    let unmistakable = case.survey.dates.iter().filter(|dated| dated.caption >= Caption::Bare);
    let unmistakable = unmistakable.filter_map(|dated| single(days_of(case, locale, &dated.date).into_iter()));
    if let Some(day) = single(unmistakable.filter(|day| days.contains(day))) {
        days = vec![day];
    }
    let (text, region) = (sheet.text(&shown.span), Some(sheet.region(&shown.span)));
    if days.len() > 1 {
        let readings: Vec<String> = days.iter().map(|day| day.strftime("%-d %B %Y").to_string()).collect();
        case.object(Code::AmbiguousDate, format!("\"{text}\" can be {}.", readings.join(" or ")), region);
    }
    is_the_only_date(case, locale, shown, &days);
    days
}

fn is_the_only_date(case: &mut Case, locale: &Locale, shown: &Dated, days: &[Date]) {
    let (sheet, dates) = (&case.survey.sheet, &case.survey.dates);
    let agrees = |dated: &&Dated| dated.date.readings.iter().any(|(_, day)| days.contains(day));
    let (text, prints) = (sheet.text(&shown.span), dates.iter().filter(agrees).collect::<Vec<_>>());
    // On a till receipt the date with a time may be that of a reprint.
    let is_rival = |dated: &&Dated| {
        dated.caption == shown.caption
            || shown.caption == Caption::Dated && dated.caption == Caption::Bare && case.survey.kind == Kind::Receipt
    };
    let others: Vec<&Dated> = dates.iter().filter(is_rival).filter(|dated| !agrees(dated)).collect();
    if let Some(other) = others.first().filter(|_| prints.len() <= others.len()) {
        let message =
            format!("The date was read as \"{text}\", but the page also shows \"{}\".", sheet.text(&other.span));
        return case.object(Code::LowConfidence, message, Some(sheet.region(&other.span)));
    }
    let clearest = prints.iter().map(|dated| sheet.confidence(&dated.span)).max().unwrap_or_default();
    let is_certain = match prints.len() {
        1 if shown.caption == Caption::InSentence => false,
        _ if sheet.rows[shown.span.row].exact => true,
        1 => clearest >= MIN_DATE_CONFIDENCE && !looks_misread(case, locale, shown),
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

fn looks_misread(case: &Case, locale: &Locale, shown: &Dated) -> bool {
    let sheet = &case.survey.sheet;
    let (text, after) = (sheet.text(&shown.span), &sheet.rows[shown.span.row].text[shown.span.range.end..]);
    let usual = locale.date_orders(&[], shown.date.separator, case.survey.notation.mark);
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
fn due_date(case: &mut Case, locale: &Locale, issued: Option<Date>) -> Option<Date> {
    let dates = &case.survey.dates;
    let labelled = dates.iter().find(|dated| dated.caption == Caption::Due);
    let read = match &case.proposal.due_date {
        Some(printed) if !case.needs_witness(printed) => return date::parse(&printed.text, &[]),
        // "On receipt" and "30 days" are terms, not dates.
        Some(printed) if date::only(&printed.text).is_some() => {
            let shown = dates.iter().filter(|dated| labelled.is_none() || dated.caption == Caption::Due);
            let shown = on_page(printed, shown, locale, case);
            if shown.is_none() {
                case.not_on_page("the due date", printed);
            }
            shown
        }
        _ => labelled.filter(|_| case.proposal.origin != Origin::EInvoice),
    };
    days_of(case, locale, &read?.date).into_iter().find(|due| issued.is_none_or(|issued| *due >= issued))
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

fn currency(case: &mut Case, confirmed: &ConfirmedVendor, locale: &Locale, year: Option<i16>) -> Option<Currency> {
    let (proposal, survey) = (case.proposal, case.survey);
    let read = proposal.currency.as_ref().map(|printed| currency::meanings(&printed.text)).unwrap_or_default();
    let size = proposal.total.as_ref().and_then(|total| survey.notation.money(&total.text));
    let total = size.and_then(|size| total::locate(survey, size.abs())).map(|(figure, _)| figure);
    let is_stated = proposal.origin == Origin::EInvoice || proposal.currency.as_ref().is_some_and(|c| c.canonical);
    let possible: Vec<Currency> = if is_stated {
        read.clone()
    } else {
        locale.currencies(total.map(|total| total.row()), year).into_iter().collect()
    };
    let by_country_alone = !is_stated && survey.locale.signs.is_empty() && survey.locale.country().is_none();
    let known = confirmed.currency.filter(|known| possible.is_empty() || by_country_alone || possible.contains(known));
    let Some(found) = known.or(single(possible.iter().copied())) else {
        let region = total.map(|total| survey.sheet.region(&total.span));
        case.object(Code::AmbiguousCurrency, which_currency(locale, &possible), region);
        return None;
    };
    let is_printed = |printed: &Printed| survey.locale.signs.iter().any(|(_, sign)| sign.text == printed.text.trim());
    if let Some(printed) =
        proposal.currency.as_ref().filter(|p| !read.is_empty() && !read.contains(&found) && !is_printed(p))
    {
        let message = format!("The currency was read as {}, but the page points to {found}.", printed.text);
        case.object(Code::Unwitnessed, message, printed.region);
    }
    Some(found)
}

fn which_currency(locale: &Locale, possible: &[Currency]) -> String {
    let codes: Vec<&str> = possible.iter().map(Currency::as_str).collect();
    match (codes.len(), locale.signs.first()) {
        (2..=3, _) => format!("The amounts can be in {}.", codes.join(" or ")),
        (_, Some((_, sign))) => {
            format!("\"{}\" stands for several currencies, and the page does not show which.", sign.text)
        }
        _ => "The page shows neither a currency nor a country.".to_owned(),
    }
}
