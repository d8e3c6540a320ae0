//! The review function: the review pages and the upload API, behind a Function URL.

use countersign_aws::LOG_FILTER;
use countersign_aws::presigned::Bucket;
use countersign_aws::queue::Queue;
use countersign_aws::stack::{Stack, variable};
use countersign_web::Host;

#[tokio::main]
async fn main() -> Result<(), lambda_http::Error> {
    tracing_subscriber::fmt().json().flatten_event(true).with_span_list(false).with_env_filter(LOG_FILTER).init();
    let config = countersign_aws::config().await;
    let store = Stack::from_env()?.store(&config);
    let host = Host::Stack { bucket: Bucket::of(store.files()).await?, queue: Queue::from_env(&config)? };
    let max_backlog = variable("COUNTERSIGN_MAX_BACKLOG")?.parse()?;
    lambda_http::run(countersign_web::router(store, host, max_backlog)).await
}
