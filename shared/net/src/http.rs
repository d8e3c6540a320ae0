use reqwest::{Client, ClientBuilder};

/// The start of every HTTP client. One that is built without this has no cryptography, and panics.
#[expect(clippy::disallowed_methods, reason = "the one place that may")]
pub fn http_client() -> ClientBuilder {
    // This fails only where an earlier call has installed it.
    #[allow(deprecated, reason = "it lacks post-quantum key exchange, but aws-lc takes a minute to compile")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    Client::builder().user_agent(concat!("countersign/", env!("CARGO_PKG_VERSION")))
}
