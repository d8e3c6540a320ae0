//! A document's records form a hash chain. Each holds the chain of those before it, and the document
//! holds that of all, so none can be altered, left out or added unnoticed.

use countersign_store::FileHash;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Chain(FileHash);

impl Chain {
    /// `body` is the hash of the next record's body, as it is stored.
    pub fn after(earlier: Option<&Self>, body: &FileHash) -> Self {
        let earlier = earlier.map(|Self(hash)| hash.to_string()).unwrap_or_default();
        Self(FileHash::of(format!("{earlier}{body}").as_bytes()))
    }
}
