//! Whether the tax rates are ones that applied on the day.

use rust_decimal::Decimal;

use super::Case;
use super::sums::Sums;
use countersign_core::country::Country;
use countersign_core::document::Document;
use countersign_core::proposal::Origin;
use countersign_core::reason::Code;
use countersign_core::tax_table;
use countersign_reader::text::references::tax_country;

/// A rate is wrong only where the table covers every country whose rates the document could use.
pub fn check(case: &mut Case, sums: &Sums, document: &Document) {
    let days: Vec<_> = document.date.iter().chain(&document.possible_dates).collect();
    let countries = countries(case, document);
    let tables = countries.iter().flat_map(|country| days.iter().map(|day| tax_table::rates(*country, **day)));
    let Some(allowed) = tables.collect::<Option<Vec<_>>>().filter(|tables| !tables.is_empty()) else { return };
    let charged = sums.taxes.iter().filter(|tax| tax.amount.is_none_or(|amount| !amount.value.is_zero()));
    let mut rates: Vec<_> =
        charged.map(|tax| tax.percent).chain(sums.lines.iter().map(|line| line.percent)).flatten().collect();
    rates.sort_by_key(|rate| rate.value);
    rates.dedup_by_key(|rate| rate.value);
    let allowed: Vec<Decimal> = allowed.concat();
    for rate in rates.iter().filter(|rate| !allowed.contains(&rate.value)) {
        let names: Vec<&str> = countries.iter().map(Country::as_str).collect();
        let message = format!("{}% was no tax rate in {} on {}.", rate.value.normalize(), names.join(" or "), days[0]);
        case.object(Code::TaxRate, message, rate.region());
    }
}

fn countries(case: &Case, document: &Document) -> Vec<Country> {
    let (locale, from_page) = (&case.survey.locale, case.proposal.origin != Origin::EInvoice);
    let mut countries: Vec<Country> = document.country.into_iter().collect();
    if countries.is_empty() && from_page {
        countries.extend(&locale.countries);
    }
    countries.extend(document.vendor_tax_number.as_deref().and_then(tax_country));
    if !countries.is_empty() {
        let stated = case.proposal.buyer.country.as_ref().filter(|country| !case.needs_witness(country));
        countries.extend(stated.and_then(|country| country.text.parse::<Country>().ok()));
        countries.extend(locale.buyer_countries.iter().filter(|_| from_page));
    }
    countries.sort();
    countries.dedup();
    countries
}
