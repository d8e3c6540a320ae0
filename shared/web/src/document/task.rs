//! The panel of an open task: why it is here, its fields, and the choices.

use countersign_core::money::Money;
use countersign_core::reason::{Code, Reason};
use countersign_rules::orders::Action;
use maud::{Markup, html};
use rust_decimal::Decimal;

use super::actions::MAX_REASON_CHARS;
use super::{Dossier, fields, hidden_state, history, note, order, pages};
use crate::view::{Icon, format, reason_tone, success};

pub fn panel(dossier: &Dossier) -> Markup {
    let record = &dossier.own.record;
    let may_act = !record.escalated || dossier.visit.session.reviewer.senior;
    html! {
        form.panel method="post" action={ "documents/" (record.id) } novalidate {
            (hidden_state(dossier))
            .scroll {
                section.block.first {
                    (total(dossier))
                    @if record.decision.reasons.is_empty() { (success(html! { "Every check passes now." })) }
                    @for reason in &record.decision.reasons { (reason_card(dossier, reason)) }
                    (order::advice(dossier))
                    (note(dossier))
                }
                fieldset.block disabled[!may_act] {
                    // The form's first button, so Enter in a field checks and never books.
                    header {
                        h2 { "What was read" kbd { "E" } }
                        button.button.small name="action" value="correct" { "Save and check again" }
                    }
                    (fields::inputs(dossier))
                    label.field {
                        span { "Comment" }
                        input name="reason" value=[dossier.resent("reason")] maxlength=(MAX_REASON_CHARS) autocomplete="off"
                            placeholder="Optional. It is kept with your decision.";
                    }
                }
                (history(dossier))
            }
            footer.choices {
                @if may_act {
                    (choices(dossier))
                } @else {
                    p.locked { (Icon::Lock) "This task was escalated. Only a senior reviewer can settle it." }
                }
            }
        }
    }
}

fn total(dossier: &Dossier) -> Markup {
    let decision = &dossier.own.record.decision;
    let converted = decision.home_total.filter(|home| Some(home.currency()) != decision.document.currency);
    html! {
        @if decision.document.total.is_some() {
            p.total {
                strong { (format::amount(decision.document.total, decision.document.currency)) }
                @if let Some(home) = converted { span.muted { "is " (format::money(home)) } }
            }
        }
    }
}

fn reason_card(dossier: &Dossier, reason: &Reason) -> Markup {
    html! {
        .reason.(reason_tone(reason.code)) {
            h3 { (Icon::Alert) (format::reason(reason.code)) }
            p { (reason.message) }
            @if let Some(region) = reason.region { (pages::excerpt(&dossier.own, region)) }
        }
    }
}

struct Choice {
    action: &'static str,
    label: &'static str,
    key: &'static str,
    /// What it books, in the document's currency.
    amount: Option<Money>,
}

fn choices(dossier: &Dossier) -> Markup {
    let record = &dossier.own.record;
    let (document, total) = (&record.decision.document, record.decision.document.money());
    let adjusted = record.decision.order_match.as_ref().and_then(|matched| matched.adjusted.as_ref());
    let rest = total.map(|total| Money::new(total.amount() - document.prepaid, total.currency()));
    let rest = rest.filter(|rest| dossier.has(Code::Prepaid) && document.prepaid.min(rest.amount()) > Decimal::ZERO);
    let choice = |action, label, key, amount| Choice { action, label, key, amount };
    let booking = [
        Some(choice("approve", "Approve", "a", total)),
        adjusted.map(|adjusted| choice("adjust", "Pay short", "p", Some(adjusted.total))),
        rest.map(|rest| choice("rest", "Book the rest", "b", Some(rest))),
    ];
    let others = [
        Some(choice("reject", "Reject", "r", None)),
        (!record.escalated).then(|| choice("escalate", "Escalate", "s", None)),
    ];
    let suggested = suggested(dossier, rest.is_some());
    let button = |choice: Choice, books: bool| {
        html! {
            button.button.primary[Some(choice.action) == suggested].books[books] name="action" value=(choice.action)
                data-key=(choice.key) {
                span { (choice.label) kbd { (choice.key) } }
                @if let Some(amount) = choice.amount { (format::money(amount)) span.if-edited { "with your changes" } }
            }
        }
    };
    html! {
        @if dossier.has(Code::Duplicate) {
            label.check {
                input type="checkbox" name="separate_purchase" checked[dossier.resent("separate_purchase").is_some()];
                "This is a separate purchase"
            }
        }
        .options {
            @for choice in booking.into_iter().flatten() { (button(choice, true)) }
            @for choice in others.into_iter().flatten() { (button(choice, false)) }
        }
    }
}

/// The button that stands out. Approving does so by itself only where nothing on the document is in doubt.
fn suggested(dossier: &Dossier, has_rest: bool) -> Option<&'static str> {
    let record = &dossier.own.record;
    let is_sound = record.decision.reasons.iter().all(|reason| matches!(reason.code, Code::OverLimit | Code::TooOld));
    match order::recommendation(record).map(|advice| advice.action) {
        _ if dossier.has(Code::Duplicate) || dossier.has(Code::NotAReceipt) => Some("reject"),
        Some(Action::Approve) => Some("approve"),
        Some(Action::Adjust) => Some("adjust"),
        Some(Action::Reject) => Some("reject"),
        Some(Action::Escalate) => Some("escalate"),
        None if has_rest => Some("rest"),
        None => is_sound.then_some("approve"),
    }
}
