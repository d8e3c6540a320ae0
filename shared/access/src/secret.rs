//! The secrets in sign-in links, session cookies and API tokens. The table holds only their hashes.

use std::fmt;

use countersign_core::ids::TenantId;
use countersign_store::FileHash;

use crate::error::{AccessError, MAX_NAME_CHARS};

const RANDOM_BYTES: usize = 32;
const HOLDER_CHARS: usize = 16;

/// It names its tenant and its holder, so that one read checks it.
#[derive(Clone)]
pub struct Secret {
    pub(crate) tenant: TenantId,
    pub(crate) holder: String,
    random: String,
}

impl Secret {
    pub(crate) fn new(tenant: &TenantId, holder: &str) -> Result<Self, AccessError> {
        let mut random = [0; RANDOM_BYTES];
        getrandom::fill(&mut random).map_err(AccessError::NoRandomness)?;
        Ok(Self { tenant: tenant.clone(), holder: holder.to_owned(), random: hex::encode(random) })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let is_hex = |part: &str, length| part.len() == length && part.bytes().all(|byte| byte.is_ascii_hexdigit());
        match text.trim().splitn(3, '.').collect::<Vec<_>>()[..] {
            [tenant, holder, random] if is_hex(holder, HOLDER_CHARS) && is_hex(random, 2 * RANDOM_BYTES) => {
                Some(Self { tenant: tenant.parse().ok()?, holder: holder.to_owned(), random: random.to_owned() })
            }
            _ => None,
        }
    }

    pub fn has_holder_of(&self, other: &Self) -> bool {
        self.tenant == other.tenant && self.holder == other.holder
    }

    pub(crate) fn hash(&self) -> FileHash {
        FileHash::of(self.to_string().as_bytes())
    }

    /// What a session's forms carry. It cannot be made without the secret, nor the secret from it.
    pub fn form_token(&self) -> String {
        FileHash::of(format!("form {self}").as_bytes()).to_string()
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.tenant, self.holder, self.random)
    }
}

/// The key of a reviewer's or a token's record. Letter case makes no other name.
pub(crate) fn holder_key(name: &str) -> String {
    format!("{:.HOLDER_CHARS$}", FileHash::of(name.trim().to_lowercase().as_bytes()))
}

pub(crate) fn holder_name(typed: &str) -> Result<String, AccessError> {
    let name = typed.trim();
    if name.is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(AccessError::BadName);
    }
    Ok(name.to_owned())
}
