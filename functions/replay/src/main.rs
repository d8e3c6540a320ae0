//! The replay function: the scheduled run, and the trial of a candidate policy.

mod candidate;

use std::time::{Duration, SystemTime};

use countersign_aws::stack::{Stack, variable};
use countersign_aws::{LOG_FILTER, metrics};
use countersign_engine::jobs::ecb::RatesSource;
use countersign_engine::jobs::schedule::{ProblemKind, Progress, RunReport, Schedule, run_schedule};
use countersign_store::Store;
use jiff::{SignedDuration, Timestamp};
use lambda_runtime::{Error, LambdaEvent, service_fn};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

/// For the step under way, which may be the fetch of the rates, and for saving the place.
const TIME_TO_STOP: Duration = Duration::from_secs(90);

/// The schedule sends `{}`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    /// Starts a run although none is due.
    #[serde(default)]
    now: bool,
    candidate: Option<candidate::Request>,
}

#[tokio::main]
async fn main() -> Result<(), Error> {
    let logs = tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false);
    logs.with_env_filter(LOG_FILTER).init();
    let store = Stack::from_env()?.store(&countersign_aws::config().await);
    lambda_runtime::run(service_fn(|event| handle(&store, event))).await
}

async fn handle(store: &Store, event: LambdaEvent<Request>) -> Result<Value, Error> {
    let time_left = event.context.deadline().duration_since(SystemTime::now()).unwrap_or_default();
    let stop_at = Instant::now() + time_left.saturating_sub(TIME_TO_STOP);
    if let Some(request) = event.payload.candidate {
        return Ok(serde_json::to_value(candidate::try_out(store, request, stop_at).await?)?);
    }
    let hours: u16 = if event.payload.now { 0 } else { variable("COUNTERSIGN_HOURS_BETWEEN_REPLAYS")?.parse()? };
    let schedule = Schedule { interval: SignedDuration::from_hours(hours.into()), rates: RatesSource::from_env() };
    Ok(match run_schedule(store, &schedule, stop_at).await.map_err(|error| error.for_log())? {
        Progress::NotDue => json!({"run": "not_due"}),
        Progress::Paused => json!({"run": "paused"}),
        Progress::Finished(report) => {
            announce(&report)?;
            json!({"run": "finished", "report": report.file_name(), "problem_counts": report.problem_counts})
        }
    })
}

/// The problems' messages may quote a document, so they stay in the report.
fn announce(report: &RunReport) -> Result<(), Error> {
    let counts = [
        ("Replayed", report.total().replayed),
        ("ReplayDrift", report.count(ProblemKind::Drift)),
        ("BookFaults", report.count(ProblemKind::Fault)),
        ("RateFailures", report.count(ProblemKind::NoRates)),
    ];
    println!("{}", metrics(&variable("COUNTERSIGN_STACK")?, Timestamp::now(), &counts));
    tracing::info!(report = report.file_name(), "finished");
    Ok(())
}
