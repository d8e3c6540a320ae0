//! The bucket's `inbox/`, where files are dropped, and the notifications that S3 sends about it.

use aws_lambda_events::s3::{S3Event, S3EventRecord, S3Object};
use aws_sdk_s3::Client;
use aws_sdk_s3::error::ProvideErrorMetadata;
use aws_sdk_s3::operation::get_object::GetObjectOutput;
use countersign_core::ids::{IdError, TenantId};
use countersign_store::{Files, Source, StoreError};
use futures::FutureExt;
use futures::stream::{self, BoxStream, StreamExt, TryStreamExt};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub(crate) const FOLDER: &str = "inbox/";
/// Owns the files that lie in no tenant's folder.
const DEFAULT_TENANT: &str = "default";

/// One version of one object in the inbox.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dropped {
    pub key: String,
    pub version: Option<String>,
}

impl Dropped {
    /// The objects in the inbox that a message from S3 names.
    pub fn named_in(message: &str) -> Result<Vec<Self>, StoreError> {
        let objects = objects_in(message).ok_or_else(|| StoreError::damaged("message", "it is no S3 notification"))?;
        Ok(objects.into_iter().filter(|dropped| dropped.key.starts_with(FOLDER) && dropped.key != FOLDER).collect())
    }

    /// A message that names this object as S3's own would.
    pub fn notification(&self) -> String {
        let (mut event, mut record) = (S3Event::default(), S3EventRecord::default());
        record.s3.object.key = Some(encoded(&self.key));
        record.s3.object.version_id.clone_from(&self.version);
        event.records.push(record);
        json!(event).to_string()
    }

    pub fn tenant(&self) -> Result<TenantId, IdError> {
        let path = self.key.strip_prefix(FOLDER).unwrap_or(&self.key);
        path.split_once('/').map_or(DEFAULT_TENANT, |(folder, _)| folder).parse()
    }
}

/// Reads only each record's object, so a message that lacks the other fields of an `S3Event` is not lost.
fn objects_in(message: &str) -> Option<Vec<Dropped>> {
    let message: Value = serde_json::from_str(message).ok()?;
    // S3 sends one when a notification is set up.
    if message["Event"] == "s3:TestEvent" {
        return Some(Vec::new());
    }
    let dropped = |record: &Value| {
        let object = S3Object::deserialize(&record["s3"]["object"]).ok()?;
        let key = percent_decode_str(&object.key?.replace('+', " ")).decode_utf8_lossy().into();
        Some(Dropped { key, version: object.version_id })
    };
    message["Records"].as_array()?.iter().map(dropped).collect()
}

/// An object whose body is still to be read.
pub struct Opened {
    pub file_name: String,
    pub note: Option<String>,
    pub bytes: u64,
    source: Source,
    object: GetObjectOutput,
}

impl Opened {
    pub async fn read(self) -> Result<Vec<u8>, StoreError> {
        let body = self.object.body.collect().await;
        Ok(body.map_err(|error| StoreError::unavailable("read a file in the inbox", error))?.to_vec())
    }

    /// For a file that is too large to read: a hash of what S3 knows about its content, and where it lies.
    pub fn leave_unread(self) -> ([u8; 32], Source) {
        let identity = format!("{} bytes, tagged {}", self.bytes, self.object.e_tag.unwrap_or_default());
        (Sha256::digest(identity).into(), self.source)
    }
}

#[derive(Clone)]
pub struct Inbox {
    client: Client,
    bucket: String,
}

impl Inbox {
    pub(crate) fn new(client: Client, bucket: String) -> Self {
        Self { client, bucket }
    }

    /// `None` for a folder's marker, and for a version that was erased. One that was only
    /// overwritten or deleted is still there.
    pub async fn open(&self, dropped: &Dropped) -> Result<Option<Opened>, StoreError> {
        let get = self.client.get_object().bucket(&self.bucket).key(&dropped.key);
        let object = match get.set_version_id(dropped.version.clone()).send().boxed().await {
            Ok(object) => object,
            Err(error) if matches!(error.code(), Some("NoSuchKey" | "NoSuchVersion")) => return Ok(None),
            Err(error) => return Err(StoreError::unavailable("open a file in the inbox", error)),
        };
        let bytes = object.content_length.and_then(|length| u64::try_from(length).ok()).unwrap_or(u64::MAX);
        if bytes == 0 && dropped.key.ends_with('/') {
            return Ok(None);
        }
        let note = object.metadata().and_then(|metadata| metadata.get("note")).map(|note| decode_metadata(note));
        let version = dropped.version.as_deref().map(|version| format!("?versionId={}", encoded(version)));
        Ok(Some(Opened {
            file_name: dropped.key.rsplit('/').find(|part| !part.is_empty()).unwrap_or_default().to_owned(),
            note: note.filter(|note| !note.is_empty()),
            bytes,
            source: Source::Object(format!("{}/{}{}", self.bucket, encoded(&dropped.key), version.unwrap_or_default())),
            object,
        }))
    }

    /// Whether someone has deleted or moved the file since it was dropped.
    pub async fn is_withdrawn(&self, dropped: &Dropped) -> Result<bool, StoreError> {
        let files = Files::Bucket { client: self.client.clone(), name: self.bucket.clone() };
        Ok(files.size(&dropped.key).await?.is_none())
    }

    /// Every version of every object, decided or not.
    pub fn list(&self) -> BoxStream<'_, Result<Dropped, StoreError>> {
        let pages = stream::try_unfold(Some((None, None)), move |markers| async move {
            let Some((key, version)) = markers else { return Ok::<_, StoreError>(None) };
            let list = self.client.list_object_versions().bucket(&self.bucket).prefix(FOLDER);
            let page = list.set_key_marker(key).set_version_id_marker(version).send().boxed().await;
            let page = page.map_err(|error| StoreError::unavailable("list the inbox", error))?;
            let next = (page.is_truncated == Some(true)).then_some((page.next_key_marker, page.next_version_id_marker));
            let objects = page.versions.into_iter().flatten();
            let dropped = objects.filter_map(|object| Some(Dropped { key: object.key?, version: object.version_id }));
            Ok(Some((stream::iter(dropped.map(Ok)), next)))
        });
        pages.try_flatten().boxed()
    }
}

/// Metadata is ASCII on the wire. S3 gives any other text as encoded words (RFC 2047).
fn decode_metadata(value: &str) -> String {
    let header = format!("value: {value}");
    mailparse::parse_header(header.as_bytes()).map_or_else(|_| value.to_owned(), |(header, _)| header.get_value())
}

fn encoded(text: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
    utf8_percent_encode(text, UNSAFE).to_string()
}
