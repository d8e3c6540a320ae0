//! Where the router runs, and what differs there.

use std::sync::Arc;

use axum::http::HeaderMap;
use axum::http::header::HOST;
use countersign_aws::presigned::Bucket;
use countersign_aws::queue::Queue;
use tokio::sync::Notify;

#[derive(Clone)]
pub enum Host {
    /// On a data folder. `arrivals` wakes whoever reads the accepted uploads.
    Loopback { port: u16, arrivals: Arc<Notify> },
    /// Behind a Function URL. Files go to and from the bucket without passing through it.
    Stack { bucket: Bucket, queue: Queue },
}

impl Host {
    /// A web page elsewhere can point its own name at 127.0.0.1, but cannot hide that name.
    pub(crate) fn is_addressed_by(&self, headers: &HeaderMap) -> bool {
        let named = headers.get(HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let name = named.split(':').next().unwrap_or_default();
        matches!(self, Self::Stack { .. }) || name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost")
    }

    /// Cookies ignore ports, so two servers on one machine need two names.
    pub(crate) fn cookie_name(&self) -> String {
        match self {
            Self::Loopback { port, .. } => format!("countersign-{port}"),
            Self::Stack { .. } => "__Host-countersign".to_owned(),
        }
    }

    pub(crate) fn is_https(&self) -> bool {
        matches!(self, Self::Stack { .. })
    }

    pub(crate) fn bucket(&self) -> Option<&Bucket> {
        match self {
            Self::Loopback { .. } => None,
            Self::Stack { bucket, .. } => Some(bucket),
        }
    }
}
