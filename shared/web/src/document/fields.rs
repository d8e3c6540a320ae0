//! The fields that a reviewer can correct. Each goes out with the value that it had, and only one
//! that comes back changed is a correction: the rest stay what was read, under the page's witness.

use std::fmt::Display;
use std::str::FromStr;

use countersign_core::document::Document;
use countersign_core::money::{Currency, Money};
use countersign_core::typed;
use countersign_rules::corrections::Corrections;
use countersign_rules::policy::DEFAULT_CATEGORY;
use maud::{Markup, html};

use super::Dossier;
use crate::params::{self, Params};
use crate::view::format;

const MAX_FIELD_CHARS: usize = 200;

#[derive(Clone, Copy)]
struct Field {
    name: &'static str,
    label: &'static str,
}

const VENDOR: Field = Field { name: "vendor", label: "Vendor" };
const NUMBER: Field = Field { name: "number", label: "Number" };
const ORDER: Field = Field { name: "order", label: "Order" };
const DATE: Field = Field { name: "date", label: "Date" };
const DUE: Field = Field { name: "due", label: "Due" };
const COUNTRY: Field = Field { name: "country", label: "Country" };
const CURRENCY: Field = Field { name: "currency", label: "Currency" };
const TOTAL: Field = Field { name: "total", label: "Total" };
const TAX: Field = Field { name: "tax", label: "Of which tax" };
const CATEGORY: Field = Field { name: "category", label: "Category" };
const CHARGED: Field = Field { name: "charged", label: "Card charge" };

impl Field {
    fn earlier(self) -> String {
        format!("was-{}", self.name)
    }

    fn read<T, E: Display>(self, form: &Params, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<Option<T>, String> {
        let label = self.label;
        match form.sent(self.name).filter(|typed| *typed != form.sent(&self.earlier()).unwrap_or_default()) {
            None => Ok(None),
            Some("") => Err(format!("{label}: a value can be replaced, but not removed")),
            Some(typed) if typed.chars().count() > MAX_FIELD_CHARS => {
                Err(format!("{label}: it is longer than {MAX_FIELD_CHARS} characters"))
            }
            Some(typed) => parse(typed).map(Some).map_err(|error| format!("{label}: {error}")),
        }
    }
}

pub fn changed(form: &Params, document: &Document, home: Currency) -> Result<Corrections, String> {
    let currency = CURRENCY.read(form, Currency::from_str)?;
    let printed = currency.or(document.currency).unwrap_or(home);
    Ok(Corrections {
        vendor: VENDOR.read(form, String::from_str)?,
        number: NUMBER.read(form, String::from_str)?,
        order_number: ORDER.read(form, String::from_str)?,
        date: DATE.read(form, params::date)?,
        due_date: DUE.read(form, params::date)?,
        country: COUNTRY.read(form, str::parse)?,
        currency,
        total: TOTAL.read(form, |text| typed::amount(text, printed))?,
        tax: TAX.read(form, |text| typed::amount(text, printed))?,
        category: CATEGORY.read(form, String::from_str)?,
        charged: CHARGED.read(form, |text| typed::amount(text, home))?,
    })
}

pub fn inputs(dossier: &Dossier) -> Markup {
    let (record, home) = (&dossier.own.record, dossier.policy.currency);
    let document = &record.decision.document;
    let input = |field, value, look| input(dossier, field, value, look);
    let is_foreign = document.currency.is_some_and(|currency| currency != home);
    let charge = if record.decision.home_total.is_none() { Look::Needed("text") } else { Look::Optional("text") };
    let tax = document.currency.map_or(document.tax, |currency| Money::new(document.tax, currency).amount());
    html! {
        .fields {
            .whole { (input(VENDOR, document.vendor.clone(), Look::Needed("text"))) }
            .half { (input(NUMBER, document.number.clone(), Look::Optional("text"))) }
            .half { (input(DATE, text(document.date), Look::Needed("date"))) }
            @if document.date.is_none() && !document.possible_dates.is_empty() {
                .whole.buttons { @for date in &document.possible_dates {
                    button.button.small type="button" data-fill=(DATE.name) value=(date) { "It is " (format::day(*date)) }
                } }
            }
            .third { (input(TOTAL, text(document.total), Look::Needed("text"))) }
            .third { (input(TAX, text(document.total.and(Some(tax))), Look::Optional("text"))) }
            .third { (input(CURRENCY, text(document.currency), Look::Needed("text"))) }
            @if is_foreign || dossier.resent(CHARGED.name).is_some() {
                .half { (input(CHARGED, text(record.corrections.charged), charge)) }
                p.half.hint.beside { "In " (home) ". It takes the place of an exchange rate." }
            }
            .half { (categories(dossier)) }
            .half { (input(DUE, text(document.due_date), Look::Optional("date"))) }
            .half { (input(COUNTRY, text(document.country), Look::Optional("text"))) }
            .half { (input(ORDER, document.order_number.clone(), Look::Optional("text"))) }
        }
    }
}

fn text(value: Option<impl Display>) -> Option<String> {
    value.map(|value| value.to_string())
}

/// With the input's type.
#[derive(Clone, Copy)]
enum Look {
    /// Nothing is booked without it.
    Needed(&'static str),
    Optional(&'static str),
}

fn input(dossier: &Dossier, field: Field, value: Option<String>, look: Look) -> Markup {
    let (Look::Needed(kind) | Look::Optional(kind)) = look;
    let is_missing = matches!(look, Look::Needed(_)) && value.is_none();
    // A browser drops line breaks from an input, which would look like a correction.
    let value = value.unwrap_or_default().replace(char::is_control, " ");
    let (shown, earlier) = values(dossier, field, &value);
    html! {
        label.field.missing[is_missing] {
            span { (field.label) }
            input type=(kind) name=(field.name) value=(shown) autocomplete="off" spellcheck="false"
                data-key=[(field.name == VENDOR.name).then_some("e")];
        }
        input type="hidden" name=(field.earlier()) value=(earlier);
    }
}

/// What the input shows, and what it is compared with. A refused form keeps both.
fn values<'a>(dossier: &'a Dossier, field: Field, value: &'a str) -> (&'a str, &'a str) {
    match dossier.resent(field.name) {
        Some(typed) => (typed, dossier.resent(&field.earlier()).unwrap_or_default()),
        None => (value, value),
    }
}

fn categories(dossier: &Dossier) -> Markup {
    let (shown, earlier) = values(dossier, CATEGORY, &dossier.own.record.decision.category);
    let mut categories = [vec![DEFAULT_CATEGORY.to_owned()], dossier.policy.categories()].concat();
    if !categories.iter().any(|category| category == shown) {
        categories.push(shown.to_owned());
    }
    html! {
        label.field {
            span { (CATEGORY.label) }
            select name=(CATEGORY.name) { @for category in &categories {
                option value=(category) selected[category == shown] { (format::category(category)) }
            } }
        }
        input type="hidden" name=(CATEGORY.earlier()) value=(earlier);
    }
}
