//! Lets a model reword the sentences. It sees templates only, and the guard has the last word.

use countersign_model::Model;
use countersign_telecom::letters::{INSTRUCTIONS, Sentence, Wording};
use schemars::JsonSchema;
use serde::Deserialize;

use super::dispute::Dispute;

const MAX_DRAFTS: usize = 3;

/// Every sentence that you were given, reworded.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Draft {
    sentences: Vec<Reworded>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Reworded {
    /// The sentence's name, as it was given.
    name: String,
    text: String,
}

#[derive(Debug, thiserror::Error)]
#[error("the model's wording is not used: {0}")]
pub struct NotReworded(String);

impl Dispute {
    /// After an error the templates stand, and the files are as good as before.
    pub async fn reword(&mut self, model: &Model) -> Result<(), NotReworded> {
        let findings = &self.audit.findings;
        if findings.is_empty() {
            return Ok(());
        }
        let templates =
            Wording::templates(findings).into_iter().map(|Sentence { name, text }| format!("{name}: {text}"));
        let task = templates.collect::<Vec<_>>().join("\n");
        let (deadline, mut question, mut fault) = (model.deadline(), task.clone(), String::new());
        for _ in 0..MAX_DRAFTS {
            let answer = model.ask::<Draft>(INSTRUCTIONS, &question, deadline).await;
            let answer = answer.map_err(|error| NotReworded(error.to_string()))?;
            let draft = answer.value.ok_or_else(|| NotReworded("it gave no draft".to_owned()))?;
            let sentences = draft.sentences.into_iter().map(|Reworded { name, text }| Sentence { name, text });
            match Wording::reworded(findings, sentences.collect()) {
                Ok(wording) => {
                    self.wording = wording;
                    return Ok(());
                }
                Err(refusal) => fault = refusal.to_string(),
            }
            question = format!("{task}\n\nYour last draft was refused: {fault}.");
        }
        Err(NotReworded(format!("{MAX_DRAFTS} drafts were refused, the last because {fault}")))
    }
}
