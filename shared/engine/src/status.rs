//! Counts and sums over a tenant's books.

use countersign_core::money::{Currency, Money};
use countersign_rules::decide::Outcome;
use futures::TryStreamExt;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::ingest::Usage;
use crate::{Books, EngineError};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Status {
    pub booked: u64,
    pub review: u64,
    pub rejected: u64,
    pub reversed: u64,
    pub currency: Currency,
    /// The sum of the ledger.
    pub home_total: Decimal,
    #[serde(flatten)]
    pub usage: Usage,
}

impl Books {
    pub async fn status(&self) -> Result<Status, EngineError> {
        let currency = self.policy().await?.currency;
        let add = async |sum: Decimal, posted: crate::ledger::LedgerEntry| Ok(sum + posted.entry.total.amount());
        let home_total = Money::new(self.entries(None, None).try_fold(Decimal::ZERO, add).await?, currency).amount();
        let mut status =
            Status { booked: 0, review: 0, rejected: 0, reversed: 0, currency, home_total, usage: Usage::default() };
        let mut documents = self.documents();
        while let Some(record) = documents.try_next().await? {
            *match record.outcome {
                Outcome::Booked => &mut status.booked,
                Outcome::Review => &mut status.review,
                Outcome::Rejected => &mut status.rejected,
                Outcome::Reversed => &mut status.reversed,
            } += 1;
            status.usage += record.usage;
        }
        Ok(status)
    }
}
