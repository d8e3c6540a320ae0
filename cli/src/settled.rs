//! The ways back from a decision: `reverse`, `amend`, `reopen` and `undo`.

use anyhow::Result;
use countersign_engine::commands::act::Act;
use countersign_engine::commands::{amend, settled, undo};
use countersign_engine::lookup;

use crate::context::Context;
use crate::fields::{Fields, Target};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// Why; it is kept in the history
    #[arg(long, value_name = "TEXT")]
    reason: String,
    /// Who does it
    #[arg(long, value_name = "NAME")]
    by: String,
}

impl Args {
    fn act(&self) -> Act {
        Act { reason: Some(self.reason.clone()), ..Act::by(&self.by) }
    }
}

#[derive(clap::Args)]
pub struct AmendArgs {
    #[command(flatten)]
    args: Args,
    /// The booked document that the corrected values match is another purchase
    #[arg(long)]
    separate_purchase: bool,
    #[command(flatten)]
    fields: Box<Fields>,
}

#[derive(clap::Args)]
pub struct UndoArgs {
    #[command(flatten)]
    target: Target,
    /// Who took the action, or a senior reviewer
    #[arg(long, value_name = "NAME")]
    by: String,
}

pub async fn reverse(context: &Context, args: Args) -> Result<()> {
    let books = context.books().await?;
    args.target.answer(settled::reverse(&books, &lookup::find(&books, &args.target.id).await?, &args.act()).await)
}

pub async fn reopen(context: &Context, args: Args) -> Result<()> {
    let books = context.books().await?;
    args.target.answer(settled::reopen(&books, &lookup::find(&books, &args.target.id).await?, &args.act()).await)
}

pub async fn amend(context: &Context, AmendArgs { args, separate_purchase, fields }: AmendArgs) -> Result<()> {
    let books = context.books().await?;
    let id = lookup::find(&books, &args.target.id).await?;
    let (edits, sight) = fields.parse(&books, &id).await?;
    args.target.answer(amend::amend(&books, &id, &edits, separate_purchase, &Act { sight, ..args.act() }).await)
}

pub async fn undo(context: &Context, UndoArgs { target, by }: UndoArgs) -> Result<()> {
    let books = context.books().await?;
    target.answer(undo::undo(&books, &lookup::find(&books, &target.id).await?, &Act::by(by)).await)
}
