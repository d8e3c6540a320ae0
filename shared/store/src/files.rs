//! Originals, evidence and reports: objects in a bucket, or files in the data folder.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use aws_sdk_s3::primitives::ByteStream;
use futures::FutureExt;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::StoreError;

/// SHA-256, in hexadecimal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FileHash(pub(crate) String);

impl FileHash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(hex::encode(Sha256::digest(bytes)))
    }
}

impl fmt::Display for FileHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Names are ours, built from tenants, ids and hashes. No user's text is ever part of one.
#[derive(Clone)]
pub enum Files {
    Bucket { client: aws_sdk_s3::Client, name: String },
    Folder(PathBuf),
}

/// Where a file lies that is too large to hold in memory.
#[derive(Clone, Debug)]
pub enum Source {
    File(PathBuf),
    /// An object's `bucket/key?versionId=...`, encoded as S3's copy request wants it.
    Object(String),
}

impl Files {
    pub async fn copy(&self, name: &str, source: &Source) -> Result<(), StoreError> {
        let action = || format!("write {name}");
        match (self, source) {
            (Self::Bucket { client, name: bucket }, Source::Object(object)) => {
                let copy = client.copy_object().bucket(bucket).key(name).copy_source(object);
                copy.send().boxed().await.map(drop).map_err(|error| StoreError::unavailable(action(), error))
            }
            (Self::Bucket { client, name: bucket }, Source::File(path)) => {
                let body =
                    ByteStream::from_path(path).await.map_err(|error| StoreError::unavailable(action(), error))?;
                let put = client.put_object().bucket(bucket).key(name).body(body);
                put.send().boxed().await.map(drop).map_err(|error| StoreError::unavailable(action(), error))
            }
            (Self::Folder(folder), Source::File(path)) => {
                let file = File::open(path).map_err(|error| StoreError::unavailable(action(), error))?;
                write_file(folder, name, file).await
            }
            (Self::Folder(_), Source::Object(_)) => Err(StoreError::Unavailable {
                action: action(),
                cause: "a data folder has no bucket to copy from".to_owned(),
            }),
        }
    }

    pub async fn put(&self, name: &str, bytes: Vec<u8>) -> Result<(), StoreError> {
        let action = || format!("write {name}");
        match self {
            Self::Bucket { client, name: bucket } => {
                let put = client.put_object().bucket(bucket).key(name).body(bytes.into());
                put.send().boxed().await.map(drop).map_err(|error| StoreError::unavailable(action(), error))
            }
            Self::Folder(folder) => write_file(folder, name, io::Cursor::new(bytes)).await,
        }
    }

    pub async fn get(&self, name: &str) -> Result<Option<Vec<u8>>, StoreError> {
        let action = || format!("read {name}");
        match self {
            Self::Bucket { client, name: bucket } => {
                match client.get_object().bucket(bucket).key(name).send().boxed().await {
                    Ok(object) => {
                        let body = object.body.collect().await;
                        Ok(Some(body.map_err(|error| StoreError::unavailable(action(), error))?.to_vec()))
                    }
                    Err(error) if error.as_service_error().is_some_and(|error| error.is_no_such_key()) => Ok(None),
                    Err(error) => Err(StoreError::unavailable(action(), error)),
                }
            }
            Self::Folder(folder) => found(tokio::fs::read(folder.join(name)).await)
                .map_err(|error| StoreError::unavailable(action(), error)),
        }
    }

    /// In bytes. `None` where there is no such file.
    pub async fn size(&self, name: &str) -> Result<Option<u64>, StoreError> {
        let action = || format!("look for {name}");
        match self {
            Self::Bucket { client, name: bucket } => {
                match client.head_object().bucket(bucket).key(name).send().boxed().await {
                    Ok(object) => Ok(Some(object.content_length.unwrap_or_default().unsigned_abs())),
                    Err(error) if error.as_service_error().is_some_and(|error| error.is_not_found()) => Ok(None),
                    Err(error) => Err(StoreError::unavailable(action(), error)),
                }
            }
            Self::Folder(folder) => {
                let metadata = found(tokio::fs::metadata(folder.join(name)).await);
                Ok(metadata.map_err(|error| StoreError::unavailable(action(), error))?.map(|file| file.len()))
            }
        }
    }
}

fn found<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

async fn write_file(folder: &Path, name: &str, content: impl Read + Send + 'static) -> Result<(), StoreError> {
    let path = folder.join(name);
    let written = tokio::task::spawn_blocking(move || write_durably(&path, content)).await;
    written.map_err(io::Error::from).flatten().map_err(|error| StoreError::unavailable(format!("write {name}"), error))
}

/// The table may point to the file as soon as this returns, so it must be whole and on disk.
fn write_durably(path: &Path, mut content: impl Read) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    io::copy(&mut content, &mut file)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(())
}
