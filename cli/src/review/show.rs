//! `review list` and `review show`.

use anyhow::Result;
use countersign_core::reason::Code;
use countersign_engine::Books;
use countersign_engine::audit::AuditRecord;
use countersign_engine::document::DocumentRecord;
use countersign_engine::report::Report;
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::Outcome;
use futures::TryStreamExt;
use serde::Serialize;

use super::Target;
use crate::output::{self, count, plain, say};

pub fn reason_code(typed: &str) -> Result<Code, serde_json::Error> {
    serde_json::from_value(typed.to_lowercase().into())
}

pub async fn list(books: &Books, reason: Option<Code>, as_json: bool) -> Result<()> {
    let (mut tasks, mut reports) = (books.tasks(None), Vec::new());
    while let Some(task) = tasks.try_next().await? {
        if reason.is_none_or(|code| task.reasons.contains(&code)) {
            reports.push(Report::of(&books.document(&task.id).await?));
        }
    }
    output::documents(&reports, as_json)?;
    if as_json {
        return Ok(());
    }
    say(format!("{} in review.", count(reports.len(), "task")))?;
    let checks = books.spot_checks().await?;
    let open: Vec<&str> = checks.iter().filter(|check| check.verdict.is_none()).map(|check| check.id.short()).collect();
    if open.is_empty() { Ok(()) } else { say(format!("Booked, and waiting for a spot check: {}", open.join(", "))) }
}

pub async fn document(books: &Books, target: &Target) -> Result<()> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        report: &'a Report,
        note: &'a Option<String>,
        history: &'a [AuditRecord],
    }
    let mut record = books.document(&books.find(&target.id).await?).await?;
    if record.outcome == Outcome::Review {
        record.decision = books.preview(&record, &Corrections::default()).await?;
    }
    let (report, history) = (Report::of(&record), books.history(&record.id).await?);
    if target.json {
        return output::json(&Shown { report: &report, note: &record.arrival.note, history: &history });
    }
    for (name, value) in rows(&record, &report, &history) {
        say(plain(&format!("{name:<12} {value}")))?;
    }
    Ok(())
}

fn rows(record: &DocumentRecord, report: &Report, history: &[AuditRecord]) -> Vec<(&'static str, String)> {
    let fields = [
        ("Id", Some(report.id.to_string())),
        ("File", Some(report.file.clone())),
        ("Note", record.arrival.note.clone()),
        ("Outcome", Some(report.outcome.to_string())),
        ("Vendor", report.vendor.clone()),
        ("Number", report.number.clone()),
        ("Order", record.decision.document.order_number.clone()),
        ("Date", report.date.map(|date| date.to_string())),
        ("Due", report.due_date.map(|date| date.to_string())),
        ("Currency", report.currency.map(String::from)),
        ("Total", report.total.map(|total| total.to_string())),
        (
            "Booked as",
            record.booking.as_ref().map(|booking| format!("{} on {}", booking.entry.total, booking.entry.posted)),
        ),
        ("Category", Some(report.category.clone())),
    ];
    let mut rows: Vec<_> = fields.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    rows.extend(report.reasons.iter().map(|reason| ("Reason", format!("{} ({})", reason.message, reason.code))));
    for offer in &report.options {
        rows.push((
            "Option",
            offer.amount.map_or(offer.action.to_string(), |amount| format!("{} {amount}", offer.action)),
        ));
    }
    if let Some(advice) = report.recommendation.as_ref().filter(|_| report.outcome == Outcome::Review) {
        rows.push((
            "Recommended",
            format!("{} ({}). {}", advice.action, advice.engine, advice.rationale.as_deref().unwrap_or_default()),
        ));
        rows.extend(advice.cites.iter().map(|id| ("Precedent", id.short().to_owned())));
    }
    let findings = report.findings.iter().flatten();
    rows.extend(
        findings.map(|found| ("Finding", format!("{}, {}: {}", found.rule.title(), found.service, found.amount))),
    );
    rows.extend(
        history.iter().map(|audit| {
            ("History", format!("{}  {}: {}", audit.at.strftime("%F %R UTC"), audit.event, audit.outcome))
        }),
    );
    rows
}
