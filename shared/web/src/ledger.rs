//! The ledger, newest first, with a search.

use axum::Extension;
use axum::http::StatusCode;
use countersign_engine::queries::search::{self, Found, Search};
use countersign_rules::ledger::LedgerEntry;
use maud::{Markup, html};

use crate::failure::Failure;
use crate::params::link;
use crate::view::{Icon, Page, Section, empty_state, format, heading, pager, problem};
use crate::visit::Visit;

const ROWS_PER_PAGE: usize = 50;

pub async fn show(Extension(visit): Extension<Visit>) -> Result<(StatusCode, Page), Failure> {
    let (status, results) = match find(&visit).await {
        Ok(found) => (StatusCode::OK, results(&visit, &found)),
        Err(failure) if failure.is_refusal() => (failure.status, problem(&failure.message)),
        Err(failure) => return Err(failure),
    };
    let typed = |name| visit.params.text(name);
    let body = html! {
        main.page {
            (heading("Ledger", "Every entry, with its original and its history.", html! { a.button href="vendors" { "Vendors" } }))
            form.search action="ledger" role="search" {
                label.field.words {
                    span { "Search" }
                    input type="search" name="q" value=[typed("q")] data-key="/" placeholder="Vendor, number, amount or category";
                }
                label.field { span { "From" } input type="date" name="from" value=[typed("from")]; }
                label.field { span { "To" } input type="date" name="to" value=[typed("to")]; }
                button.button { (Icon::Search) "Search" }
            }
            (results)
        }
    };
    Ok((status, Page::new("Ledger", Section::Ledger, body)))
}

async fn find(visit: &Visit) -> Result<Found, Failure> {
    let params = &visit.params;
    let (words, before) = (params.get("q").unwrap_or_default(), params.get("before"));
    let search = Search { words, first: params.date("from")?, last: params.date("to")?, before };
    Ok(search::search(&visit.books, &search, ROWS_PER_PAGE).await?)
}

fn results(visit: &Visit, found: &Found) -> Markup {
    let kept = ["q", "from", "to"].map(|name| (name, visit.params.text(name)));
    if found.count == 0 {
        let (icon, title, advice) = if kept.iter().any(|(_, value)| value.is_some()) {
            (Icon::Search, "No entry matches", "Try fewer words or more days. What waits in review is not here yet.")
        } else {
            (Icon::Book, "The ledger is empty", "Each document that is booked becomes an entry here.")
        };
        return html! { .card { (empty_state(icon, title, html! { p { (advice) } })) } };
    }
    let page = |before: Option<&str>| link("ledger", &[&kept[..], &[("before", before)]].concat());
    let newest = visit.params.text("before").map(|_| ("Newest", page(None)));
    let older = found.entries.last().filter(|_| found.has_older).map(|last| ("Older", page(Some(&last.key()))));
    html! {
        .card {
            p.summary { span { (format::count(found.count, "entry", "entries")) } strong { (format::money(found.sum)) } }
            table.rows {
                thead { tr { th { "Vendor" } th { "Category" } th { "Posted" } th { "By" } th.right { "Amount" } } }
                tbody { @for posted in &found.entries { (row(posted)) } }
            }
        }
        (pager(newest, older))
    }
}

fn row(posted: &LedgerEntry) -> Markup {
    let entry = &posted.entry;
    html! {
        tr {
            td.lead {
                a href={ "documents/" (posted.document) } { (entry.vendor) }
                small { (entry.number.as_deref().unwrap_or("No number")) }
            }
            td.labels { .tags {
                span.tag.plain { (format::category(&entry.category)) }
                @if entry.is_reversal { span.tag.bad { "Reversal" } }
            } }
            td.when { (format::day(entry.posted)) }
            td.extra.muted { (posted.signature.as_ref().map_or("Automatic", |signature| &signature.by)) }
            td.sum {
                (format::money(entry.total))
                @if entry.printed.currency() != entry.total.currency() { small { (format::money(entry.printed)) } }
            }
        }
    }
}
