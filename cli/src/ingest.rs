//! `ingest`: files are read in parallel and decided in the order of their names, so that the
//! first of two duplicates is always the same one.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result, bail};
use countersign_books::Books;
use countersign_core::prose::counted;
use countersign_engine::commands::ingest::{self, Ingested};
use countersign_engine::queries::report::Report;
use countersign_engine::reading::{Content, Readers, Upload};
use countersign_engine::{EngineError, lookup};
use countersign_rules::decide::Outcome;
use futures::{Stream, StreamExt};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::ZonedDateTime;
use jiff::civil::Date;
use tokio::sync::Semaphore;
use walkdir::WalkDir;

use crate::context::{Context, ReaderArgs};
use crate::output::{self, say};

/// How far reading may run ahead of a slow file.
const FILES_AHEAD_PER_WORKER: usize = 3;
/// Each worker can hold a decoded photo.
const MAX_WORKERS: usize = 8;
const BUSY_WAIT: Duration = Duration::from_millis(250);
const OUTAGE_WAIT: Duration = Duration::from_secs(2);
const MAX_OUTAGE_WAIT: Duration = Duration::from_secs(20);
/// What file managers leave in folders.
const LITTER: [&str; 3] = ["Thumbs.db", "desktop.ini", "__MACOSX"];

#[derive(clap::Args)]
pub struct Args {
    /// Files, or folders to go through
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print one line of JSON for each file
    #[arg(long)]
    json: bool,
    /// The day by which documents' ages are judged [default: today]
    #[arg(long, value_name = "DATE")]
    today: Option<Date>,
    /// A note for the reviewer and the audit record; it decides nothing
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    #[command(flatten)]
    readers: ReaderArgs,
}

/// What the files of one run have in common.
pub struct Batch {
    pub books: Books,
    pub readers: Readers,
    pub today: Date,
    pub note: Option<String>,
}

pub async fn run(context: &Context, args: Args) -> Result<()> {
    let files = list(&args.paths)?;
    let (readers, books) = (context.readers(&args.readers).await?, context.books().await?);
    lookup::policy(&books).await?;
    let batch =
        Batch { books, readers, today: args.today.unwrap_or_else(|| ZonedDateTime::now().date()), note: args.note };

    let progress = if files.len() > 1 { ProgressBar::new(files.len() as u64) } else { ProgressBar::hidden() };
    progress.set_style(ProgressStyle::with_template("{bar:40} {pos}/{len} files, {eta} left")?);
    let (mut reports, mut undecided) = (Vec::new(), BTreeMap::<String, Vec<String>>::new());
    let mut decisions = std::pin::pin!(Arc::new(batch).decide_all(files));
    while let Some((path, decided)) = decisions.next().await {
        let file = path.display().to_string();
        match decided.map(|Ingested { record, repeat }| Report { file: file.clone(), repeat, ..Report::of(&record) }) {
            Ok(report) if args.json => progress.suspend(|| output::json(&report))?,
            Ok(report) => reports.push(report),
            Err(error) => undecided.entry(format!("{error:#}")).or_default().push(file),
        }
        progress.inc(1);
    }
    progress.finish_and_clear();

    if !reports.is_empty() {
        let having = |outcome| reports.iter().filter(|report| report.outcome == outcome).count();
        output::documents(&reports, false)?;
        say(format!(
            "{}: {} booked, {} in review.",
            counted(reports.len(), "file"),
            having(Outcome::Booked),
            having(Outcome::Review)
        ))?;
    }
    if !undecided.is_empty() {
        let causes: Vec<String> = undecided.iter().map(|(cause, files)| describe(cause, files)).collect();
        bail!("{}", causes.join("\n"));
    }
    Ok(())
}

fn describe(cause: &str, files: &[String]) -> String {
    match files {
        [only] => format!("{only} is not decided: {cause}"),
        [first, others @ ..] => format!("{first} and {} are not decided: {cause}", counted(others.len(), "other file")),
        [] => cause.to_owned(),
    }
}

/// A path that does not exist is refused before anything is decided.
fn list(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let is_litter = |name: &str| name.starts_with('.') || LITTER.contains(&name);
    let mut files = Vec::new();
    for path in paths {
        path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
        let entries = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in
            entries.filter_entry(|entry| entry.depth() == 0 || !is_litter(&entry.file_name().to_string_lossy()))
        {
            match entry {
                Ok(entry) if entry.file_type().is_file() || (entry.depth() == 0 && !entry.file_type().is_dir()) => {
                    files.push(entry.into_path())
                }
                Ok(_) => {}
                Err(error) if error.loop_ancestor().is_some() => {}
                // It fails again in its turn, and is reported with the other undecided files.
                Err(error) => files.extend(error.path().map(PathBuf::from)),
            }
        }
    }
    if files.is_empty() {
        eprintln!("There are no files to ingest.");
    }
    Ok(files)
}

impl Batch {
    pub fn decide_all(self: Arc<Self>, files: Vec<PathBuf>) -> impl Stream<Item = (PathBuf, Result<Ingested>)> {
        let workers = std::thread::available_parallelism().map_or(1, NonZero::get).clamp(2, MAX_WORKERS);
        let (slots, read_ahead) = (Arc::new(Semaphore::new(workers)), files.len() > 1);
        let batch = self.clone();
        let start = move |path: PathBuf| {
            let (batch, slots, file) = (batch.clone(), slots.clone(), path.clone());
            let read = tokio::spawn(async move {
                let _slot = slots.acquire().await?;
                batch.load(file, read_ahead).await
            });
            async move { (path, read.await) }
        };
        futures::stream::iter(files).map(start).buffered(workers * FILES_AHEAD_PER_WORKER).then(move |(path, read)| {
            let batch = self.clone();
            // In a task of its own, so that a panic costs this document only.
            let decided = tokio::spawn(async move { batch.decide(&read??).await });
            async move { (path, decided.await.unwrap_or_else(|panic| Err(panic.into()))) }
        })
    }

    async fn load(&self, path: PathBuf, read_ahead: bool) -> Result<Upload> {
        let file_name = path.display().to_string();
        let content = tokio::task::spawn_blocking(move || Content::from_path(&path)).await??;
        let upload = Upload { content, file_name, note: self.note.clone(), today: self.today, deadline: None };
        while read_ahead && let Err(error) = ingest::read_ahead(&self.books, &upload, &self.readers).await {
            match error {
                EngineError::Busy => break,
                other => wait_out(other).await?,
            }
        }
        Ok(upload)
    }

    async fn decide(&self, upload: &Upload) -> Result<Ingested> {
        loop {
            match ingest::ingest(&self.books, upload, &self.readers).await {
                Ok(ingested) => return Ok(ingested),
                Err(error) => wait_out(error).await?,
            }
        }
    }
}

/// Both waits end: outages are counted in the table, and a lease that is not renewed runs out.
pub async fn wait_out(error: EngineError) -> Result<()> {
    let wait = match error {
        EngineError::Busy => BUSY_WAIT,
        EngineError::ReadersDown { retry_after, .. } => retry_after.unwrap_or(OUTAGE_WAIT).min(MAX_OUTAGE_WAIT),
        other => return Err(other.into()),
    };
    tokio::time::sleep(wait).await;
    Ok(())
}
