//! The panel of a document that is settled: its entry, and the ways to put a booking right.

use countersign_core::money::Money;
use countersign_rules::entry::{Account, Entry};
use maud::{Markup, html};
use rust_decimal::Decimal;

use super::actions::MAX_REASON_CHARS;
use super::{Dossier, fields, hidden_state, history, note};
use crate::view::format;

pub fn panel(dossier: &Dossier) -> Markup {
    let record = &dossier.own.record;
    let document = &record.decision.document;
    html! {
        .panel {
            .scroll {
                section.block.first {
                    @if let Some(booking) = &record.booking {
                        (entry(&booking.entry))
                    } @else {
                        p.total.void { strong { (format::amount(document.total, document.currency)) } span.muted { "is not in the books" } }
                    }
                    (reasons(dossier))
                    (note(dossier))
                }
                @if record.booking.is_some() { section.block { h2 { "Put it right" } (amend(dossier)) (reverse(dossier)) } }
                (history(dossier))
            }
            @if dossier.has_open_spot_check {
                footer.choices { (form(dossier, html! {
                    p { strong { "Spot check. " } "Do vendor, date and total match the page? If not, amend or reverse it." }
                    .options { button.button.primary.books name="action" value="confirm" data-key="a" { span { "The booking is right" kbd { "A" } } } }
                })) }
            }
        }
    }
}

fn entry(entry: &Entry) -> Markup {
    let account = |account| match account {
        Account::Expense => "Expense",
        Account::RecoverableTax => "Recoverable tax",
        Account::Paid => "Paid",
        Account::Payable => "Payable",
    };
    let side = |amount: Decimal| {
        (amount > Decimal::ZERO).then(|| format::number(Money::new(amount, entry.total.currency()).amount()))
    };
    let facts = [
        ("Vendor", Some(entry.vendor.clone())),
        ("Dated", Some(format::day(entry.date))),
        ("Posted", (entry.posted != entry.date).then(|| format::day(entry.posted))),
        ("Due", entry.due_date.map(format::day)),
        ("Category", Some(format::category(&entry.category))),
        ("Rate of", entry.rate.map(|rate| format::day(rate.day))),
    ];
    html! {
        p.total {
            strong { (format::money(entry.total)) }
            @if entry.printed.currency() != entry.total.currency() { span.muted { "for " (format::money(entry.printed)) } }
        }
        dl.facts { @for (name, value) in facts { @if let Some(value) = value { dt { (name) } dd { (value) } } } }
        table.grid {
            thead { tr { th { "Account" } th.right { "Debit" } th.right { "Credit" } } }
            tbody { @for posting in &entry.postings { tr {
                td { (account(posting.account)) }
                td.right { (side(posting.amount).unwrap_or_default()) }
                td.right { (side(-posting.amount).unwrap_or_default()) }
            } } }
        }
    }
}

/// What the person who settled it had before them.
fn reasons(dossier: &Dossier) -> Markup {
    html! {
        @for reason in &dossier.own.record.decision.reasons {
            .reason.plain { h3 { (format::reason(reason.code)) } p { (reason.message) } }
        }
    }
}

fn amend(dossier: &Dossier) -> Markup {
    let was_refused = dossier.resent("action") == Some("amend");
    html! {
        details.fold open[was_refused] {
            summary { "Amend" small { "Reverse it and book corrected values, in one step" } }
            (form(dossier, html! {
                (fields::inputs(dossier))
                (why(dossier))
                @if was_refused {
                    label.check { input type="checkbox" name="separate_purchase"; "If it matches another booking, it is a separate purchase" }
                }
                button.button.primary name="action" value="amend" { "Amend the booking" }
            }))
        }
    }
}

fn reverse(dossier: &Dossier) -> Markup {
    html! {
        details.fold open[dossier.resent("action") == Some("reverse")] {
            summary { "Reverse" small { "Undo it with a second entry" } }
            (form(dossier, html! { (why(dossier)) button.button.danger name="action" value="reverse" { "Reverse the booking" } }))
        }
    }
}

fn why(dossier: &Dossier) -> Markup {
    html! {
        label.field {
            span { "Why" }
            input name="reason" required value=[dossier.resent("reason")] maxlength=(MAX_REASON_CHARS) autocomplete="off";
        }
    }
}

fn form(dossier: &Dossier, content: Markup) -> Markup {
    html! { form.stack method="post" action={ "documents/" (dossier.own.record.id) } { (hidden_state(dossier)) (content) } }
}
