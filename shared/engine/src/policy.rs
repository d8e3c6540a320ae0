//! Each tenant's policy, and the list of tenants.

use countersign_core::ids::TenantId;
use countersign_core::money::Currency;
use countersign_rules::policy::Policy;
use countersign_store::{Keys, Record, StoreError, Transaction};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{Books, Engine, EngineError, until_settled};

/// The key of a record that a tenant has only one of.
pub(crate) const ONLY: &str = "current";

#[derive(Serialize, Deserialize)]
struct CurrentPolicy(Policy);

impl Record for CurrentPolicy {
    const KIND: &'static str = "policy";
}

/// Written with the first entry.
#[derive(Serialize, Deserialize)]
struct LedgerCurrency(Currency);

impl Record for LedgerCurrency {
    const KIND: &'static str = "ledger-currency";
}

#[derive(Serialize, Deserialize)]
struct Tenant(TenantId);

impl Record for Tenant {
    const KIND: &'static str = "tenant";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PolicyChange {
    First,
    Changed,
    Unchanged,
}

impl Engine {
    /// Every tenant that has a policy, by name.
    pub async fn tenants(&self) -> Result<Vec<TenantId>, EngineError> {
        let tenants = self.store.shared().all(Keys::all()).await?;
        Ok(tenants.into_iter().map(|Tenant(tenant)| tenant).collect())
    }
}

impl Books {
    pub async fn policy(&self) -> Result<Policy, EngineError> {
        self.policy_in(&mut self.records.begin()).await
    }

    pub(crate) async fn policy_in(&self, transaction: &mut Transaction) -> Result<Policy, EngineError> {
        let CurrentPolicy(policy) =
            transaction.read(ONLY).await?.ok_or_else(|| EngineError::NoPolicy(self.tenant.clone()))?;
        Ok(policy)
    }

    /// Days that are closed stay closed, so that an old copy of the file cannot reopen a month.
    pub async fn set_policy(&self, policy: &Policy) -> Result<PolicyChange, EngineError> {
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let old = transaction.read(ONLY).await?.map(|CurrentPolicy(policy)| policy);
            let closed_through = policy.closed_through.max(old.as_ref().and_then(|old| old.closed_through));
            let new = Policy { closed_through, ..policy.clone() };
            let change = match old {
                None => PolicyChange::First,
                Some(old) if old == new => return Ok(PolicyChange::Unchanged),
                Some(_) => PolicyChange::Changed,
            };
            if let Some(LedgerCurrency(fixed)) = transaction.read(ONLY).await?
                && fixed != new.currency
            {
                let wanted = new.currency;
                return Err(EngineError::refused(format!(
                    "the ledger is kept in {fixed}, so the policy's currency cannot become {wanted}"
                )));
            }
            self.list_tenant().await?;
            transaction.put(ONLY, &CurrentPolicy(new))?;
            transaction.commit().await?;
            Ok(change)
        })
        .await
    }

    /// Nothing is posted on or before `day` from now on. Moving that day back takes `reopen`.
    pub async fn close_through(&self, day: Date, reopen: bool) -> Result<(), EngineError> {
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let policy = self.policy_in(&mut transaction).await?;
            if let Some(closed) = policy.closed_through.filter(|closed| *closed > day && !reopen) {
                return Err(EngineError::refused(format!(
                    "the books are closed through {closed}, so this would reopen days"
                )));
            }
            transaction.put(ONLY, &CurrentPolicy(Policy { closed_through: Some(day), ..policy }))?;
            Ok(transaction.commit().await?)
        })
        .await
    }

    async fn list_tenant(&self) -> Result<(), StoreError> {
        let (mut transaction, name) = (self.engine.store.shared().begin(), self.tenant.to_string());
        transaction.read::<Tenant>(&name).await?;
        transaction.put(&name, &Tenant(self.tenant.clone()))?;
        transaction.commit().await
    }
}

pub(crate) async fn fix_currency(transaction: &mut Transaction, currency: Currency) -> Result<(), StoreError> {
    transaction.read::<LedgerCurrency>(ONLY).await?;
    transaction.put(ONLY, &LedgerCurrency(currency))
}
