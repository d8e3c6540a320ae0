//! What a reviewer and a bookkeeper do with single documents.

mod fields;
mod show;

use anyhow::{Result, bail};
use countersign_engine::report::Report;
use countersign_engine::review::{Act, Resolution};
use countersign_rules::booking::{Extent, Terms};
use countersign_rules::decide::Outcome;
use futures::TryStreamExt;

use crate::context::{Context, ReaderArgs};
use crate::output::{self, count, say};
use fields::Fields;

#[derive(clap::Subcommand)]
pub enum Command {
    /// The open tasks, oldest first
    List {
        /// Only tasks with this reason code, such as over_limit
        #[arg(long, value_name = "CODE", value_parser = show::reason_code)]
        reason: Option<countersign_core::reason::Code>,
        /// Print one line of JSON for each task
        #[arg(long)]
        json: bool,
    },
    /// One document: what was read, its reasons, its options and its history
    Show(Target),
    /// Approve, adjust, reject, escalate or correct a task
    Resolve(Box<ResolveArgs>),
}

#[derive(clap::Args)]
pub struct Target {
    /// The document's id, or its first characters
    id: String,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub struct ResolveArgs {
    #[command(flatten)]
    target: Target,
    #[arg(long)]
    option: Choice,
    /// Who decides
    #[arg(long, value_name = "NAME")]
    by: String,
    /// Why; it is kept with the decision
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// The booked document that it seems to repeat is another purchase
    #[arg(long)]
    separate_purchase: bool,
    #[command(flatten)]
    fields: Fields,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Choice {
    /// Book it as billed
    Approve,
    /// Book only what was ordered and delivered, at the order's prices
    Adjust,
    /// Book only what is left after a deposit that is booked already
    Rest,
    /// Book nothing
    Reject,
    /// Leave it to a senior reviewer
    Escalate,
    /// Keep the corrections, and show what still fails
    Correct,
    /// Pass the spot check of a booked document
    Confirm,
}

#[derive(clap::Args)]
pub struct ReverseArgs {
    #[command(flatten)]
    target: Target,
    /// Why the booking is undone
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Who undoes it
    #[arg(long, value_name = "NAME")]
    by: String,
}

#[derive(clap::Args)]
pub struct AmendArgs {
    #[command(flatten)]
    reverse: ReverseArgs,
    /// The booked document that the corrected values match is another purchase
    #[arg(long)]
    separate_purchase: bool,
    #[command(flatten)]
    fields: Box<Fields>,
}

#[derive(clap::Args)]
pub struct RecheckArgs {
    /// Print one line of JSON for each document whose decision changed
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    readers: ReaderArgs,
}

pub async fn run(context: &Context, command: Command) -> Result<()> {
    match command {
        Command::List { reason, json } => show::list(&context.books().await?, reason, json).await,
        Command::Show(target) => show::document(&context.books().await?, &target).await,
        Command::Resolve(args) => resolve(context, *args).await,
    }
}

async fn resolve(context: &Context, args: ResolveArgs) -> Result<()> {
    let ResolveArgs { target, option, by, reason, separate_purchase, fields } = args;
    let books = context.books().await?;
    let (id, act) = (books.find(&target.id).await?, Act { by, reason, seen: None });
    let corrections = fields.parse(&books, &id).await?;
    let approve = |extent| Resolution::Approve(Terms { extent, separate_purchase });
    let resolution = match option {
        Choice::Approve => approve(Extent::AsBilled),
        Choice::Adjust => approve(Extent::Adjusted),
        Choice::Rest => approve(Extent::Rest),
        Choice::Reject => Resolution::Reject,
        Choice::Escalate => Resolution::Escalate,
        Choice::Correct => Resolution::Correct,
        Choice::Confirm if corrections.is_empty() => {
            return output::documents(&[Report::of(&books.confirm(&id, &act).await?)], target.json);
        }
        Choice::Confirm => bail!("a booking that needs corrections is not confirmed: use `countersign amend`"),
    };
    output::documents(&[Report::of(&books.resolve(&id, resolution, &corrections, &act).await?)], target.json)
}

pub async fn reverse(context: &Context, ReverseArgs { target, reason, by }: ReverseArgs) -> Result<()> {
    let books = context.books().await?;
    let reversed = books.reverse(&books.find(&target.id).await?, &Act { by, reason: Some(reason), seen: None }).await?;
    output::documents(&[Report::of(&reversed)], target.json)
}

pub async fn amend(context: &Context, AmendArgs { reverse, separate_purchase, fields }: AmendArgs) -> Result<()> {
    let ReverseArgs { target, reason, by } = reverse;
    let books = context.books().await?;
    let (id, act) = (books.find(&target.id).await?, Act { by, reason: Some(reason), seen: None });
    let amended = books.amend(&id, &fields.parse(&books, &id).await?, separate_purchase, &act).await?;
    output::documents(&[Report::of(&amended)], target.json)
}

pub async fn recheck(context: &Context, args: &RecheckArgs) -> Result<()> {
    let (readers, books) = (args.readers.connect().await?, context.books().await?);
    let changed: Vec<Report> = books.recheck(Some(&readers)).map_ok(|record| Report::of(&record)).try_collect().await?;
    output::documents(&changed, args.json)?;
    if args.json {
        return Ok(());
    }
    let booked = changed.iter().filter(|report| report.outcome == Outcome::Booked).count();
    say(format!(
        "{} decided anew: {booked} booked, {} still in review.",
        count(changed.len(), "task"),
        changed.len() - booked
    ))
}
