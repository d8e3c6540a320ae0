//! From a model's name and the environment to a client.

use std::collections::BTreeMap;
use std::sync::Arc;

use aws_sdk_secretsmanager::error::ProvideErrorMetadata;

use crate::limits::variable;
use crate::provider::{Bedrock, OpenAi};
use crate::{Limits, Model, ModelError, ModelName};

const OPENAI_URL: &str = "https://api.openai.com/v1";

impl Model {
    /// Takes its settings from the environment, and makes no request to the model.
    pub async fn connect(name: &ModelName) -> Result<Self, ModelError> {
        let limits = Limits::from_env()?;
        let model = match name {
            ModelName::OpenAi(model) => {
                let (url, key) = (variable("OPENAI_BASE_URL"), openai_key().await?);
                if url.is_none() && key.is_none() {
                    let advice = "set OPENAI_API_KEY, or OPENAI_BASE_URL for a server that needs no key";
                    return Err(ModelError::Misconfigured(format!("{name}: {advice}")));
                }
                Self::openai(model, url.as_deref().unwrap_or(OPENAI_URL), key.as_deref())?
            }
            ModelName::Bedrock(model) => Self::bedrock(model, (&aws_config::load_from_env().await).into())?,
        };
        Ok(model.with_limits(limits))
    }

    pub fn openai(model: &str, base_url: &str, key: Option<&str>) -> Result<Self, ModelError> {
        let provider = OpenAi::new(model, base_url, key).map_err(ModelError::Misconfigured)?;
        Ok(Self { name: ModelName::OpenAi(model.to_owned()), provider: Arc::new(provider), limits: Limits::default() })
    }

    pub fn bedrock(model: &str, config: aws_sdk_bedrockruntime::Config) -> Result<Self, ModelError> {
        let provider = Bedrock::new(model, config).map_err(ModelError::Misconfigured)?;
        Ok(Self { name: ModelName::Bedrock(model.to_owned()), provider: Arc::new(provider), limits: Limits::default() })
    }
}

async fn openai_key() -> Result<Option<String>, ModelError> {
    match (variable("OPENAI_API_KEY"), variable("OPENAI_API_KEY_SECRET")) {
        (None, Some(id)) => key_in_secret(&id).await.map(Some),
        (key, _) => Ok(key),
    }
}

/// Errors leave out the secret's name, in case the key itself was put in its place.
async fn key_in_secret(id: &str) -> Result<String, ModelError> {
    let failure = |why: &str| format!("the secret that OPENAI_API_KEY_SECRET names could not be read: {why}");
    let client = aws_sdk_secretsmanager::Client::new(&aws_config::load_from_env().await);
    let secret = client.get_secret_value().secret_id(id).send().await.map_err(|error| {
        let message = failure(error.code().unwrap_or("Secrets Manager could not be asked"));
        let refused = error.raw_response().is_some_and(|response| response.status().is_client_error());
        if refused && error.code() != Some("ThrottlingException") {
            ModelError::Misconfigured(message)
        } else {
            ModelError::Outage { message, retry_after: None, trace: Box::default() }
        }
    })?;
    let text = secret.secret_string().unwrap_or_default();
    // The AWS console saves a secret as key/value pairs unless it is told otherwise.
    let key = match serde_json::from_str::<BTreeMap<String, String>>(text) {
        Ok(pairs) if pairs.len() == 1 => pairs.into_values().next(),
        Ok(mut pairs) => pairs.remove("OPENAI_API_KEY"),
        Err(_) => Some(text.to_owned()),
    };
    key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()).ok_or_else(|| {
        ModelError::Misconfigured(failure("it must hold the key as plain text, or under the name OPENAI_API_KEY"))
    })
}
