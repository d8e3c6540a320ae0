//! Files on their way between people and the bucket. A presigned URL is good for one object and a few minutes.

use std::collections::BTreeMap;
use std::time::Duration;

use aws_sdk_s3::Client;
use aws_sdk_s3::operation::put_object::builders::PutObjectFluentBuilder;
use aws_sdk_s3::presigning::PresigningConfig;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use countersign_core::ids::{DocumentId, TenantId};
use countersign_store::{Files, StoreError};
use futures::FutureExt;
use serde::Serialize;

use crate::inbox::FOLDER;

/// No browser shows or runs a file of this type.
pub const DOWNLOAD_TYPE: &str = "application/octet-stream";
/// Within it the transfer must start.
const TERM: Duration = Duration::from_secs(5 * 60);
/// In base 64 and with its marks, that stays within the 75 characters of RFC 2047.
const BYTES_PER_ENCODED_WORD: usize = 45;

#[derive(Clone)]
pub struct Bucket {
    client: Client,
    name: String,
    origin: String,
}

/// A file for the inbox.
#[derive(Clone, Copy)]
pub struct Incoming<'a> {
    pub tenant: &'a TenantId,
    pub id: &'a DocumentId,
    pub file_name: &'a str,
    pub note: Option<&'a str>,
}

impl Incoming<'_> {
    fn key(&self) -> String {
        format!("{FOLDER}{}/{}/{}", self.tenant, self.id, key_segment(self.file_name))
    }
}

/// Where to PUT a file, and the headers that the signature covers.
#[derive(Debug, Serialize)]
pub struct Ticket {
    pub url: String,
    pub headers: BTreeMap<String, String>,
}

impl Bucket {
    pub async fn of(files: &Files) -> Result<Self, StoreError> {
        let Files::Bucket { client, name } = files else {
            return Err(StoreError::Unavailable {
                action: "presign".into(),
                cause: "a data folder has no bucket".into(),
            });
        };
        let bucket = Self { client: client.clone(), name: name.clone(), origin: String::new() };
        // Only the SDK knows how region, partition and settings make the bucket's address.
        let url = bucket.download_url("origin", "attachment").await?;
        Ok(Self { origin: url.split('/').take(3).collect::<Vec<_>>().join("/"), ..bucket })
    }

    /// The scheme and host of every presigned URL.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub async fn download_url(&self, name: &str, disposition: &str) -> Result<String, StoreError> {
        let get = self.client.get_object().bucket(&self.name).key(name);
        let get = get.response_content_type(DOWNLOAD_TYPE).response_content_disposition(disposition);
        let signed = get.presigned(term()?).boxed().await;
        Ok(signed.map_err(|error| StoreError::unavailable("presign a download", error))?.uri().to_owned())
    }

    /// S3 takes only a file of this size and hash.
    pub async fn upload_ticket(&self, file: Incoming<'_>, bytes: u64, sha256: &[u8; 32]) -> Result<Ticket, StoreError> {
        let put = self.put(file).content_length(bytes.cast_signed()).checksum_sha256(STANDARD.encode(sha256));
        let signed = put
            .presigned(term()?)
            .boxed()
            .await
            .map_err(|error| StoreError::unavailable("presign an upload", error))?;
        let headers = signed.headers().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
        Ok(Ticket { url: signed.uri().to_owned(), headers })
    }

    pub async fn put_incoming(&self, file: Incoming<'_>, bytes: Vec<u8>) -> Result<(), StoreError> {
        let put = self.put(file).body(bytes.into()).send().boxed().await;
        put.map(drop).map_err(|error| StoreError::unavailable("write to the inbox", error))
    }

    /// Whether this file lies in the inbox, under this name. It asks for a listing, so that the caller needs no
    /// right to read the inbox.
    pub async fn holds(&self, file: Incoming<'_>) -> Result<bool, StoreError> {
        let key = file.key();
        // Of the keys that start with this one, it is itself the first.
        let listed = self.client.list_objects_v2().bucket(&self.name).prefix(&key).max_keys(1).send().boxed().await;
        let listed = listed.map_err(|error| StoreError::unavailable("look into the inbox", error))?;
        Ok(listed.contents().iter().any(|object| object.key() == Some(&key)))
    }

    fn put(&self, file: Incoming<'_>) -> PutObjectFluentBuilder {
        let metadata = file.note.map(|note| [("note".to_owned(), header_text(note))].into());
        self.client.put_object().bucket(&self.name).key(file.key()).set_metadata(metadata)
    }
}

fn term() -> Result<PresigningConfig, StoreError> {
    PresigningConfig::expires_in(TERM).map_err(|error| StoreError::unavailable("presign", error))
}

/// No name can leave its folder, also where a client resolves the dots in a URL.
fn key_segment(file_name: &str) -> String {
    let name = file_name.replace(|c: char| c == '/' || c == '\\' || c.is_control(), "_");
    if name.trim_matches('.').is_empty() { format!("_{name}") } else { name }
}

/// Metadata travels in a header, so anything but plain ASCII goes as encoded words (RFC 2047).
fn header_text(text: &str) -> String {
    if text.chars().all(|c| c == ' ' || c.is_ascii_graphic()) && !text.contains("=?") {
        return text.to_owned();
    }
    let (mut words, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let (word, after) = rest.split_at(rest.floor_char_boundary(BYTES_PER_ENCODED_WORD));
        words.push(format!("=?UTF-8?B?{}?=", STANDARD.encode(word)));
        rest = after;
    }
    words.join(" ")
}
