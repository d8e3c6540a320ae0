//! The people who may review a tenant's documents.

mod sessions;

use countersign_store::{Keys, Record, StoreError, Transaction};
use serde::{Deserialize, Serialize};

use crate::secret::{Secret, holder_key, holder_name};
use crate::{Books, EngineError, until_settled};
use sessions::Pass;
pub use sessions::{LINK_DAYS, SESSION_DAYS, Session};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reviewer {
    pub name: String,
    /// May resolve what another reviewer escalated.
    pub senior: bool,
    pub revoked: bool,
    /// The newest sign-in link, until it is used.
    link: Option<Pass>,
    /// Oldest first.
    sessions: Vec<Pass>,
}

impl Record for Reviewer {
    const KIND: &'static str = "reviewer";
}

impl Books {
    /// Gives the secret of a sign-in link. Someone who is a reviewer already keeps their rank and
    /// their sessions, and any earlier link stops working.
    pub async fn add_reviewer(&self, name: &str, senior: bool) -> Result<(Reviewer, Secret), EngineError> {
        let (name, key) = (holder_name(name)?, holder_key(name));
        let link = Secret::new(&self.tenant, &key)?;
        self.policy().await?;
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let known = transaction.read::<Reviewer>(&key).await?.filter(|known| !known.revoked);
            let new = || Reviewer { name: name.clone(), senior, revoked: false, link: None, sessions: Vec::new() };
            let mut reviewer = known.unwrap_or_else(new);
            reviewer.senior |= senior;
            reviewer.link = Some(Pass::new(&link, self.now(), LINK_DAYS));
            transaction.put(&key, &reviewer)?;
            transaction.commit().await?;
            Ok((reviewer, link.clone()))
        })
        .await
    }

    /// By name, with those who were revoked.
    pub async fn reviewers(&self) -> Result<Vec<Reviewer>, EngineError> {
        let mut reviewers: Vec<Reviewer> = self.records.all(Keys::all()).await?;
        reviewers.sort_by_key(|reviewer| reviewer.name.to_lowercase());
        Ok(reviewers)
    }

    /// Ends the reviewer's sessions and link at once.
    pub async fn revoke_reviewer(&self, name: &str) -> Result<(), EngineError> {
        let key = holder_key(name);
        until_settled(|| async {
            let mut transaction = self.records.begin();
            let known = transaction.read::<Reviewer>(&key).await?;
            let known = known.ok_or_else(|| EngineError::refused(format!("there is no reviewer {name:?}")))?;
            transaction.put(&key, &Reviewer { revoked: true, link: None, sessions: Vec::new(), ..known })?;
            Ok(transaction.commit().await?)
        })
        .await
    }
}

pub(crate) async fn is_senior(transaction: &mut Transaction, name: &str) -> Result<bool, StoreError> {
    let reviewer = transaction.read::<Reviewer>(&holder_key(name)).await?;
    Ok(reviewer.is_some_and(|reviewer| reviewer.senior && !reviewer.revoked))
}
