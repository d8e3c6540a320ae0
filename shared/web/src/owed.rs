//! What vendors are owed, by age, and what employees get back.

use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use countersign_books::open_items::{self, OpenItem};
use countersign_core::money::{Currency, Money};
use countersign_engine::commands::act::Act;
use countersign_engine::commands::pay::reimburse;
use countersign_engine::lookup;
use countersign_engine::queries::owed::{self, Age, Employee, Payable};
use countersign_rules::payer::Payer;
use maud::{Markup, html};
use rust_decimal::Decimal;

use crate::failure::Failure;
use crate::paging::{ROWS_PER_PAGE, turn};
use crate::params::link;
use crate::view::{Icon, Page, Section, empty_state, format, heading, problem, report_tabs, success};
use crate::visit::Visit;

const MAX_ACCOUNT_CHARS: usize = 200;

pub async fn payables(Extension(visit): Extension<Visit>) -> Result<Page, Failure> {
    let (books, params) = (&visit.books, &visit.params);
    let age = params.get::<usize>("age").and_then(|place| Age::ALL.get(place).copied());
    let (mut report, count) =
        owed::payables_page(books, books.today(), (age, params.text("after")), ROWS_PER_PAGE + 1).await?;
    let pager = turn(
        &mut report.documents,
        (ROWS_PER_PAGE, |owed: &Payable| owed.place.clone()),
        params,
        ("payables", &["age"]),
    );
    let money = |amount| format::money(Money::new(amount, report.currency));
    let sum = age.and_then(|age| report.ages.get(&age).copied()).unwrap_or(report.total);
    let figure = |href: String, name: &str, sum: Decimal, is_chosen: bool| {
        html! { a.card.figure href=(href) aria-current=[is_chosen.then_some("true")] { span.muted { (name) } strong { (money(sum)) } } }
    };
    let body = html! {
        main.page {
            (heading("Payables", "What vendors are owed, by how long it is overdue.", html! {}))
            (report_tabs("payables"))
            nav.figures.ages aria-label="Filter by age" {
                (figure("payables".to_owned(), "All", report.total, age.is_none()))
                @for (place, (one, sum)) in report.ages.iter().enumerate() {
                    (figure(format!("payables?age={place}"), one.label(), *sum, age == Some(*one)))
                }
            }
            .card {
                p.summary {
                    span { (format::count(count, "document", "documents")) }
                    strong { (money(sum)) }
                }
                @if report.documents.is_empty() {
                    (empty_state(Icon::Check, "Nothing is owed here", html! {}))
                } @else {
                    table.rows {
                        thead { tr { th { "Vendor" } th { "Age" } th { "Due" } th.right { "Owed" } } }
                        tbody { @for owed in &report.documents { (payable(owed, report.currency)) } }
                    }
                }
            }
            (pager)
        }
    };
    Ok(Page::new("Payables", Section::Reports, body))
}

fn payable(owed: &Payable, currency: Currency) -> Markup {
    let days = usize::try_from(owed.days_overdue).unwrap_or_default();
    html! {
        tr {
            td.lead { a href={ "documents/" (owed.id) } { (owed.vendor) } small { (owed.number.as_deref().unwrap_or("No number")) } }
            td.labels { .tags {
                @if owed.payable < Decimal::ZERO { span.tag.info { "Credit note" } }
                @else if days > 0 { span.tag.doubt { (format::count(days, "day", "days")) " overdue" } }
                @else { span.tag.plain { "Not due" } }
            } }
            td.when { (format::day(owed.due_date.unwrap_or(owed.date))) }
            td.sum {
                (format::amount(Some(owed.payable), Some(currency)))
                @if owed.payable != owed.home_total { small { "of " (format::number(owed.home_total)) } }
            }
        }
    }
}

pub async fn claims(Extension(visit): Extension<Visit>) -> Result<Page, Failure> {
    let done = html! {
        @if visit.params.is_ticked("paid") {
            (success(html! { "It is entered as paid back. Each document's page can take its payment back." }))
        }
    };
    claims_page(&visit, done).await
}

pub async fn pay_back(Extension(visit): Extension<Visit>) -> Result<Response, Failure> {
    match reimburse_as_shown(&visit).await {
        Ok(()) => Ok(Redirect::to("/claims?paid=1").into_response()),
        Err(failure) if failure.is_refusal() => {
            Ok((failure.status, claims_page(&visit, problem(&failure.message)).await?).into_response())
        }
        Err(failure) => Err(failure),
    }
}

async fn reimburse_as_shown(visit: &Visit) -> Result<(), Failure> {
    let (form, report) = (&visit.params, owed::claims_with(&visit.books, Vec::new()).await?);
    let date = form.date("date")?.ok_or_else(|| Failure::invalid("give the day of the payment"))?;
    let name = form.text("employee").ok_or_else(|| Failure::invalid("the form names no employee"))?;
    let owed = report.employees.iter().find(|employee| employee.name == name).map(|employee| employee.total);
    if owed.is_none() || owed != form.get("total") {
        let message = format!("what {name} is owed has changed since you opened this page, so nothing is entered");
        return Err(Failure::new(StatusCode::CONFLICT, message));
    }
    let account = form.text("account");
    if account.is_some_and(|account| account.chars().count() > MAX_ACCOUNT_CHARS) {
        return Err(Failure::invalid(format!("an account's name has at most {MAX_ACCOUNT_CHARS} characters")));
    }
    Box::pin(reimburse(&visit.books, name, (date, account), &Act::by(&visit.session.reviewer.name))).await?;
    Ok(())
}

async fn claims_page(visit: &Visit, result: Markup) -> Result<Page, Failure> {
    let mut items = open_items::claims_page(&visit.books, visit.params.text("after"), ROWS_PER_PAGE + 1).await?;
    let pager = turn(&mut items, (ROWS_PER_PAGE, OpenItem::place), &visit.params, ("claims", &[]));
    let (report, policy) = (owed::claims_with(&visit.books, items).await?, lookup::policy(&visit.books).await?);
    let accounts: std::collections::BTreeSet<_> =
        policy.cards.values().filter(|payer| matches!(payer, Payer::Account(_))).collect();
    let subtitle = format!("What employees paid with their own money: {}.", Money::new(report.total, report.currency));
    let body = html! {
        main.page {
            (result)
            (heading("Claims", &subtitle, html! {}))
            (report_tabs("claims"))
            @if report.employees.is_empty() {
                .card { (empty_state(Icon::Check, "No employee is owed anything", html! {
                    p { "A purchase comes here when an employee paid it, or their card did." }
                })) }
            }
            @for one in &report.employees { (employee(visit, one, report.currency)) }
            (pager)
            datalist #accounts { @for account in accounts { option value=(account) {} } }
        }
    };
    Ok(Page::new("Claims", Section::Reports, body))
}

fn employee(visit: &Visit, employee: &Employee, currency: Currency) -> Markup {
    let money = |amount| format::money(Money::new(amount, currency));
    let resent = |name| visit.params.sent(name).filter(|_| visit.params.text("employee") == Some(&employee.name));
    let entries = link("ledger", &[("payer", Some(&employee.name)), ("account", Some("employee"))]);
    html! {
        section.card {
            p.summary { a href=(entries) { (employee.name) } strong { (money(employee.total)) } }
            table.rows {
                thead { tr { th { "Vendor" } th { "Dated" } th.right { "Owed" } } }
                tbody { @for claim in &employee.documents { tr {
                    td.lead { a href={ "documents/" (claim.id) } { (claim.vendor) } }
                    td.when { (format::day(claim.date)) }
                    td.sum { (money(claim.amount)) }
                } } }
            }
            @if employee.documents.iter().map(|claim| claim.amount).sum::<Decimal>() != employee.total {
                p.summary.muted { "The sum also holds documents on the other pages of this list." }
            }
            form.inline.foot method="post" action="claims" {
                (visit.form_token())
                input type="hidden" name="employee" value=(employee.name);
                input type="hidden" name="total" value=(employee.total);
                label.field {
                    span { "On" }
                    input type="date" name="date" value=(resent("date").unwrap_or(&visit.books.today().to_string())) required;
                }
                label.field {
                    span { "From the account" }
                    input name="account" value=[resent("account")] list="accounts" maxlength=(MAX_ACCOUNT_CHARS) placeholder="Optional";
                }
                button.button.primary { "Paid back " (money(employee.total)) }
            }
        }
    }
}
