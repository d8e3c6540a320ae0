//! The settings that every AWS client is made from.

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_credential_types::Credentials;
use aws_credential_types::provider::SharedCredentialsProvider;
use aws_sdk_sts::config::SharedHttpClient;
use aws_smithy_http_client::proxy::ProxyConfig;
use aws_smithy_http_client::tls::Provider;
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;
use aws_smithy_http_client::{Builder, Connector};

/// Region, credentials and endpoints, from wherever AWS's tools look for them.
pub async fn config() -> SdkConfig {
    Box::pin(aws_config::from_env().http_client(sdk_http_client()).load()).await
}

/// For a server that stands in for AWS. Nothing comes from the environment but the proxy.
pub fn fixed_config(endpoint_url: &str, region: &str, key_id: &str, secret_key: &str) -> SdkConfig {
    let credentials = Credentials::new(key_id, secret_key, None, None, "fixed");
    (SdkConfig::builder().behavior_version(BehaviorVersion::latest()).http_client(sdk_http_client()))
        .endpoint_url(endpoint_url)
        .region(Region::new(region.to_owned()))
        .credentials_provider(SharedCredentialsProvider::new(credentials))
        .build()
}

/// The SDK's default client, but on ring. Its shorter `build_https` would ignore `HTTPS_PROXY`.
fn sdk_http_client() -> SharedHttpClient {
    Builder::new().build_with_connector_fn(|settings, components| {
        let mut connector = Connector::builder().proxy_config(ProxyConfig::from_env());
        connector.set_connector_settings(settings.cloned());
        connector.set_sleep_impl(components.and_then(|components| components.sleep_impl()));
        connector.tls_provider(Provider::Rustls(CryptoMode::Ring)).build()
    })
}
