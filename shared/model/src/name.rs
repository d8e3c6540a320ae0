//! How users name a model.

use std::fmt;
use std::str::FromStr;

#[derive(Debug, thiserror::Error)]
#[error("{0:?} names no model: use openai:MODEL or bedrock:MODEL")]
pub struct UnknownModel(String);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ModelName {
    /// On any server that speaks OpenAI's chat completions.
    OpenAi(String),
    Bedrock(String),
}

impl FromStr for ModelName {
    type Err = UnknownModel;

    fn from_str(text: &str) -> Result<Self, UnknownModel> {
        let (provider, model) = text.split_once(':').unwrap_or_default();
        match (provider.trim().to_ascii_lowercase().as_str(), model.trim()) {
            ("openai", model) if !model.is_empty() => Ok(Self::OpenAi(model.to_owned())),
            ("bedrock", model) if !model.is_empty() => Ok(Self::Bedrock(model.to_owned())),
            _ => Err(UnknownModel(text.to_owned())),
        }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpenAi(model) => write!(f, "openai:{model}"),
            Self::Bedrock(model) => write!(f, "bedrock:{model}"),
        }
    }
}
