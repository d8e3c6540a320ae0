//! One question in text, with an answer of a given shape.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};
use tokio::time::Instant;

use crate::conversation::{Conversation, End};
use crate::error::ModelError;
use crate::model::Model;
use crate::provider::Chat;
use crate::tool::Tool;
use countersign_core::trace::Trace;

const ANSWER: &str = "answer";

#[derive(Clone, Debug)]
pub struct Answer<T> {
    /// `None` when the model gave no valid answer within the bounds. The trace says why.
    pub value: Option<T>,
    pub trace: Trace,
}

impl Model {
    /// `T` is a struct, since a tool's arguments are an object. Its doc comments reach the model.
    pub async fn ask<T: JsonSchema + DeserializeOwned>(
        &self,
        instructions: &str,
        question: &str,
        deadline: Instant,
    ) -> Result<Answer<T>, ModelError> {
        let chat = Chat {
            instructions: format!("{instructions}\n\nGive your answer by calling `{ANSWER}` once."),
            question: question.to_owned(),
            ..Chat::default()
        };
        let tools = vec![Tool::ending::<T>(ANSWER, "Give the answer.")];
        let version = Sha256::digest(instructions).iter().take(4).map(|byte| format!("{byte:02x}")).collect();
        let mut conversation = Conversation::new(self, version, chat, tools, deadline);
        let outcome = answer(&mut conversation).await;
        let (value, trace) = conversation.finish(outcome)?;
        Ok(Answer { value: value.ok(), trace })
    }
}

async fn answer<T: DeserializeOwned>(conversation: &mut Conversation<'_>) -> Result<T, End> {
    loop {
        let mut results = Vec::new();
        for call in conversation.next().await? {
            match if call.name == ANSWER { call.parse() } else { Err(call.unknown()) } {
                Ok(value) => return Ok(value),
                Err(problem) => results.push(Err(problem)),
            }
        }
        conversation.answer(results)?;
    }
}
