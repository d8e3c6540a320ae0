//! What differs behind a Function URL, with a server on loopback in the place of S3 and SQS.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use aws_config::{BehaviorVersion, Region};
use aws_sdk_s3::config::Credentials;
use axum::Router;
use axum::body::Bytes;
use axum::http::{HeaderMap, Uri};
use axum::routing::{post, put};
use countersign_store::presigned::Bucket;
use countersign_store::queue::Queue;
use countersign_store::{FileHash, Files};
use countersign_web::Host;
use serde_json::json;

use crate::invoice::Invoice;
use crate::site::{MAX_BACKLOG, Site};

#[derive(Default)]
struct Aws {
    backlog: AtomicU64,
    objects: Mutex<Vec<(Uri, HeaderMap)>>,
}

async fn stack() -> (Site, Arc<Aws>, String) {
    let aws = Arc::new(Aws::default());
    let (queue, bucket) = (aws.clone(), aws.clone());
    let attributes = async move || {
        json!({"Attributes": {"ApproximateNumberOfMessages": queue.backlog.load(Ordering::SeqCst).to_string()}})
            .to_string()
    };
    let store = async move |uri: Uri, headers: HeaderMap, _: Bytes| bucket.objects.lock().unwrap().push((uri, headers));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(
        axum::serve(listener, Router::new().route("/", post(attributes)).route("/{*key}", put(store))).into_future(),
    );

    let config = aws_config::defaults(BehaviorVersion::latest()).region(Region::new("eu-west-1")).endpoint_url(&origin);
    let config = config.credentials_provider(Credentials::new("test", "test", None, None, "test")).load().await;
    let files = Files::Bucket { client: aws_sdk_s3::Client::new(&config), name: "books".to_owned() };
    let host = Host::Stack {
        bucket: Bucket::of(&files).await.unwrap(),
        queue: Queue::new(&config, format!("{origin}/queue")),
    };
    (Site::on(host).await, aws, origin)
}

#[tokio::test]
async fn the_cookie_is_bound_to_https_and_originals_come_from_the_bucket() {
    let (site, _, origin) = stack().await;
    let link = site.books.add_reviewer("Buyer", false).await.unwrap().1.to_string();
    let signed_in = site.stranger().post("/sign-in", &[("link", &link)]).await;
    assert!(
        signed_in.header("set-cookie").starts_with("__Host-")
            && signed_in.header("set-cookie").contains("Secure; Path=/")
    );

    let id = site.task(0).await;
    let original = site.reviewer("Auditor").await.get(&format!("/documents/{id}/original")).await;
    let url = original.header("location");
    assert!(url.starts_with(&format!("{origin}/books/originals/acme/{id}?")), "{url}");
    assert!(url.contains("response-content-disposition=attachment") && url.contains("application%2Foctet-stream"));
    assert!(original.header("content-security-policy").contains(&format!("connect-src 'self' {origin};")));
}

#[tokio::test]
async fn an_upload_lands_in_its_tenants_inbox_whatever_its_name() {
    let (site, aws, _) = stack().await;
    let robot = site.program(&site.books).await;
    let accepted =
        robot.send("POST", "/api/documents?name=../../rival/a.xml&note=Gr%C3%BC%C3%9Fe", b"file".into()).await;
    let id = accepted.is(202, "").json()["id"].as_str().unwrap().to_owned();
    let (uri, headers) = aws.objects.lock().unwrap().pop().unwrap();
    assert_eq!(uri.path(), format!("/books/inbox/acme/{id}/.._.._rival_a.xml"));
    assert_eq!(headers["x-amz-meta-note"], "=?UTF-8?B?R3LDvMOfZQ==?=");
    robot.get(&format!("/api/documents/{id}")).await.is(202, "pending");

    aws.backlog.store(MAX_BACKLOG + 1, Ordering::SeqCst);
    assert_eq!(robot.send("POST", "/api/documents", b"more".into()).await.is(429, "").header("retry-after"), "30");
    assert!(aws.objects.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_presigned_upload_is_bound_to_its_file_and_has_that_files_id() {
    let (site, aws, origin) = stack().await;
    let (robot, file) = (site.program(&site.books).await, Invoice::new("U-1", "100").xml());
    let announced = json!({"name": "a.xml", "note": "50% off", "size": file.len(), "sha256": FileHash::of(&file)});
    let announce = async || robot.send("POST", "/api/uploads", announced.to_string().into()).await;

    aws.backlog.store(MAX_BACKLOG + 1, Ordering::SeqCst);
    announce().await.is(429, "");
    aws.backlog.store(MAX_BACKLOG, Ordering::SeqCst);
    let (ticket, id) = (announce().await.is(202, "").json(), site.ingest(file).await);
    let url = ticket["upload"]["url"].as_str().unwrap();
    assert_eq!([&ticket["id"], &ticket["upload"]["headers"]["x-amz-meta-note"]], [id.as_str(), "50% off"]);
    assert!(url.starts_with(&format!("{origin}/books/inbox/acme/{id}/a.xml?")), "{url}");
    assert!(url.contains("SignedHeaders=content-length%3Bhost%3Bx-amz-checksum-sha256%3Bx-amz-meta-note"), "{url}");
    assert!(announce().await.is(202, "").json()["upload"].is_null());
}
