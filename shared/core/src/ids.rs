//! Identifiers. They become parts of table keys and object names, so their alphabets are small.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

const MAX_TENANT_CHARS: usize = 63;
const DOCUMENT_ID_CHARS: usize = 32;

#[derive(Debug, thiserror::Error)]
pub enum IdError {
    #[error("{0:?} is no tenant name: use up to 63 letters, digits, `-` and `_`")]
    Tenant(String),
    #[error("{0:?} is no document id: an id has 32 hexadecimal digits")]
    Document(String),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TenantId(String);

impl FromStr for TenantId {
    type Err = IdError;

    fn from_str(name: &str) -> Result<Self, IdError> {
        let allowed = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if name.is_empty() || name.len() > MAX_TENANT_CHARS || !name.chars().all(allowed) {
            return Err(IdError::Tenant(name.to_owned()));
        }
        Ok(Self(name.to_ascii_lowercase()))
    }
}

impl fmt::Display for TenantId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// The first 128 bits of a hash over the tenant and the file's bytes.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct DocumentId(String);

impl DocumentId {
    pub fn from_hash(hash: &[u8; 32]) -> Self {
        let bytes = hash.iter().take(DOCUMENT_ID_CHARS / 2);
        Self(bytes.map(|byte| format!("{byte:02x}")).collect())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Enough of the id for a person to read and type.
    pub fn short(&self) -> &str {
        self.0.get(..8).unwrap_or(&self.0)
    }
}

impl FromStr for DocumentId {
    type Err = IdError;

    fn from_str(id: &str) -> Result<Self, IdError> {
        if id.len() != DOCUMENT_ID_CHARS || !id.chars().all(|c| c.is_ascii_hexdigit()) {
            return Err(IdError::Document(id.to_owned()));
        }
        Ok(Self(id.to_ascii_lowercase()))
    }
}

impl fmt::Display for DocumentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
