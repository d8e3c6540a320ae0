//! `replay`.

use std::path::PathBuf;

use anyhow::Result;
use countersign_core::prose::counted;
use countersign_engine::jobs::replay::{Difference, replay};
use futures::TryStreamExt;
use serde::Serialize;

use crate::context::{Context, read_policy};
use crate::output::{self, cell, say};

#[derive(clap::Args)]
pub struct Args {
    /// Report the outcomes and entries that this policy would change; nothing is altered
    #[arg(long, value_name = "POLICY")]
    candidate: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    replayed: usize,
    changed: usize,
    documents: Vec<Difference>,
}

pub async fn run(context: &Context, args: &Args) -> Result<()> {
    let candidate = args.candidate.as_deref().map(read_policy).transpose()?;
    let books = context.books_to_read().await?;
    let (mut replays, mut summary) = (replay(&books, candidate.as_ref(), None), Summary::default());
    while let Some(replayed) = replays.try_next().await? {
        summary.replayed += 1;
        summary.documents.extend(replayed.difference);
    }
    summary.changed = summary.documents.len();
    if args.json {
        return output::json(&summary);
    }
    let mut table = output::table(&["Id", "Change", "Reasons now"]);
    for Difference { id, message, reasons, .. } in &summary.documents {
        let reasons: Vec<&str> = reasons.iter().map(|reason| reason.message.as_str()).collect();
        table.add_row([id.short(), message, &reasons.join("\n")].map(Some).map(cell));
    }
    if summary.changed > 0 {
        say(table.trim_fmt())?;
    }
    let verb = if candidate.is_some() { "would change" } else { "changed" };
    say(format!("Replayed {}; {} {verb}.", counted(summary.replayed, "document"), summary.changed))
}
