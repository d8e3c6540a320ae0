//! `status`.

use anyhow::Result;
use countersign_engine::ingest::Usage;
use countersign_engine::status::Status;

use crate::context::Context;
use crate::output::{self, say};

#[derive(clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(context: &Context, args: &Args) -> Result<()> {
    let status = context.books().await?.status().await?;
    if args.json {
        return output::json(&status);
    }
    let Status { booked, review, rejected, reversed, currency, home_total, usage } = status;
    for (name, documents) in [("Booked", booked), ("In review", review), ("Rejected", rejected), ("Reversed", reversed)]
    {
        say(format!("{name:<10} {documents}"))?;
    }
    say(format!("Ledger     {home_total} {currency}"))?;
    if let Usage { model_calls: calls @ 1.., input_tokens, output_tokens } = usage {
        say(format!("Models     {calls} calls, {input_tokens} tokens in, {output_tokens} out"))?;
    }
    Ok(())
}
