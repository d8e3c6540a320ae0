//! `redrive`: gives files that a stack could not decide another turn.

use anyhow::{Context as _, Result};
use countersign_aws::queue::Queue;
use countersign_aws::stack::Stack;
use countersign_core::prose::counted;
use futures::TryStreamExt;

use crate::context::Context;
use crate::output::say;

const SENDS_AT_ONCE: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// Also queue every file in the inbox, for dead letters that expired; none is decided twice
    #[arg(long)]
    inbox: bool,
}

pub async fn run(context: &Context, args: &Args) -> Result<()> {
    let name = context.stack.as_deref().context("only a deployed stack has dead letters: name it with --stack")?;
    // The missing policy may be why they died.
    if context.policy_file().is_some() {
        context.books().await?;
    }
    let config = countersign_aws::config().await;
    let queue = Queue::new(&config, Stack::output(&config, name, "QueueUrl").await?);
    let dead_letters = Queue::new(&config, Stack::output(&config, name, "DeadLettersUrl").await?);
    say(format!("Put {} back in the queue.", counted(dead_letters.move_all_to(&queue).await?, "dead letter")))?;
    if args.inbox {
        let inbox = Stack::find(&config, name).await?.inbox(&config);
        let sends = inbox.list().map_ok(|dropped| queue.send(dropped.notification())).try_buffered(SENDS_AT_ONCE);
        let sent = sends.try_fold(0, async |sent, ()| Ok(sent + 1)).await?;
        say(format!("Queued {} from the inbox.", counted(sent, "file")))?;
    }
    Ok(())
}
