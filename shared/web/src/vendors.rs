//! What is known about each vendor, and the form that edits it.

use std::str::FromStr;

use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use countersign_books::vendors::{self, Listed};
use countersign_core::names::fold;
use countersign_engine::commands::vendors::{forget, set};
use countersign_engine::lookup;
use countersign_rules::corrections::{Correctable, Corrections};
use maud::{Markup, html};

use crate::failure::Failure;
use crate::paging::{ROWS_PER_PAGE, turn};
use crate::params::{Params, link};
use crate::view::controls::{self, options, select};
use crate::view::{Icon, Page, Section, empty_state, format, heading, ledger_tabs, problem, success};
use crate::visit::Visit;

const MAX_NAME_CHARS: usize = 200;

pub async fn list(Extension(visit): Extension<Visit>) -> Result<Page, Failure> {
    let words = visit.params.text("q");
    let mut found = find(&visit, words).await?;
    let pager =
        turn(&mut found, (ROWS_PER_PAGE, |vendor: &Listed| vendor.name.clone()), &visit.params, ("vendors", &["q"]));
    let body = html! {
        main.page {
            (heading("Vendors", "What holds for each one's next documents. A vendor is here once a person has booked it.", html! {}))
            (ledger_tabs("vendors"))
            form.search action="vendors" role="search" {
                label.field.words { span { "Search" } input type="search" name="q" value=[words] data-key="/" placeholder="Name or tax number"; }
                button.button { (Icon::Search) "Search" }
            }
            .card {
                @if found.is_empty() {
                    (empty_state(Icon::Search, "No vendor found", html! {}))
                } @else {
                    table.rows {
                        thead { tr { th { "Vendor" } th { "Category" } th { "Country" } th.right { "Currency" } } }
                        tbody { @for vendor in &found { (row(vendor)) } }
                    }
                }
            }
            (pager)
        }
    };
    Ok(Page::new("Vendors", Section::Ledger, body))
}

/// Only a search reads all records, since a tax number and an alias each have their own.
async fn find(visit: &Visit, words: Option<&str>) -> Result<Vec<Listed>, Failure> {
    let after = visit.params.text("after");
    let Some(wanted) = words.map(fold) else { return Ok(vendors::page(&visit.books, after, ROWS_PER_PAGE + 1).await?) };
    let mut found = vendors::all(&visit.books).await?;
    found.retain(|vendor| {
        let mut texts = [&vendor.name].into_iter().chain(&vendor.aliases).chain(&vendor.tax_numbers);
        Some(vendors::key(&vendor.name)) > after.map(vendors::key) && texts.any(|text| fold(text).contains(&wanted))
    });
    Ok(found)
}

fn row(vendor: &Listed) -> Markup {
    html! {
        tr {
            td.lead { a href=(link("vendor", &[("vendor", Some(&vendor.name))])) { (vendor.name) } small { (vendor.tax_numbers.join(", ")) } }
            td.labels { .tags {
                @if let Some(category) = &vendor.category { span.tag.plain { (format::category(category)) } }
                @if let Some(treatment) = vendor.treatment { span.tag.plain { (treatment.label()) } }
            } }
            td.when { (text(vendor.country)) }
            td.sum { (text(vendor.currency)) }
        }
    }
}

pub async fn show(Extension(visit): Extension<Visit>) -> Result<Page, Failure> {
    let saved = html! { @if visit.params.is_ticked("saved") { (success(html! { "Saved. It holds from the next decision on." })) } };
    page(&visit, saved).await
}

pub async fn act(Extension(visit): Extension<Visit>) -> Result<Response, Failure> {
    match perform(&visit).await {
        Ok(path) => Ok(Redirect::to(&path).into_response()),
        Err(failure) if failure.is_refusal() => {
            Ok((StatusCode::UNPROCESSABLE_ENTITY, page(&visit, problem(&failure.message)).await?).into_response())
        }
        Err(failure) => Err(failure),
    }
}

async fn perform(visit: &Visit) -> Result<String, Failure> {
    let name = visit.params.text("vendor").ok_or_else(Failure::not_found)?;
    match visit.params.text("action") {
        Some("forget") => Ok(forget(&visit.books, name).await.map(|_| "/vendors".to_owned())?),
        Some("save") => {
            let saved = set(&visit.books, name, &edits(&visit.params, name)?).await?;
            Ok(link("/vendor", &[("vendor", Some(&saved.name)), ("saved", Some("1"))]))
        }
        _ => Err(Failure::invalid("the form names no action")),
    }
}

/// With another name, an empty field leaves the value of a vendor who has that name already.
fn edits(form: &Params, old_name: &str) -> Result<Corrections, Failure> {
    let name = form.text("name").filter(|name| name.chars().count() <= MAX_NAME_CHARS);
    let name = name.ok_or_else(|| Failure::invalid(format!("a name has 1 to {MAX_NAME_CHARS} characters")))?;
    let fields = [
        ("country", Correctable::Country),
        ("currency", Correctable::Currency),
        ("category", Correctable::Category),
        ("treatment", Correctable::Treatment),
    ];
    let emptied = fields.into_iter().filter(|(input, _)| form.text(input).is_none() && name == old_name);
    Ok(Corrections {
        vendor: (name != old_name).then(|| name.to_owned()),
        country: form.text("country").map(FromStr::from_str).transpose().map_err(Failure::invalid)?,
        currency: form.text("currency").map(FromStr::from_str).transpose().map_err(Failure::invalid)?,
        category: form.get("category"),
        treatment: form.text("treatment").map(FromStr::from_str).transpose().map_err(Failure::invalid)?,
        emptied: emptied.map(|(_, field)| field).collect(),
        ..Corrections::default()
    })
}

async fn page(visit: &Visit, result: Markup) -> Result<Page, Failure> {
    let named = vendors::get(&visit.books, visit.params.text("vendor").ok_or_else(Failure::not_found)?).await?;
    let (vendor, policy) = (named.ok_or_else(Failure::not_found)?, lookup::policy(&visit.books).await?);
    let input = |name: &str, label: &str, kept: String| {
        html! { label.field { span { (label) } input name=(name) value=(visit.params.sent(name).unwrap_or(&kept)) autocomplete="off"; } }
    };
    let chosen = visit.params.sent("category").or(vendor.category.as_deref());
    let usual = text(vendor.treatment);
    let treatment = visit.params.sent("treatment").or(Some(usual.as_str()));
    let entries = html! { a.button href=(link("ledger", &[("vendor", Some(&vendor.name))])) { "Its entries" } };
    let body = html! {
        main.page.narrow {
            (heading(&vendor.name, "A change holds for its next documents. No booking changes.", entries))
            (result)
            form.card.padded.stack method="post" action="vendor" {
                (visit.form_token())
                input type="hidden" name="vendor" value=(vendor.name);
                (input("name", "Name in the books", vendor.name.clone()))
                p.hint { "Give it another vendor's name to merge the two." }
                .inline {
                    (input("country", "Country", text(vendor.country)))
                    (input("currency", "Currency", text(vendor.currency)))
                    (select("Category", "category", options(Some("As the policy says"), &controls::categories(&policy), chosen)))
                    (select("Tax treatment", "treatment", options(Some("As each document says"), &controls::treatments(), treatment)))
                }
                dl.facts { @for (label, list) in [("Tax numbers", &vendor.tax_numbers), ("Also read as", &vendor.aliases)] {
                    @if !list.is_empty() { dt { (label) } dd { (list.join(", ")) } }
                } }
                .buttons {
                    button.button.primary name="action" value="save" { "Save" }
                    button.button.danger name="action" value="forget" { "Forget this vendor" }
                }
            }
        }
    };
    Ok(Page::new(&vendor.name, Section::Ledger, body))
}

fn text(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}
