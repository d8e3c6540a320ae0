//! What the audit of a telecom bill found, and the dispute's files.

use countersign_engine::telecom::Dispute;
use countersign_telecom::Finding;
use maud::{Markup, html};

use super::Dossier;
use crate::view::{Icon, format};

pub fn card(dossier: &Dossier) -> Markup {
    let record = &dossier.own.record;
    let Some(audit) = &record.decision.audit else { return html! {} };
    let dispute = dossier.dispute.as_ref();
    html! {
        section.card.padded.findings {
            h2 { "Audit against the contract" }
            @if let Some(dispute) = dispute {
                .amounts {
                    p { span.muted { "To recover" } strong { (format::money(dispute.recoverable())) } }
                    p { span.muted { "To save each month" } strong { (format::money(dispute.monthly_savings())) } }
                    .buttons { @for name in dispute.file_names() {
                        a.button.small href={ "documents/" (record.id) "/dispute/" (name) } { (Icon::Download) (name) }
                    } }
                }
            }
            @if audit.findings.is_empty() {
                p.muted { "Nothing on this bill differs from the contract." }
            } @else {
                .sideways.bounded { table.grid {
                    thead { tr { th { "Finding" } th.right { "Before tax" } } }
                    tbody { @for finding in &audit.findings { (row(finding, dispute)) } }
                } }
            }
        }
    }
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
