//! One structured question in text.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::*;

#[derive(Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Choice {
    colour: String,
}

#[tokio::test]
async fn a_question_is_answered_in_its_type_after_a_repair() {
    for provider in PROVIDERS {
        let script = [Act::call("answer", json!({"colour": 3})), Act::call("answer", json!({"colour": "red"}))];
        let (model, server) = scripted(provider, script);
        let asking =
            tokio::spawn(async move { model.ask::<Choice>("Choose.", "Red or blue?", model.deadline()).await });
        let answer = asking.await.unwrap().unwrap();
        assert_eq!(answer.value, Some(Choice { colour: "red".to_owned() }));
        assert_eq!(answer.trace.input_tokens, 2 * server::INPUT_TOKENS);
        assert!(server.requests()[0].last_message().contains("Red or blue?"));
    }
}

#[tokio::test]
async fn a_question_with_no_valid_answer_ends_without_a_value() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [Act::Prose("Red.".to_owned())]);
        let answer = model.ask::<Choice>("Choose.", "Red or blue?", model.deadline()).await.unwrap();
        assert_eq!(answer.value, None);
        assert!(answer.trace.failure.unwrap().contains("prose"));
        assert_eq!(server.requests().len(), 3);
    }
}
