//! The scheduled run over all tenants: rates, rechecks, the replay and the check of the books.
//!
//! A run may take many calls. It saves its place in the table, and every step can be done twice, so
//! a call that dies only costs the steps since the last save.

use std::time::Duration;

use countersign_books::{Books, ONLY, tenants};
use countersign_core::exchange::Rates;
use countersign_core::ids::TenantId;
use countersign_store::{Record, Store, StoreError};
use futures::{StreamExt, TryStreamExt};
use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use super::report::RunReport;
use super::steps::{self, Scope, Stage};
use crate::error::EngineError;
use crate::jobs::ecb::RatesSource;

const SAVE_INTERVAL: Duration = Duration::from_secs(30);

pub struct Schedule {
    /// From the start of one run to the start of the next.
    pub interval: SignedDuration,
    pub rates: Option<RatesSource>,
}

#[derive(Debug)]
pub enum Progress {
    NotDue,
    /// The next call goes on.
    Paused,
    /// Its report is among the store's files, under [`RunReport::file_name`].
    Finished(RunReport),
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Run {
    report: RunReport,
    /// `None` before the first step.
    place: Option<Place>,
}

impl Record for Run {
    const KIND: &'static str = "run";
}

/// The last step that is done.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Place {
    tenant: TenantId,
    stage: Stage,
    key: String,
}

/// Goes on with the unfinished run, or starts one that is due. It takes at least one step, and
/// starts none after `stop_at`.
pub async fn run_schedule(store: &Store, schedule: &Schedule, stop_at: Instant) -> Result<Progress, EngineError> {
    let (saved, now) = (store.shared().get::<Run>(ONLY).await?, store.now());
    let run = match &saved {
        Some(run) if run.report.finished.is_none() => run.clone(),
        Some(run) if now.duration_since(run.report.started) < schedule.interval => return Ok(Progress::NotDue),
        _ => Run { report: RunReport::new(now), place: None },
    };
    let mut call = Call { store, schedule, stop_at, run, saved, saved_at: Instant::now(), rates: None };
    match call.go_on().await {
        // Another call has the run in hand.
        Err(EngineError::Store(StoreError::Changed)) => Ok(Progress::Paused),
        progress => progress,
    }
}

struct Call<'a> {
    store: &'a Store,
    schedule: &'a Schedule,
    stop_at: Instant,
    run: Run,
    saved: Option<Run>,
    saved_at: Instant,
    /// Fetched once in a call, for the first tenant that needs them.
    rates: Option<Result<Rates, String>>,
}

impl Call<'_> {
    async fn go_on(&mut self) -> Result<Progress, EngineError> {
        let start = self.run.place.clone();
        for tenant in tenants::all(self.store).await? {
            for stage in Stage::ALL {
                let after = match &start {
                    Some(place) if (&tenant, stage) < (&place.tenant, place.stage) => continue,
                    Some(place) if (&tenant, stage) == (&place.tenant, place.stage) => Some(place.key.as_str()),
                    _ => None,
                };
                if !self.work_through(&Books::of(self.store, &tenant), stage, after).await? {
                    self.save().await?;
                    return Ok(Progress::Paused);
                }
            }
        }
        self.finish().await.map(Progress::Finished)
    }

    /// False when time ran out first.
    async fn work_through(&mut self, books: &Books, stage: Stage, after: Option<&str>) -> Result<bool, EngineError> {
        let mut steps = match stage {
            Stage::Rates if after.is_some() => return Ok(true),
            Stage::Rates => futures::stream::iter(self.import_rates(books).await.transpose()).boxed(),
            _ => steps::steps(books, stage, Scope::Everything, after),
        };
        while let Some(step) = steps.try_next().await? {
            self.run.report.add(books.tenant(), step.tally, step.problems);
            self.run.place = Some(Place { tenant: books.tenant().clone(), stage, key: step.key });
            if Instant::now() >= self.stop_at {
                return Ok(false);
            }
            if self.saved_at.elapsed() >= SAVE_INTERVAL {
                self.save().await?;
            }
        }
        Ok(true)
    }

    async fn import_rates(&mut self, books: &Books) -> Result<Option<steps::Step>, EngineError> {
        let Some(source) = &self.schedule.rates else { return Ok(None) };
        let rates = match &mut self.rates {
            Some(rates) => rates,
            unfetched => unfetched.insert(source.fetch().await.map_err(|error| error.to_string())),
        };
        steps::rates_step(books, rates).await.map(Some)
    }

    /// The report is written first, so that no run counts as finished without one.
    async fn finish(&mut self) -> Result<RunReport, EngineError> {
        self.run.report.finished = Some(self.store.now());
        let report = self.run.report.clone();
        let json = serde_json::to_vec_pretty(&report).map_err(|error| StoreError::damaged("report", error))?;
        self.store.files().put(&report.file_name(), json).await?;
        self.save().await?;
        Ok(report)
    }

    async fn save(&mut self) -> Result<(), StoreError> {
        let mut transaction = self.store.shared().begin();
        if transaction.read::<Run>(ONLY).await? != self.saved {
            return Err(StoreError::Changed);
        }
        transaction.put(ONLY, &self.run)?;
        transaction.commit().await?;
        (self.saved, self.saved_at) = (Some(self.run.clone()), Instant::now());
        Ok(())
    }
}
