//! Where and when: the country, the dates and the currency, each only as far as there is evidence.

use super::{Case, dates, total};
use crate::facts::ConfirmedVendor;
use countersign_core::country::Country;
use countersign_core::document::Document;
use countersign_core::money::Currency;
use countersign_core::proposal::{Origin, Printed};
use countersign_core::reason::Code;
use countersign_reader::text::currency;
use countersign_reader::text::locale::{Locale, single};

pub fn read(case: &mut Case, confirmed: &ConfirmedVendor, document: &mut Document) {
    let mut locale = case.survey.locale.clone();
    document.country = country(case, confirmed, &mut locale);
    dates::read(case, &locale, document);
    let year = document.date.or(document.possible_dates.first().copied()).map(|day| day.year());
    document.currency = currency(case, confirmed, &locale, year);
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
