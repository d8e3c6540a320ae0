//! A link that works once becomes a session.

use countersign_store::FileHash;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Reviewer;
use crate::secret::Secret;
use crate::{Books, Engine, EngineError, until_settled};

pub const LINK_DAYS: i64 = 7;
pub const SESSION_DAYS: i64 = 90;
/// One for each browser. A further one ends the oldest.
const MAX_SESSIONS: usize = 10;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Pass {
    hash: FileHash,
    until: Timestamp,
}

impl Pass {
    pub fn new(secret: &Secret, now: Timestamp, days: i64) -> Self {
        Self { hash: secret.hash(), until: now.checked_add(SignedDuration::from_hours(24 * days)).unwrap_or(now) }
    }

    fn admits(&self, secret: &Secret, now: Timestamp) -> bool {
        self.hash == secret.hash() && now < self.until
    }
}

/// A reviewer who is signed in, and the only books that they see.
#[derive(Clone)]
pub struct Session {
    pub books: Books,
    pub reviewer: Reviewer,
    pub secret: Secret,
}

impl Reviewer {
    pub fn has_open_link(&self, now: Timestamp) -> bool {
        self.link.as_ref().is_some_and(|link| now < link.until)
    }

    pub fn is_signed_in(&self, now: Timestamp) -> bool {
        self.sessions.iter().any(|session| now < session.until)
    }

    fn is_invited_by(&self, link: &Secret, now: Timestamp) -> bool {
        self.link.as_ref().is_some_and(|pass| pass.admits(link, now))
    }
}

impl Engine {
    /// Whose link this is, while it still works. Asking does not use it up.
    pub async fn invited(&self, link: &Secret) -> Result<Option<Reviewer>, EngineError> {
        let books = self.books(&link.tenant);
        let reviewer = books.records.get::<Reviewer>(&link.holder).await?;
        Ok(reviewer.filter(|reviewer| reviewer.is_invited_by(link, books.now())))
    }

    /// Uses the link up, and gives the secret of a new session.
    pub async fn sign_in(&self, link: &Secret) -> Result<Option<Secret>, EngineError> {
        let books = self.books(&link.tenant);
        let session = Secret::new(&link.tenant, &link.holder)?;
        until_settled(|| async {
            let (mut transaction, now) = (books.records.begin(), books.now());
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

    pub async fn session(&self, secret: Secret) -> Result<Option<Session>, EngineError> {
        let books = self.books(&secret.tenant);
        let (reviewer, now) = (books.records.get::<Reviewer>(&secret.holder).await?, books.now());
        let reviewer = reviewer.filter(|reviewer| reviewer.sessions.iter().any(|pass| pass.admits(&secret, now)));
        Ok(reviewer.map(|reviewer| Session { books, reviewer, secret }))
    }
}

impl Session {
    pub async fn sign_out(&self) -> Result<(), EngineError> {
        until_settled(|| async {
            let mut transaction = self.books.records.begin();
            if let Some(mut reviewer) = transaction.read::<Reviewer>(&self.secret.holder).await? {
                reviewer.sessions.retain(|pass| pass.hash != self.secret.hash());
                transaction.put(&self.secret.holder, &reviewer)?;
            }
            Ok(transaction.commit().await?)
        })
        .await
    }
}
