//! What the audit of a telecom bill found, and the dispute's files.

use countersign_engine::disputes::Dispute;
use countersign_telecom::{Audit, Contract, Finding};
use maud::{Markup, html};

use super::dossier::Dossier;
use crate::view::{Icon, format};

pub fn card(dossier: &Dossier) -> Markup {
    let record = &dossier.own.record;
    let Some(audit) = &record.audit else { return html! {} };
    let dispute = dossier.dispute.as_ref();
    html! {
        section.card.padded.findings {
            h2 { "Audit against the contract" }
            @if let Some(dispute) = dispute {
                .amounts {
                    p { span.muted { "To recover" } strong { (format::money(dispute.recoverable())) } }
                    p { span.muted { "To save each month" } strong { (format::money(dispute.monthly_savings())) } }
                    // The files are made of what is saved.
                    @if !dossier.shows_edits {
                        .buttons { @for name in dispute.file_names() {
                            a.button.small href={ "documents/" (record.id) "/dispute/" (name) } { (Icon::Download) (name) }
                        } }
                    }
                }
            }
            @if let Some(words) = dossier.contract.as_ref().and_then(|contract| coverage(audit, contract)) { p.muted { (words) } }
            @if !audit.findings.is_empty() {
                .sideways.bounded { table.grid {
                    thead { tr { th { "Finding" } th.right { "Before tax" } } }
                    tbody { @for finding in &audit.findings { (row(finding, dispute)) } }
                } }
            }
        }
    }
}

/// `None` where the carrier's errors say it all.
fn coverage(audit: &Audit, contract: &Contract) -> Option<String> {
    let coverage = audit.coverage(contract);
    if !audit.findings.iter().any(|finding| finding.rule.is_carrier_error()) {
        return Some(coverage.verdict());
    }
    let left_out = coverage.lines.iter().filter(|(_, gap)| gap.is_some()).count();
    (left_out > 0)
        .then(|| format!("{} could not be compared with the contract.", format::count(left_out, "line", "lines")))
}

fn row(finding: &Finding, dispute: Option<&Dispute>) -> Markup {
    let (tone, kind) = if finding.rule.is_carrier_error() { ("bad", "Carrier's error") } else { ("info", "Saving") };
    html! {
        tr {
            td {
                strong { (finding.rule.title()) } " · " (finding.service) " " span.tag.(tone) { (kind) }
                @if let Some(dispute) = dispute { small { (dispute.sentence(finding)) } }
            }
            td.right { (format::number(finding.amount)) }
        }
    }
}
