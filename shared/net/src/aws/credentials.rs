//! Loading credentials may run a program or ask a server, so they are kept for a while.

use std::time::{Duration, SystemTime};

use aws_credential_types::Credentials;
use aws_credential_types::provider::error::CredentialsError;
use aws_credential_types::provider::{ProvideCredentials, SharedCredentialsProvider};
use tokio::sync::Mutex;

/// As in the SDK, for credentials that name no end.
const DEFAULT_TERM: Duration = Duration::from_secs(15 * 60);
/// They must still hold when a large request has arrived.
const MARGIN: Duration = Duration::from_secs(60);

pub struct CredentialCache {
    provider: Option<SharedCredentialsProvider>,
    kept: Mutex<Option<(Credentials, SystemTime)>>,
}

impl CredentialCache {
    pub fn new(provider: Option<SharedCredentialsProvider>) -> Self {
        Self { provider, kept: Mutex::default() }
    }

    pub async fn get(&self) -> Result<Credentials, CredentialsError> {
        let mut kept = self.kept.lock().await;
        let now = SystemTime::now();
        if let Some((credentials, end)) = &*kept
            && now + MARGIN < *end
        {
            return Ok(credentials.clone());
        }
        let provider = self.provider.as_ref().ok_or_else(CredentialsError::not_loaded_no_source)?;
        let credentials = provider.provide_credentials().await?;
        *kept = Some((credentials.clone(), credentials.expiry().unwrap_or(now + DEFAULT_TERM)));
        Ok(credentials)
    }
}
