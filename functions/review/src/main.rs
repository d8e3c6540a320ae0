//! The review function: the review pages and the upload API, behind a Function URL.

use countersign_engine::Engine;
use countersign_engine::telemetry::LOG_FILTER;
use countersign_store::presigned::Bucket;
use countersign_store::queue::Queue;
use countersign_store::stack::{Stack, variable};
use countersign_web::Host;

#[tokio::main]
async fn main() -> Result<(), lambda_http::Error> {
    tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false).with_env_filter(LOG_FILTER).init();
    let config = aws_config::load_from_env().await;
    let store = Stack::from_env()?.store(&config);
    let host = Host::Stack { bucket: Bucket::of(store.files()).await?, queue: Queue::from_env(&config)? };
    let max_backlog = variable("COUNTERSIGN_MAX_BACKLOG")?.parse()?;
    lambda_http::run(countersign_web::router(Engine::new(store), host, max_backlog)).await
}
