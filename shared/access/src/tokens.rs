//! Tokens, with which other programs upload documents and ask what became of them.

use countersign_core::ids::TenantId;
use countersign_store::{FileHash, Keys, Record, Store, until_settled};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::error::AccessError;
use crate::secret::{Secret, holder_key, holder_name};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Token {
    pub name: String,
    pub added: Timestamp,
    hash: FileHash,
}

impl Record for Token {
    const KIND: &'static str = "token";
}

/// A name that is taken is refused, since a new secret would lock out the program that has the old one.
pub async fn add(store: &Store, tenant: &TenantId, name: &str) -> Result<Secret, AccessError> {
    let (name, key) = (holder_name(name)?, holder_key(name));
    let secret = Secret::new(tenant, &key)?;
    until_settled(|| async {
        let mut transaction = store.of(tenant).begin();
        if transaction.read::<Token>(&key).await?.is_some() {
            return Err(AccessError::TokenTaken(name.clone()));
        }
        transaction.put(&key, &Token { name: name.clone(), added: store.now(), hash: secret.hash() })?;
        transaction.commit().await?;
        Ok(secret.clone())
    })
    .await
}

/// Oldest first.
pub async fn all(store: &Store, tenant: &TenantId) -> Result<Vec<Token>, AccessError> {
    let mut tokens: Vec<Token> = store.of(tenant).all(Keys::all()).await?;
    tokens.sort_by_key(|token| token.added);
    Ok(tokens)
}

pub async fn revoke(store: &Store, tenant: &TenantId, name: &str) -> Result<(), AccessError> {
    let key = holder_key(name);
    until_settled(|| async {
        let mut transaction = store.of(tenant).begin();
        if transaction.read::<Token>(&key).await?.is_none() {
            return Err(AccessError::NoToken(name.to_owned()));
        }
        transaction.delete::<Token>(&key).await?;
        Ok(transaction.commit().await?)
    })
    .await
}

/// The tenant that a token uploads to.
pub async fn tenant_of(store: &Store, secret: &Secret) -> Result<Option<TenantId>, AccessError> {
    let token = store.of(&secret.tenant).get::<Token>(&secret.holder).await?;
    Ok(token.is_some_and(|token| token.hash == secret.hash()).then(|| secret.tenant.clone()))
}
