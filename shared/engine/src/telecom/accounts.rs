//! Each contracted account with its booked bills, by period and not by arrival.

use std::collections::BTreeSet;

use countersign_core::ids::DocumentId;
use countersign_rules::decide::decide;
use countersign_store::{Record, StoreError, Transaction, key_part};
use countersign_telecom::{ContractFacts, Cycle, RUN_CYCLES, account_key};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::audit::Event;
use crate::change::Change;
use crate::document::DocumentRecord;
use crate::{Books, EngineError};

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

pub(super) async fn cycles_before(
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
        cycles.extend(record.and_then(|record| record.decision.audit).map(|audit| audit.bill.cycle()));
    }
    Ok(cycles)
}

fn period_start(record: &DocumentRecord) -> Option<Date> {
    Some(record.decision.audit.as_ref()?.bill.period.start)
}

pub(crate) async fn add_bill(
    transaction: &mut Transaction,
    record: &DocumentRecord,
    facts: Option<&ContractFacts>,
) -> Result<(), StoreError> {
    let Some((start, facts)) = period_start(record).zip(facts) else { return Ok(()) };
    let account = account_key(&facts.contract.account);
    transaction.update(&key_part(&account), |Bills(bills)| bills.extend([(start, record.id.clone())])).await?;
    transaction.read::<AccountOf>(record.id.as_str()).await?;
    transaction.put(record.id.as_str(), &AccountOf(account))
}

pub(crate) async fn remove_bill(transaction: &mut Transaction, record: &DocumentRecord) -> Result<(), EngineError> {
    if let Some((_, account)) = place_of(transaction, record).await? {
        transaction.update(&key_part(&account), |Bills(bills)| bills.retain(|(_, id)| *id != record.id)).await?;
    }
    Ok(())
}

async fn place_of(
    transaction: &mut Transaction,
    record: &DocumentRecord,
) -> Result<Option<(Date, String)>, StoreError> {
    let Some(start) = period_start(record) else { return Ok(None) };
    Ok(transaction.read(record.id.as_str()).await?.map(|AccountOf(account)| (start, account)))
}

/// Gives a new record to each bill that looks back on the period of one just booked or reversed.
/// Only the history in its facts changes, so its booking stands.
pub(crate) async fn audit_later_bills(
    books: &Books,
    transaction: &mut Transaction,
    record: &DocumentRecord,
) -> Result<(), EngineError> {
    let Some((start, account)) = place_of(transaction, record).await? else { return Ok(()) };
    let Bills(bills) = transaction.read(&key_part(&account)).await?.unwrap_or_default();
    let later: Vec<_> = bills.into_iter().filter(|(day, _)| *day > start).collect();
    let affected = later.chunk_by(|one, next| one.0 == next.0).take(NEIGHBOURS).collect::<Vec<_>>().concat();
    for (later_start, id) in &affected {
        let mut change = Change::open(books, transaction, id).await?;
        let mut decided = books.last_decided(id).await?;
        let earlier = cycles_before(transaction, &account, *later_start).await?;
        let Some(facts) = decided.facts.contract.as_mut().filter(|facts| facts.earlier != earlier) else { continue };
        facts.earlier = earlier;
        let evidence = books.evidence(&decided.evidence).await?;
        decided.decision = decide(decided.case(&evidence));
        change.adopt(decided, &evidence);
        change.stage(transaction, Event::Reaudited).await?;
    }
    Ok(())
}
