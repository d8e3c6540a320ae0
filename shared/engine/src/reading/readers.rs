//! The readers that a worker has, in their order.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use countersign_model::{Model, ModelName};
use countersign_pages::Recognizer;

use crate::error::EngineError;

const BUILTIN: &str = "builtin";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ReaderName {
    Builtin,
    Model(ModelName),
}

impl FromStr for ReaderName {
    type Err = EngineError;

    fn from_str(name: &str) -> Result<Self, EngineError> {
        if name.trim().eq_ignore_ascii_case(BUILTIN) {
            return Ok(Self::Builtin);
        }
        let unknown =
            |_| EngineError::Setup(format!("{name:?} names no reader: use builtin, openai:MODEL or bedrock:MODEL"));
        name.parse().map(Self::Model).map_err(unknown)
    }
}

#[derive(Clone)]
pub enum Reader {
    Builtin,
    Model(Model),
}

impl fmt::Display for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin => f.write_str(BUILTIN),
            Self::Model(model) => model.name().fmt(f),
        }
    }
}

#[derive(Clone)]
pub struct Readers {
    /// Every reader needs it for images, since our own text of the page is the witness.
    pub ocr: Arc<dyn Recognizer>,
    /// Each is the fallback of those before it.
    pub chain: Vec<Reader>,
    /// It grounds every reader's proposal, also where it is not in the chain.
    pub builtin: countersign_reader::Reader,
    /// They advise on order exceptions, each as the fallback of those before it. Without any, plain code does.
    pub choosers: Vec<Model>,
}

impl Readers {
    /// No name at all means the built-in reader.
    pub async fn connect(
        ocr: Arc<dyn Recognizer>,
        names: &[ReaderName],
        choosers: &[ModelName],
    ) -> Result<Self, EngineError> {
        let mut chain = Vec::new();
        for name in if names.is_empty() { &[ReaderName::Builtin] } else { names } {
            chain.push(match name {
                ReaderName::Builtin => Reader::Builtin,
                ReaderName::Model(name) => Reader::Model(connect(name).await?),
            });
        }
        let choosers = futures::future::try_join_all(choosers.iter().map(connect)).await?;
        Ok(Self { ocr, chain, builtin: countersign_reader::Reader::builtin(), choosers })
    }
}

async fn connect(name: &ModelName) -> Result<Model, EngineError> {
    Model::connect(name).await.map_err(|error| EngineError::Setup(error.to_string()))
}
