//! Each file as it came. Its document's id is its hash.

use countersign_core::ids::{DocumentId, TenantId};
use countersign_core::page::MAX_FILE_BYTES;
use countersign_store::StoreError;
use sha2::{Digest, Sha256};

use crate::books::Books;

/// From the SHA-256 of the file's bytes.
pub fn document_id(file_hash: &[u8; 32], tenant: &TenantId) -> DocumentId {
    DocumentId::from_hash(&Sha256::new().chain_update(file_hash).chain_update(tenant.to_string()).finalize().into())
}

/// Its name among the store's files.
pub fn name(books: &Books, id: &DocumentId) -> String {
    format!("originals/{}/{id}", books.tenant())
}

pub async fn keep(books: &Books, id: &DocumentId, bytes: Vec<u8>) -> Result<(), StoreError> {
    books.files().put(&name(books, id), bytes).await
}

/// One that is past the size limit is not held to its id: from a bucket, such a file was never read, nor hashed.
pub async fn get(books: &Books, id: &DocumentId) -> Result<Vec<u8>, StoreError> {
    let name = name(books, id);
    let bytes = books.files().get(&name).await?.ok_or_else(|| StoreError::damaged(&name, "it is missing"))?;
    if bytes.len() <= MAX_FILE_BYTES && document_id(&Sha256::digest(&bytes).into(), books.tenant()) != *id {
        return Err(StoreError::damaged(name, "it does not match its hash"));
    }
    Ok(bytes)
}
