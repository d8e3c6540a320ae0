use countersign_store::{MayPass, StoreError};

pub(crate) const MAX_NAME_CHARS: usize = 80;

#[derive(Debug, thiserror::Error)]
pub enum AccessError {
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error("no random numbers: {0}")]
    NoRandomness(getrandom::Error),
    #[error("a name has 1 to {MAX_NAME_CHARS} characters, on one line")]
    BadName,
    #[error("there is no reviewer {0:?}")]
    NoReviewer(String),
    #[error("there is no token {0:?}")]
    NoToken(String),
    #[error("there is a token {0:?}: revoke it, or use another name")]
    TokenTaken(String),
}

impl MayPass for AccessError {
    fn is_changed(&self) -> bool {
        matches!(self, Self::Store(error) if error.is_changed())
    }
}
