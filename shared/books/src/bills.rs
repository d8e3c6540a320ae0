//! Each contracted account with its booked bills, by period and not by arrival.

use std::collections::BTreeSet;

use countersign_core::ids::DocumentId;
use countersign_store::{Record, StoreError, Transaction, key_part};
use countersign_telecom::{Cycle, RUN_CYCLES};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::documents::DocumentRecord;

/// How many periods a bill looks back, and so how many a late one can change.
const NEIGHBOURS: usize = RUN_CYCLES - 1;

/// An account's standing bookings, by the first day of their period.
#[derive(Default, Serialize, Deserialize)]
struct Bills(BTreeSet<(Date, DocumentId)>);

impl Record for Bills {
    const KIND: &'static str = "account-bills";
}

/// The account of an audited bill.
#[derive(Serialize, Deserialize)]
struct AccountOf(String);

impl Record for AccountOf {
    const KIND: &'static str = "bill-account";
}

pub async fn cycles_before(
    transaction: &mut Transaction,
    account: &str,
    start: Date,
) -> Result<Vec<Cycle>, StoreError> {
    let Bills(bills) = transaction.read(&key_part(account)).await?.unwrap_or_default();
    let mut nearest: Vec<_> = bills.iter().rev().filter(|(day, _)| *day < start).collect();
    nearest.dedup_by_key(|(day, _)| *day);
    let mut cycles = Vec::new();
    for (_, id) in nearest.into_iter().take(NEIGHBOURS) {
        let record = transaction.read::<DocumentRecord>(id.as_str()).await?;
        cycles.extend(record.and_then(|record| record.audit).map(|audit| Cycle::from(&audit.bill)));
    }
    Ok(cycles)
}

fn period_start(record: &DocumentRecord) -> Option<Date> {
    Some(record.audit.as_ref()?.bill.period.start)
}

/// Which account an audited bill is of. It is noted before [`add`] is called.
pub async fn note_account(transaction: &mut Transaction, id: &DocumentId, account: String) -> Result<(), StoreError> {
    transaction.read::<AccountOf>(id.as_str()).await?;
    transaction.put(id.as_str(), &AccountOf(account))
}

pub async fn add(transaction: &mut Transaction, record: &DocumentRecord) -> Result<(), StoreError> {
    let Some((start, account)) = place_of(transaction, record).await? else { return Ok(()) };
    transaction.update(&key_part(&account), |Bills(bills)| bills.extend([(start, record.id.clone())])).await
}

pub async fn remove(transaction: &mut Transaction, record: &DocumentRecord) -> Result<(), StoreError> {
    let Some((_, account)) = place_of(transaction, record).await? else { return Ok(()) };
    transaction.update(&key_part(&account), |Bills(bills)| bills.retain(|(_, id)| *id != record.id)).await
}

/// The account's booked bills that look back on this one's period, each with its own first day.
pub async fn looking_back_on(
    transaction: &mut Transaction,
    record: &DocumentRecord,
) -> Result<Vec<(Date, DocumentId)>, StoreError> {
    let Some((start, account)) = place_of(transaction, record).await? else { return Ok(Vec::new()) };
    let Bills(bills) = transaction.read(&key_part(&account)).await?.unwrap_or_default();
    let later: Vec<_> = bills.into_iter().filter(|(day, _)| *day > start).collect();
    Ok(later.chunk_by(|one, next| one.0 == next.0).take(NEIGHBOURS).collect::<Vec<_>>().concat())
}

async fn place_of(
    transaction: &mut Transaction,
    record: &DocumentRecord,
) -> Result<Option<(Date, String)>, StoreError> {
    let Some(start) = period_start(record) else { return Ok(None) };
    Ok(transaction.read(record.id.as_str()).await?.map(|AccountOf(account)| (start, account)))
}
