//! Where and when: the country, the dates and the currency, each only as far as there is evidence.

use countersign_core::country::Country;
use countersign_core::extraction::{ByCountry, Currencies, Dates, Extraction, Field, NamedCurrency};
use countersign_core::proposal::{Party, Printed};
use countersign_core::reason::ReadingFault;

use super::case::{About, Case};
use super::{dates, total};
use crate::text::locale::Locale;
use crate::text::{currency, places};

pub fn read(case: &mut Case, found: &mut Extraction) {
    let (proposal, locale) = (case.proposal, &case.survey.locale);
    found.dates = dates::read(case, locale);
    found.time = dates::time_of_day(case);
    if case.is_stated() {
        found.seller.country = Field::of(named_country(&proposal.seller), None);
        found.buyer.country = Field::of(named_country(&proposal.buyer), None);
        found.currency = Field::of(proposal.currency.iter().flat_map(|code| currency::meanings(&code.text)), None);
    } else {
        country(case, found);
        found.dates_by_country = dates_by_country(case, &found.dates);
        currency(case, found);
    }
    found.currency.printed = locale.signs.first().map(|(_, sign)| sign.text.to_owned());
}

fn named_country(party: &Party) -> Option<Country> {
    party.country.as_ref()?.text.parse().ok()
}

fn country(case: &mut Case, found: &mut Extraction) {
    let (seller, locale) = (&case.proposal.seller, &case.survey.locale);
    found.seller.country = Field::of(locale.countries.clone(), None);
    found.buyer.country = Field::of(locale.buyer_countries.clone(), None);
    if let Some(read) = named_country(seller).filter(|read| !locale.allows(*read)) {
        let region = seller.country.as_ref().and_then(|printed| printed.region);
        case.object(About::Country, ReadingFault::OtherCountry { read, shown: locale.countries.clone() }, region);
    }
}

/// Those that a fact may yet name. The vendor's record must agree with the page; a reviewer, who settles
/// what `is_open`, need not.
fn countries_to_assume(locale: &Locale, is_open: bool) -> impl Iterator<Item = Country> {
    Country::all().filter(move |country| is_open || locale.country().is_none() && locale.allows(*country))
}

fn dates_by_country(case: &Case, shown: &Dates) -> ByCountry<Dates> {
    let mut locale = case.survey.locale.clone();
    let mut by_custom: Vec<(_, Dates)> = Vec::new();
    let mut answers = Vec::new();
    for country in countries_to_assume(&case.survey.locale, shown.issued.candidates.len() > 1) {
        let custom = (places::date_orders(country), places::has_twelve_hour_clock(country));
        let known = by_custom.iter().position(|(known, _)| *known == custom).unwrap_or_else(|| {
            locale.countries = vec![country];
            by_custom.push((custom, dates::read(case, &locale)));
            by_custom.len() - 1
        });
        answers.push((country, by_custom[known].1.clone()));
    }
    if by_custom.iter().all(|(_, dates)| dates == shown) { ByCountry::default() } else { ByCountry::of(answers) }
}

fn currency(case: &Case, found: &mut Extraction) {
    let (proposal, survey, shown) = (case.proposal, case.survey, &case.survey.locale);
    let size = proposal.total.as_ref().and_then(|total| survey.notation.money(&total.text));
    let row = size.and_then(|size| total::locate(survey, size.abs())).map(|(figure, _)| figure.row());
    let year = found.dates.issued.best().map(|day| day.year());
    let possible = shown.currencies(row, year);

    let (mut locale, mut differs) = (shown.clone(), false);
    let answers = countries_to_assume(shown, possible.len() != 1).map(|country| {
        locale.countries = vec![country];
        let there = locale.currencies(row, year);
        differs |= there != possible;
        (country, Currencies::of(there, country))
    });
    let by_country = ByCountry::of(answers);
    found.currency_by_country = if differs { by_country } else { ByCountry::default() };
    found.currency = Field::of(possible, None);
    found.currency_is_presumed = shown.signs.is_empty() && shown.country().is_none();

    let is_printed = |named: &Printed| shown.signs.iter().any(|(_, sign)| sign.text == named.text.trim());
    let named = proposal.currency.as_ref().filter(|named| !is_printed(named)).map(|named| NamedCurrency {
        text: named.text.clone(),
        meanings: currency::meanings(&named.text),
        region: named.region,
    });
    found.named_currency = named.filter(|named| !named.meanings.is_empty());
}
