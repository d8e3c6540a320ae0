//! The data folder: the DynamoDB client talks to an engine inside the process, with no port open.

use std::fmt;
use std::fs::{DirBuilder, File};
use std::path::Path;
use std::sync::Arc;

use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::config::{BehaviorVersion, Builder, Credentials, Region};
use aws_sdk_dynamodb::{Client, Config};
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_runtime_api::client::result::ConnectorError;
use dynoxide::actions::transact_write_items::TransactWriteItemsRequest;
use dynoxide::{Database, DynoxideError};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::error::StoreError;
use crate::files::Files;
use crate::table::Store;

pub const TABLE: &str = "countersign";
const DATABASE: &str = "table.sqlite";
/// Another process may hold the database for a moment, which arrives as a server error.
const MAX_ATTEMPTS: u32 = 6;

/// Opens a data folder, and makes it on first use. Several processes may share one.
pub fn open(folder: &Path) -> Result<Store, StoreError> {
    let action = || format!("open the data folder {}", folder.display());
    let _creating = lock(folder).map_err(|error| StoreError::unavailable(action(), error))?;
    let path = folder.join(DATABASE);
    if !path.try_exists().map_err(|error| StoreError::unavailable(action(), error))? {
        create(folder, &path)?;
    }
    let database = Database::new(&path.to_string_lossy()).map_err(|error| StoreError::unavailable(action(), error))?;
    let engine = Engine(Arc::new(database));
    Ok(Store::new(Client::from_conf(config(engine).build()), TABLE, Files::Folder(folder.to_owned())))
}

/// Whether [`open`] has ever made the folder.
pub fn exists(folder: &Path) -> bool {
    folder.join(DATABASE).exists()
}

/// What a folder that was never opened would hold. Its table is in memory only.
pub fn unmade(folder: &Path) -> Result<Store, StoreError> {
    let client = Client::from_conf(config(Engine::in_memory()?).build());
    Ok(Store::new(client, TABLE, Files::Folder(folder.to_owned())))
}

/// A client's settings for `connector`, which is an [`Engine`] or stands in front of one.
pub fn config(connector: impl HttpConnector + 'static) -> Builder {
    let connector = SharedHttpConnector::new(connector);
    (Config::builder().behavior_version(BehaviorVersion::latest()))
        .region(Region::from_static("embedded"))
        .endpoint_url("http://localhost")
        .credentials_provider(Credentials::new("embedded", "embedded", None, None, "embedded"))
        .retry_config(RetryConfig::standard().with_max_attempts(MAX_ATTEMPTS))
        .http_client(http_client_fn(move |_, _| connector.clone()))
}

/// Creating the table takes several writes, so it is done aside: a crash must not leave half of it.
fn create(folder: &Path, path: &Path) -> Result<(), StoreError> {
    const ACTION: &str = "create the table";
    let aside = tempfile::tempdir_in(folder).map_err(|error| StoreError::unavailable(ACTION, error))?;
    let new = aside.path().join(DATABASE);
    let created = Database::new(&new.to_string_lossy()).and_then(Engine::with_table);
    // Closing the database moves its log into the one file.
    drop(created.map_err(|error| StoreError::unavailable(ACTION, error))?);
    std::fs::rename(new, path).map_err(|error| StoreError::unavailable(ACTION, error))
}

/// Creating the database is racy. The folder holds a company's books, so only its owner may enter.
fn lock(folder: &Path) -> std::io::Result<File> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)?;
    let file = File::create(folder.join("open.lock"))?;
    file.lock()?;
    Ok(file)
}

#[derive(Clone)]
pub struct Engine(Arc<Database>);

impl Engine {
    pub fn in_memory() -> Result<Self, StoreError> {
        Database::memory().and_then(Self::with_table).map_err(|error| StoreError::unavailable("open the table", error))
    }

    fn with_table(database: Database) -> Result<Self, DynoxideError> {
        let table = json!({
            "TableName": TABLE,
            "BillingMode": "PAY_PER_REQUEST",
            "KeySchema": [{"AttributeName": "pk", "KeyType": "HASH"}, {"AttributeName": "sk", "KeyType": "RANGE"}],
            "AttributeDefinitions": [
                {"AttributeName": "pk", "AttributeType": "S"},
                {"AttributeName": "sk", "AttributeType": "S"},
            ],
        });
        run(table.to_string().as_bytes(), |request| database.create_table(request))?;
        Ok(Self(Arc::new(database)))
    }

    /// As DynamoDB would, also to a commit that is sent twice. Blocks until the request is on disk.
    pub fn answer(&self, request: &HttpRequest) -> Result<HttpResponse, ConnectorError> {
        self.dispatch(request, true)
    }

    fn dispatch(&self, request: &HttpRequest, remember_token: bool) -> Result<HttpResponse, ConnectorError> {
        let target = request.headers().get("x-amz-target").unwrap_or_default();
        let body = request.body().bytes().unwrap_or_default();
        let answer = match target.rsplit('.').next().unwrap_or_default() {
            "GetItem" => run(body, |request| self.0.get_item(request)),
            "Query" => run(body, |request| self.0.query(request)),
            "UpdateItem" => run(body, |request| self.0.update_item(request)),
            "TransactWriteItems" => run(body, |mut request: TransactWriteItemsRequest| {
                request.client_request_token.take_if(|_| !remember_token);
                self.0.transact_write_items(request)
            }),
            other => Err(DynoxideError::ValidationException(format!("the store does not use {other}"))),
        };
        let (status, json) = answer.map_or_else(|error| (error.status_code(), error.to_json()), |json| (200, json));
        let status = status.try_into().map_err(|error| ConnectorError::other(Box::new(error), None))?;
        Ok(HttpResponse::new(status, json.into()))
    }
}

fn run<Request: DeserializeOwned, Response: Serialize>(
    body: &[u8],
    operation: impl FnOnce(Request) -> Result<Response, DynoxideError>,
) -> Result<String, DynoxideError> {
    let malformed = |error: serde_json::Error| DynoxideError::SerializationException(error.to_string());
    serde_json::to_string(&operation(serde_json::from_slice(body).map_err(malformed)?)?).map_err(malformed)
}

impl HttpConnector for Engine {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let engine = self.clone();
        HttpConnectorFuture::new(async move {
            // No answer is lost inside the process, and each commit would walk all remembered tokens.
            let answered = tokio::task::spawn_blocking(move || engine.dispatch(&request, false)).await;
            answered.map_err(|error| ConnectorError::other(Box::new(error), None))?
        })
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the embedded engine")
    }
}
