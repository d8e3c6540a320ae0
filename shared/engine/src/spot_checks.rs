//! A share of the automatic bookings goes before a reviewer afterwards, to measure the error rate.

use countersign_core::ids::DocumentId;
use countersign_rules::policy::Policy;
use countersign_store::{Keys, Record, StoreError, Transaction};
use jiff::Timestamp;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::audit::Event;
use crate::change::Change;
use crate::document::DocumentRecord;
use crate::review::Act;
use crate::{Books, EngineError, until_settled};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpotCheck {
    pub id: DocumentId,
    pub arrived: Timestamp,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Right,
    /// The booking was reversed or amended.
    Wrong,
}

impl Record for SpotCheck {
    const KIND: &'static str = "spot-check";
}

impl Books {
    /// Open and done, oldest first.
    pub async fn spot_checks(&self) -> Result<Vec<SpotCheck>, EngineError> {
        let mut checks: Vec<SpotCheck> = self.records.all(Keys::all()).await?;
        checks.sort_by_key(|check| check.arrived);
        Ok(checks)
    }

    pub async fn spot_check(&self, id: &DocumentId) -> Result<Option<SpotCheck>, EngineError> {
        Ok(self.records.get(id.as_str()).await?)
    }

    /// The reviewer found the booking right.
    pub async fn confirm(&self, id: &DocumentId, act: &Act) -> Result<DocumentRecord, EngineError> {
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let change = act.open(self, &mut transaction, id).await?;
            if transaction.read::<SpotCheck>(id.as_str()).await?.is_none_or(|check| check.verdict.is_some()) {
                return Err(EngineError::refused("this document has no open spot check"));
            }
            record_verdict(&mut transaction, &change, Verdict::Right).await?;
            change.commit(transaction, Event::SpotChecked(act.signature()?)).await
        })
        .await
    }
}

/// The id is a hash, so it is a fair draw, and the same one on every retry.
pub(crate) fn draw(transaction: &mut Transaction, record: &DocumentRecord, policy: &Policy) -> Result<(), StoreError> {
    let ticket = u32::from_str_radix(record.id.short(), 16).unwrap_or_default() % 10_000;
    if Decimal::new(ticket.into(), 2) < policy.spot_check_percent.0 {
        let check = SpotCheck { id: record.id.clone(), arrived: record.arrival.at, verdict: None };
        transaction.put(record.id.as_str(), &check)?;
    }
    Ok(())
}

/// Does nothing for a document that was not drawn.
pub(crate) async fn record_verdict(
    transaction: &mut Transaction,
    change: &Change<'_>,
    verdict: Verdict,
) -> Result<(), StoreError> {
    let key = change.record.id.as_str();
    match transaction.read::<SpotCheck>(key).await? {
        Some(check) => transaction.put(key, &SpotCheck { verdict: Some(verdict), ..check }),
        None => Ok(()),
    }
}
