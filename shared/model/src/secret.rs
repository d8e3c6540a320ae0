//! An API key that is kept in Secrets Manager.

use std::collections::BTreeMap;

use countersign_net::aws::{Client, SdkConfig, Service};
use serde_json::{Value, json};

use crate::error::ModelError;
use crate::limits::clip;
use crate::provider::{causes, error_code};

const HEADERS: [(&str, &str); 2] =
    [("content-type", "application/x-amz-json-1.1"), ("x-amz-target", "secretsmanager.GetSecretValue")];

/// Errors leave out the secret's name, in case the key itself was put in its place.
pub async fn key_in_secret(config: &SdkConfig, id: &str) -> Result<String, ModelError> {
    let failure = |why: &str| format!("the secret that OPENAI_API_KEY_SECRET names could not be read: {}", clip(why));
    let outage = |why: &str| ModelError::Outage { message: failure(why), retry_after: None, trace: Box::default() };
    let request = json!({"SecretId": id}).to_string();
    let answer = async { Client::new(Service::SecretsManager, config)?.call(&HEADERS, &request).await };
    let answer = answer.await.map_err(|error| outage(&causes(&error)))?;
    let body: Value = serde_json::from_str(&answer.body).unwrap_or_default();
    if !answer.status.is_success() {
        let why = body["__type"].as_str().map_or(answer.status.as_str(), error_code);
        return Err(if answer.is_outage() { outage(why) } else { ModelError::Misconfigured(failure(why)) });
    }
    key_in(body["SecretString"].as_str().unwrap_or_default()).ok_or_else(|| {
        ModelError::Misconfigured(failure("it must hold the key as plain text, or under the name OPENAI_API_KEY"))
    })
}

/// The AWS console saves a secret as key/value pairs unless it is told otherwise.
fn key_in(secret: &str) -> Option<String> {
    let key = match serde_json::from_str::<BTreeMap<String, String>>(secret) {
        Ok(pairs) if pairs.len() == 1 => pairs.into_values().next()?,
        Ok(mut pairs) => pairs.remove("OPENAI_API_KEY")?,
        Err(_) => secret.to_owned(),
    };
    Some(key.trim().to_owned()).filter(|key| !key.is_empty())
}
