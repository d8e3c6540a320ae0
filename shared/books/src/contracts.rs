//! The tenant's telecom contracts, by account.

use std::collections::BTreeSet;

use countersign_store::{Record, StoreError, Transaction, key_part};
use countersign_telecom::{Contract, account_key};
use serde::{Deserialize, Serialize};

use crate::books::ONLY;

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

pub async fn accounts(transaction: &mut Transaction) -> Result<Vec<String>, StoreError> {
    let Contracted(accounts) = transaction.read(ONLY).await?.unwrap_or_default();
    Ok(Vec::from_iter(accounts))
}

pub async fn read(transaction: &mut Transaction, account: &str) -> Result<Option<Contract>, StoreError> {
    Ok(transaction.read(&key_part(account)).await?.map(|StoredContract(contract)| contract))
}

/// Returns the contract that the account had.
pub async fn replace(transaction: &mut Transaction, contract: &Contract) -> Result<Option<Contract>, StoreError> {
    let account = account_key(&contract.account);
    let before = read(transaction, &account).await?;
    transaction.put(&key_part(&account), &StoredContract(contract.clone()))?;
    transaction.update(ONLY, |Contracted(accounts)| accounts.extend([account])).await?;
    Ok(before)
}
