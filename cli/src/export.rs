//! `export`.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use countersign_core::prose::counted;
use countersign_engine::commands::export::{Selection, export, named_original};
use countersign_formats::export::Format;
use jiff::civil::Date;

use crate::context::Context;
use crate::output::say;

#[derive(clap::Args)]
pub struct Args {
    /// csv, hledger, xero or quickbooks
    #[arg(long)]
    format: Format,
    /// The file to write; missing folders are made
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The first day of posting
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// The last day of posting
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
    /// Only entries that no earlier --since-last took; they become a numbered batch
    #[arg(long, conflicts_with_all = ["from", "to", "batch"])]
    since_last: bool,
    /// An earlier batch again
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["from", "to"])]
    batch: Option<u32>,
    /// Also copy each entry's original to this folder, named by the entry
    #[arg(long, value_name = "DIR")]
    originals: Option<PathBuf>,
}

pub async fn run(context: &Context, args: &Args) -> Result<()> {
    let books = if args.since_last { context.books().await? } else { context.books_to_read().await? };
    // A place that cannot be written must fail before a batch is recorded.
    for folder in args.out.parent().into_iter().chain(args.originals.as_deref()) {
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let opened = std::fs::File::options().create(true).append(true).open(&args.out);
    opened.with_context(|| format!("cannot write {}", args.out.display()))?;

    let selection = match args.batch {
        Some(number) => Selection::Batch(number),
        None if args.since_last => Selection::SinceLast,
        None => Selection::Days { first: args.from, last: args.to },
    };
    let export = export(&books, selection).await?;
    let entries = format!("{} {}", export.entries.len(), if export.entries.len() == 1 { "entry" } else { "entries" });
    match export.batch {
        Some(number) => say(format!("Batch {number} has {entries}; `--batch {number}` writes it again."))?,
        None => say(format!("The export has {entries}."))?,
    }
    for file in export.files(args.format) {
        let path = with_suffix(&args.out, file.suffix);
        write(&path, file.content.as_bytes())?;
        say(format!("Wrote {}.", path.display()))?;
    }
    if let Some(folder) = &args.originals {
        for entry in &export.entries {
            let (name, bytes) = named_original(&books, entry).await?;
            write(&folder.join(name), &bytes)?;
        }
        say(format!("Copied {} to {}.", counted(export.entries.len(), "original"), folder.display()))?;
    }
    Ok(())
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(suffix);
    path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
}

fn write(path: &Path, content: &[u8]) -> Result<()> {
    std::fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
}
