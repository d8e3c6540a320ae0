//! A link that works once becomes a session.

use countersign_core::ids::TenantId;
use countersign_store::{Store, StoreError, until_settled};

use crate::error::AccessError;
use crate::pass::{Pass, SESSION_DAYS};
use crate::reviewers::Reviewer;
use crate::secret::Secret;

/// One for each browser. A further one ends the oldest.
const MAX_SESSIONS: usize = 10;

/// A reviewer who is signed in.
#[derive(Clone)]
pub struct Session {
    pub reviewer: Reviewer,
    pub secret: Secret,
}

impl Session {
    /// The only one whose books they see.
    pub fn tenant(&self) -> &TenantId {
        &self.secret.tenant
    }
}

/// Whose link this is, while it still works. Asking does not use it up.
pub async fn invited(store: &Store, link: &Secret) -> Result<Option<Reviewer>, StoreError> {
    let reviewer = store.of(&link.tenant).get::<Reviewer>(&link.holder).await?;
    Ok(reviewer.filter(|reviewer| reviewer.is_invited_by(link, store.now())))
}

/// Uses the link up, and gives the secret of a new session.
pub async fn sign_in(store: &Store, link: &Secret) -> Result<Option<Secret>, AccessError> {
    let session = Secret::new(&link.tenant, &link.holder)?;
    until_settled(|| async {
        let (mut transaction, now) = (store.of(&link.tenant).begin(), store.now());
        let Some(mut reviewer) = transaction.read::<Reviewer>(&link.holder).await? else { return Ok(None) };
        if !reviewer.is_invited_by(link, now) {
            return Ok(None);
        }
        reviewer.link = None;
        reviewer.sessions.drain(..reviewer.sessions.len().saturating_sub(MAX_SESSIONS - 1));
        reviewer.sessions.push(Pass::new(&session, now, SESSION_DAYS));
        transaction.put(&link.holder, &reviewer)?;
        transaction.commit().await?;
        Ok(Some(session.clone()))
    })
    .await
}

pub async fn find(store: &Store, secret: Secret) -> Result<Option<Session>, StoreError> {
    let (reviewer, now) = (store.of(&secret.tenant).get::<Reviewer>(&secret.holder).await?, store.now());
    let reviewer = reviewer.filter(|reviewer| reviewer.sessions.iter().any(|pass| pass.admits(&secret, now)));
    Ok(reviewer.map(|reviewer| Session { reviewer, secret }))
}

pub async fn sign_out(store: &Store, Session { secret, .. }: &Session) -> Result<(), StoreError> {
    until_settled(|| async {
        let mut transaction = store.of(&secret.tenant).begin();
        if let Some(mut reviewer) = transaction.read::<Reviewer>(&secret.holder).await? {
            reviewer.sessions.retain(|pass| pass.hash != secret.hash());
            transaction.put(&secret.holder, &reviewer)?;
        }
        transaction.commit().await
    })
    .await
}
