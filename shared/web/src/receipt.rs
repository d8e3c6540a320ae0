//! The banner after an action: what was done, and the way back.

use countersign_books::{audit, documents};
use countersign_core::ids::DocumentId;
use countersign_engine::commands::undo::may_undo;
use maud::{Markup, html};

use crate::failure::Failure;
use crate::view::{Icon, format};
use crate::visit::Visit;

/// Says what became of the document that the address names as `done`. It comes from the books, so
/// a link cannot make it say anything else.
pub async fn banner(visit: &Visit) -> Result<Markup, Failure> {
    let Some(id) = visit.params.get::<DocumentId>("done") else { return Ok(html! {}) };
    let Some(record) = documents::get(&visit.books, &id).await? else { return Ok(html! {}) };
    let Some(last) = audit::get(&visit.books, &id, record.revision).await? else { return Ok(html! {}) };
    let offers_undo = may_undo(&mut visit.books.begin(), &last, &visit.session.reviewer.name).await?;
    Ok(html! {
        .banner.good {
            (Icon::Check)
            p role="status" {
                a href={ "documents/" (id) } { (format::title(&record.decision.document, &record.arrival.file_name)) }
                ": " (last) "."
                @if let Some(booking) = &last.booking { " Booked " (format::money(booking.entry.total)) "." }
            }
            @if offers_undo {
                form.undo method="post" action={ "documents/" (id) } {
                    (visit.form_about(&record))
                    button.button.small name="action" value="undo" { (Icon::Undo) "Undo" }
                }
            }
        }
    })
}
