//! From a model's name and the environment to a client.

use std::sync::Arc;

use countersign_net::aws::{self, SdkConfig};

use crate::error::ModelError;
use crate::limits::Limits;
use crate::limits::variable;
use crate::model::Model;
use crate::name::ModelName;
use crate::provider::{Bedrock, OpenAi};
use crate::secret::key_in_secret;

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
            ModelName::Bedrock(model) => Self::bedrock(model, &aws::config().await)?,
        };
        Ok(model.with_limits(limits))
    }

    pub fn openai(model: &str, base_url: &str, key: Option<&str>) -> Result<Self, ModelError> {
        let provider = OpenAi::new(model, base_url, key).map_err(ModelError::Misconfigured)?;
        Ok(Self { name: ModelName::OpenAi(model.to_owned()), provider: Arc::new(provider), limits: Limits::default() })
    }

    pub fn bedrock(model: &str, config: &SdkConfig) -> Result<Self, ModelError> {
        let provider = Bedrock::new(model, config).map_err(ModelError::Misconfigured)?;
        Ok(Self { name: ModelName::Bedrock(model.to_owned()), provider: Arc::new(provider), limits: Limits::default() })
    }
}

async fn openai_key() -> Result<Option<String>, ModelError> {
    match (variable("OPENAI_API_KEY"), variable("OPENAI_API_KEY_SECRET")) {
        (None, Some(id)) => key_in_secret(&aws::config().await, &id).await.map(Some),
        (key, _) => Ok(key),
    }
}
