//! What came with a document, and what has happened to it.

use countersign_books::audit::AuditRecord;
use maud::{Markup, html};

use super::dossier::Dossier;
use crate::view::{format, timeline};

pub fn notes(dossier: &Dossier) -> Markup {
    html! {
        @if !dossier.notes.is_empty() {
            figure.note {
                figcaption { @if dossier.notes.len() == 1 { "Note from the sender" } @else { "Notes that came with it" } }
                @for note in &dossier.notes { blockquote { (note) } }
            }
        }
    }
}

pub fn section(dossier: &Dossier) -> Markup {
    html! {
        section.block {
            h2 { "History" }
            (timeline(dossier.history.iter().rev().map(|audit| (audit.to_string(), details(audit), audit.at))))
            p.hint { "Document " code { (dossier.own.record.id.short()) } }
        }
    }
}

fn details(audit: &AuditRecord) -> Markup {
    html! {
        @for change in &audit.changes { p.change { (change) } }
        @for entry in audit.reversal.iter().chain(audit.booking.iter().map(|booking| &booking.entry)) {
            small {
                @if entry.is_reversal { "Reversal of " } @else { "Booked " }
                (format::money(entry.total)) ", posted " (format::day(entry.posted))
            }
        }
    }
}
