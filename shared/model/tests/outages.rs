//! Failed requests: retried, blamed on the operator, or blamed on the document.

use crate::*;

fn busy(retry_after: &str) -> Act {
    Act::error(429, "Slow down").with_header("retry-after", retry_after)
}

#[tokio::test]
async fn a_short_outage_is_waited_out() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [Act::error(503, "Overloaded"), busy("0"), submit()]);
        let read = read(&model).await;
        assert!(read.reading.proposal().is_some());
        assert!(read.trace.steps[0].problem.as_ref().unwrap().contains("503"));
        assert_eq!(server.requests().len(), 3);
    }
}

#[tokio::test]
async fn a_lasting_outage_is_no_reading() {
    let acts = [busy("0"), Act::error(500, "Oops"), Act::raw(200, "<html>Bad gateway</html>"), Act::raw(200, "{}")];
    for provider in PROVIDERS {
        for act in acts.clone() {
            let (model, server) = scripted(provider, [act]);
            let outcome = try_read(&model).await;
            assert!(matches!(outcome, Err(ModelError::Outage { .. })), "{provider:?}: {outcome:?}");
            assert_eq!(server.requests().len(), 3);
        }
    }
}

#[tokio::test]
async fn a_long_wait_is_left_to_the_caller_with_the_tokens_spent() {
    for provider in PROVIDERS {
        for (header, seconds) in [("90", 90), ("Fri, 01 Jan 2100 00:00:00 GMT", 3600)] {
            let (model, server) = scripted(provider, [look_up_dollar("2026-03-14"), busy(header)]);
            let Err(ModelError::Outage { retry_after, trace, .. }) = try_read(&model).await else { panic!() };
            assert_eq!(retry_after, Some(Duration::from_secs(seconds)));
            assert_eq!((trace.input_tokens, server.requests().len()), (server::INPUT_TOKENS, 2));
        }
    }
}

#[tokio::test]
async fn retries_and_steps_share_one_bound_on_requests() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [busy("0"), busy("0"), look_up_dollar("2026-03-14")]);
        assert!(failure(&read(&model).await).contains("no answer"));
        assert_eq!(server.requests().len(), 6);
        assert_eq!(server.requests()[5].tools().len(), 2);
    }
}

#[tokio::test]
async fn a_wrong_key_or_model_is_the_operators_error() {
    let answers = [
        (401, "Incorrect API key provided"),
        (403, "You don't have access to the model"),
        (404, "The model does not exist"),
        (400, "The provided model identifier is invalid."),
        (400, "API key not valid. Please pass a valid API key."),
        (429, "insufficient_quota"),
        (307, "Moved"),
    ];
    for provider in PROVIDERS {
        for (status, message) in answers {
            let (model, server) =
                scripted(provider, [Act::error(status, message).with_header("location", "/elsewhere")]);
            let outcome = try_read(&model).await;
            assert!(matches!(outcome, Err(ModelError::Misconfigured(_))), "{provider:?} {status}: {outcome:?}");
            assert_eq!(server.requests().len(), 1);
        }
    }
}

#[tokio::test]
async fn a_document_that_the_model_does_not_take_is_a_failed_reading() {
    for provider in PROVIDERS {
        for script in [
            vec![Act::error(400, "Input is too long for requested model.")],
            vec![Act::error(400, "Too many images provided.")],
            vec![Act::error(413, "")],
            vec![look_up_dollar("2026-03-14"), Act::error(400, "Something else")],
        ] {
            let (model, _server) = scripted(provider, script);
            assert!(failure(&read(&model).await).contains("did not take the request"));
        }
    }
}

#[tokio::test]
async fn a_tool_call_that_the_server_rejects_is_a_repair() {
    let groq = Act::raw(400, json!({"error": {"code": "tool_use_failed", "message": "Failed to call a function."}}));
    let call = json!({"id": "c", "function": {"name": "submit", "arguments": "{\"a\": "}});
    let broken = Act::raw(200, json!({"choices": [{"message": {"tool_calls": [call]}}]}));
    let nova = Act::error(424, "Model produced invalid sequence as part of ToolUse.");
    for (provider, act) in [(Provider::OpenAi, groq), (Provider::OpenAi, broken), (Provider::Bedrock, nova)] {
        let (model, server) = scripted(provider, [act, submit()]);
        assert!(read(&model).await.reading.proposal().is_some());
        let repair = &server.requests()[1];
        assert!(repair.last_message().contains("Answer again"));
        assert!(!repair.body["messages"].to_string().contains("tool_calls"), "a broken call is not sent back");
    }
}

#[tokio::test]
async fn a_key_that_the_server_echoes_goes_no_further() {
    let escaped = json!({"error": {"message": KEY}}).to_string().replace('/', "\\/");
    for act in [
        Act::error(401, &format!("Incorrect key: {}***", &KEY[..12])),
        Act::error(400, &format!("Bad header: Bearer {KEY}")),
        Act::raw(404, escaped),
        Act::raw(503, format!("<pre>{KEY}</pre>")).with_header("retry-after", "60"),
        Act::call("abstain", json!({"reason": KEY})),
        Act::call("submit", receipt_with("number", json!(KEY))),
        Act::call(KEY, json!({})),
    ] {
        let (model, _server) = scripted(Provider::OpenAi, [act]);
        let everything = format!("{model:?} {:?}", try_read(&model).await);
        assert!(!everything.contains(&KEY[..7]), "{everything}");
    }
}

#[tokio::test]
async fn a_session_token_in_a_signature_error_goes_no_further() {
    let error =
        Act::error(403, "x-amz-security-token:hush").with_header("x-amzn-errortype", "InvalidSignatureException");
    let (model, _server) = scripted(Provider::Bedrock, [error]);
    let message = try_read(&model).await.unwrap_err().to_string();
    assert!(message.contains("InvalidSignatureException") && !message.contains("hush"), "{message}");
}

#[tokio::test]
async fn an_endless_reply_is_not_taken_in() {
    for provider in PROVIDERS {
        let (model, _server) = scripted(provider, [Act::Prose("x".repeat(1_100_000))]);
        assert!(try_read(&model).await.unwrap_err().to_string().contains("longer than"));
    }
}

#[test]
fn a_bad_address_or_key_is_refused_without_being_shown() {
    for (url, key) in [("localhost:8080", "sk-hush-hush"), ("http://127.0.0.1/v1", "sk-hush\nhush")] {
        let message = Model::openai("m", url, Some(key)).unwrap_err().to_string();
        assert!(!message.contains("hush"), "{message}");
    }
}
