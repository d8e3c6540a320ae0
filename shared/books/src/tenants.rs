//! The list of tenants, which belongs to none of them.

use countersign_core::ids::TenantId;
use countersign_store::{Keys, Record, Store, StoreError};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Tenant(TenantId);

impl Record for Tenant {
    const KIND: &'static str = "tenant";
}

/// Every tenant that has a policy, by name.
pub async fn all(store: &Store) -> Result<Vec<TenantId>, StoreError> {
    let tenants = store.shared().all(Keys::all()).await?;
    Ok(tenants.into_iter().map(|Tenant(tenant)| tenant).collect())
}

pub async fn add(store: &Store, tenant: &TenantId) -> Result<(), StoreError> {
    let (mut transaction, name) = (store.shared().begin(), tenant.to_string());
    transaction.read::<Tenant>(&name).await?;
    transaction.put(&name, &Tenant(tenant.clone()))?;
    transaction.commit().await
}
