use std::error::Error;

use aws_credential_types::provider::error::CredentialsError;

#[derive(Debug, thiserror::Error)]
pub enum AwsError {
    #[error("there is no AWS region: set AWS_REGION")]
    NoRegion,
    #[error("no AWS credentials could be loaded")]
    NoCredentials(#[from] CredentialsError),
    /// An endpoint, a region or a token that no request can hold.
    #[error("the AWS settings are not valid")]
    Invalid(#[source] Box<dyn Error + Send + Sync>),
    #[error(transparent)]
    Unreachable(reqwest::Error),
}

impl AwsError {
    pub(crate) fn invalid(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Invalid(cause.into())
    }
}

/// Without the address, which may hold a password.
impl From<reqwest::Error> for AwsError {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        if error.is_builder() { Self::invalid(error) } else { Self::Unreachable(error) }
    }
}
