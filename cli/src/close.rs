//! `close`, and `history`: who closed days or changed the policy, and when.

use anyhow::Result;
use countersign_books::policy;
use countersign_books::tasks::{self, Task};
use countersign_core::prose::counted;
use countersign_engine::commands::policy::close_through;
use countersign_engine::lookup;
use futures::TryStreamExt;
use jiff::civil::Date;

use crate::context::{Context, operator};
use crate::output::{self, Json, plain, say};

#[derive(clap::Args)]
pub struct Args {
    /// The last day on which nothing more is posted
    #[arg(value_name = "DATE")]
    through: Date,
    /// Allow a day before the one through which the books are closed now
    #[arg(long)]
    reopen: bool,
    /// Who closes them [default: your user name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

pub async fn run(context: &Context, Args { through, reopen, by }: Args) -> Result<()> {
    let books = context.books().await?;
    close_through(&books, through, reopen, &operator(by)).await?;
    let is_late = async |late: usize, task: Task| Ok(late + usize::from(task.date.is_some_and(|date| date <= through)));
    let (late, first_open) =
        (tasks::all(&books, None).try_fold(0, is_late).await?, lookup::policy(&books).await?.first_open_day(through));
    say(format!("The books are closed through {through}."))?;
    if late == 0 {
        Ok(())
    } else {
        say(format!("{} from those days will post on {first_open} if approved.", counted(late, "open task")))
    }
}

pub async fn history(context: &Context, Json { json }: Json) -> Result<()> {
    for event in policy::history(&context.books_to_read().await?).await? {
        if json {
            output::json(&event)?;
        } else {
            say(plain(&format!("{}  {event}", event.at.strftime("%F %R UTC"))))?;
            event.changes.iter().try_for_each(|setting| say(plain(&format!("    {setting}"))))?;
        }
    }
    Ok(())
}
