//! HTTPS clients, and signed requests to AWS. All TLS is rustls on ring, with the system's certificates.

#[cfg(feature = "aws")]
pub mod aws;
mod http;

pub use http::http_client;
