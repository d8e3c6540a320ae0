//! Each contracted account with its booked bills, by period and not by arrival.

use std::collections::BTreeSet;

use countersign_rules::case::Paper;
use countersign_rules::decide::decide;
use countersign_rules::document::Document;
use countersign_rules::ids::DocumentId;
use countersign_rules::telecom::{Contract, ContractFacts, Cycle, RUN_CYCLES, account_key, account_on_page, read_bill};
use countersign_store::{Record, StoreError, Transaction, key_part};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::audit::Event;
use crate::change::Change;
use crate::document::DocumentRecord;
use crate::policy::ONLY;
use crate::{Books, EngineError, until_settled};

/// How many periods a bill looks back, and so how many a late one can change.
const NEIGHBOURS: usize = RUN_CYCLES - 1;

/// The keys of the accounts that have a contract.
#[derive(Default, Serialize, Deserialize)]
struct Contracted(BTreeSet<String>);

impl Record for Contracted {
    const KIND: &'static str = "contracted-accounts";
}

#[derive(Serialize, Deserialize)]
struct StoredContract(Contract);

impl Record for StoredContract {
    const KIND: &'static str = "contract";
}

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

impl Books {
    /// Replaces the account's contract. Returns whether that changed it.
    pub async fn import_contract(&self, contract: &Contract) -> Result<bool, EngineError> {
        until_settled(|| async {
            let (mut transaction, account) = (self.records.begin(), account_key(&contract.account));
            let before = transaction.read(&key_part(&account)).await?.map(|StoredContract(contract)| contract);
            transaction.put(&key_part(&account), &StoredContract(contract.clone()))?;
            transaction.update(ONLY, |Contracted(accounts)| accounts.extend([account])).await?;
            transaction.commit().await?;
            Ok(before.as_ref() != Some(contract))
        })
        .await
    }
}

pub(crate) async fn facts(
    transaction: &mut Transaction,
    paper: Paper<'_>,
    document: &Document,
) -> Result<Option<ContractFacts>, StoreError> {
    let Some(Contracted(accounts)) = transaction.read(ONLY).await? else { return Ok(None) };
    let (accounts, Some(proposal)) = (Vec::from_iter(accounts), paper.proposal()) else { return Ok(None) };
    let Some(account) = account_on_page(&accounts, &proposal, paper.witness) else { return Ok(None) };
    let Some(StoredContract(contract)) = transaction.read(&key_part(account)).await? else { return Ok(None) };
    let earlier = match read_bill(&proposal, paper.witness, document) {
        Ok(bill) => cycles_before(transaction, account, bill.period.start).await?,
        Err(_) => Vec::new(),
    };
    Ok(Some(ContractFacts { contract, earlier }))
}

async fn cycles_before(transaction: &mut Transaction, account: &str, start: Date) -> Result<Vec<Cycle>, StoreError> {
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
    for (later_start, id) in bills.iter().filter(|(day, _)| *day > start).take(NEIGHBOURS) {
        let mut change = Change::open(books, transaction, id).await?;
        let Some(mut decided) = books.history(id).await?.into_iter().rev().find_map(|audit| audit.decided) else {
            continue;
        };
        if let Some(facts) = &mut decided.facts.contract {
            facts.earlier = cycles_before(transaction, &account, *later_start).await?;
        }
        let evidence = books.evidence(&decided.evidence).await?;
        decided.decision = decide(decided.case(&evidence));
        change.adopt(decided, &evidence);
        change.stage(transaction, Event::Reaudited).await?;
    }
    Ok(())
}
