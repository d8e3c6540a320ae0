//! What a long listing asks of the table.

use std::sync::{Arc, Mutex};

use aws_sdk_dynamodb::Client;
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture};
use aws_smithy_runtime_api::client::orchestrator::HttpRequest;
use countersign_store::{Files, Keys, Store, embedded};
use serde_json::Value;
use tempfile::TempDir;

use crate::{Note, write};

#[derive(Debug)]
struct Watched(embedded::Engine, Arc<Mutex<Vec<Value>>>);

impl HttpConnector for Watched {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        self.1.lock().unwrap().push(serde_json::from_slice(request.body().bytes().unwrap()).unwrap());
        self.0.call(request)
    }
}

#[tokio::test]
async fn a_further_page_asks_only_for_the_keys_that_are_left() {
    let (folder, requests) = (TempDir::new().unwrap(), Arc::default());
    let config = embedded::config(Watched(embedded::Engine::in_memory().unwrap(), Arc::clone(&requests)));
    let store = Store::new(Client::from_conf(config.build()), embedded::TABLE, Files::Folder(folder.path().to_owned()));
    let records = store.of(&"acme".parse().unwrap());
    for key in ["a", "b", "c", "d", "e"] {
        write(&records, key, key).await;
    }
    for (keys, bound, starts) in [(Keys::all(), ":first", ["b", "d"]), (Keys::all().backwards(), ":last", ["d", "b"])] {
        requests.lock().unwrap().clear();
        assert_eq!(records.all::<Note>(keys.expecting(2)).await.unwrap().len(), 5);
        let start = |request: &Value| request["ExpressionAttributeValues"][bound]["S"].clone();
        assert_eq!(requests.lock().unwrap()[1..].iter().map(start).collect::<Vec<_>>(), starts);
    }
}
