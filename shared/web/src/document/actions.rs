//! What a document's forms do, and where they lead.

use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use countersign_core::ids::DocumentId;
use countersign_engine::document::DocumentRecord;
use countersign_engine::review::{Act, Resolution};
use countersign_engine::tasks::Task;
use countersign_rules::booking::{Extent, Terms};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::Outcome;
use futures::{FutureExt, TryStreamExt};
use maud::{Markup, html};

use super::{Refused, fields};
use crate::failure::Failure;
use crate::params::link;
use crate::queue;
use crate::view::{format, success};
use crate::visit::Visit;

pub const MAX_REASON_CHARS: usize = 500;

/// Where the reviewer goes after an action.
enum Then {
    Stay,
    GoOn,
}

pub async fn act(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Result<Response, Failure> {
    let record = visit.document(&id).await?;
    let home = visit.books().policy().await?.currency;
    // What is booked nowhere needs no fields, so a slip in one must not stand in the way.
    let typed = match visit.params.text("action") {
        Some("reject") => Ok(Corrections::default()),
        _ => fields::changed(&visit.params, &record.decision.document, home),
    };
    let done = match &typed {
        Ok(corrections) => perform(&visit, &record.id, corrections).await,
        Err(message) => Err(Failure::invalid(message)),
    };
    let path = match done {
        Ok(Then::Stay) => format!("/documents/{}", record.id),
        Ok(Then::GoOn) => next(&visit, &record).await?,
        Err(failure) if failure.is_refusal() => {
            let typed = (failure.status != StatusCode::CONFLICT).then(|| typed.unwrap_or_default());
            let page = super::page(&visit, &id, Some(Refused { message: failure.message, typed })).await?;
            return Ok((failure.status, page).into_response());
        }
        Err(failure) => return Err(failure),
    };
    let query = [("filter", visit.params.text("filter")), ("done", Some(record.id.as_str()))];
    Ok(Redirect::to(&link(&path, &query)).into_response())
}

pub async fn skip(Extension(visit): Extension<Visit>, Path(id): Path<String>) -> Result<Redirect, Failure> {
    let path = next(&visit, &visit.document(&id).await?).await?;
    Ok(Redirect::to(&link(&path, &[("filter", visit.params.text("filter"))])))
}

async fn perform(visit: &Visit, id: &DocumentId, corrections: &Corrections) -> Result<Then, Failure> {
    let (books, params) = (visit.books(), &visit.params);
    let seen = params.get("seen").ok_or_else(|| Failure::invalid("the form does not say which state it shows"))?;
    let reason: Option<String> = params.get("reason");
    if reason.as_ref().is_some_and(|reason| reason.chars().count() > MAX_REASON_CHARS) {
        return Err(Failure::invalid(format!("the comment is longer than {MAX_REASON_CHARS} characters")));
    }
    let act = Act { by: visit.session.reviewer.name.clone(), reason, seen: Some(seen) };
    let separate_purchase = params.text("separate_purchase").is_some();
    let approve = |extent| Resolution::Approve(Terms { extent, separate_purchase });
    // Boxed, since these futures side by side overflow a thread's stack in a debug build.
    let resolve = |resolution| books.resolve(id, resolution, corrections, &act).boxed();
    let (work, then) = match params.text("action").unwrap_or_default() {
        "approve" => (resolve(approve(Extent::AsBilled)), Then::GoOn),
        "adjust" => (resolve(approve(Extent::Adjusted)), Then::GoOn),
        "rest" => (resolve(approve(Extent::Rest)), Then::GoOn),
        "reject" => (resolve(Resolution::Reject), Then::GoOn),
        "escalate" => (resolve(Resolution::Escalate), Then::GoOn),
        "correct" => (resolve(Resolution::Correct), Then::Stay),
        "confirm" => (books.confirm(id, &act).boxed(), Then::GoOn),
        "amend" => (books.amend(id, corrections, separate_purchase, &act).boxed(), Then::Stay),
        "reverse" => (books.reverse(id, &act).boxed(), Then::Stay),
        _ => return Err(Failure::invalid("the form names no action")),
    };
    work.await?;
    Ok(then)
}

/// The task or spot check behind this one that the reviewer may act on, or else its list.
async fn next(visit: &Visit, record: &DocumentRecord) -> Result<String, Failure> {
    if record.outcome == Outcome::Booked {
        let checks = visit.books().spot_checks().await?;
        let mut behind = checks.iter().skip_while(|check| check.id != record.id).skip(1);
        let open = behind.find(|check| check.verdict.is_none());
        return Ok(open.map_or("/spot-checks".to_owned(), |check| format!("/documents/{}", check.id)));
    }
    let mut tasks = visit.books().tasks(Some(&Task::of(record).key()));
    while let Some(task) = tasks.try_next().await? {
        if (visit.session.reviewer.senior || !task.escalated) && queue::passes(&task, visit.params.text("filter")) {
            return Ok(format!("/documents/{}", task.id));
        }
    }
    Ok("/queue".to_owned())
}

/// Says what became of the document that the address names as `done`. It comes from the books, so
/// a link cannot make it say anything else.
pub async fn receipt(visit: &Visit) -> Result<Markup, Failure> {
    let Some(id) = visit.params.get::<DocumentId>("done") else { return Ok(html! {}) };
    let Some(last) = visit.books().history(&id).await?.pop() else { return Ok(html! {}) };
    let record = visit.books().document(&id).await?;
    Ok(success(html! {
        a href={ "documents/" (id) } { (format::title(&record.decision.document, &record.arrival.file_name)) }
        ": " (last.event) "."
        @if let Some(booking) = &last.booking { " Booked " (format::money(booking.entry.total)) "." }
    }))
}
