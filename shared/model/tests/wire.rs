//! The shape of requests, as each provider documents it.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::*;

#[tokio::test]
async fn a_chat_completion_has_the_documented_shape() {
    let (model, server) = scripted(Provider::OpenAi, [look_up_dollar("2026-03-14"), submit()]);
    read(&model).await;
    let request = &server.requests()[1];
    assert_eq!(request.path, "/v1/chat/completions");
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(
        request.body.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["max_tokens", "messages", "model", "tools"]
    );
    let messages = request.body["messages"].as_array().unwrap();
    assert_eq!(messages.iter().map(|m| &m["role"]).collect::<Vec<_>>(), ["system", "user", "assistant", "tool"]);
    assert_eq!(messages[2]["tool_calls"][0]["extra_content"]["google"]["thought_signature"], "c2lnbmVk");
    assert_eq!(messages[3]["tool_call_id"], "call_0");
}

#[tokio::test]
async fn a_converse_request_has_the_documented_shape() {
    let (model, server) = scripted(Provider::Bedrock, [look_up_dollar("2026-03-14"), submit()]);
    read(&model).await;
    let request = &server.requests()[1];
    assert_eq!(request.path, "/model/m/converse");
    assert!(request.headers["authorization"].to_str().unwrap().contains("/eu-west-1/bedrock/aws4_request"));
    assert_eq!(request.body["inferenceConfig"], json!({"maxTokens": 8192}));
    let messages = request.body["messages"].as_array().unwrap();
    assert_eq!(messages.iter().map(|m| &m["role"]).collect::<Vec<_>>(), ["user", "assistant", "user"]);
    assert_eq!(messages[0]["content"][0]["image"]["format"], "jpeg");
    assert_eq!(messages[1]["content"][0]["reasoningContent"]["reasoningText"]["signature"], "c2lnbmVk");
    assert_eq!(messages[1]["content"][1]["toolUse"]["toolUseId"], "call_0", "blank text is not sent back");
    assert_eq!(messages[2]["content"][0]["toolResult"]["toolUseId"], "call_0");
}

#[tokio::test]
async fn a_bedrock_model_may_be_named_by_its_arn() {
    let server = Server::start([submit()]);
    let arn = "arn:aws:bedrock:eu-west-1:111122223333:inference-profile/eu.acme.reader-v1:0";
    read(&Model::bedrock(arn, &fixed_config(&server.url, "eu-west-1", "test", "test")).unwrap()).await;
    let encoded = "arn%3Aaws%3Abedrock%3Aeu-west-1%3A111122223333%3Ainference-profile%2Feu.acme.reader-v1%3A0";
    assert_eq!(server.requests()[0].path, format!("/model/{encoded}/converse"));
}

#[tokio::test]
async fn the_base_url_may_be_typed_in_any_usual_way() {
    let server = Server::start([submit()]);
    for ending in ["/v1", "/v1/", "/v1/chat/completions"] {
        read(&Model::openai("m", &format!("{}{ending}", server.url), None).unwrap()).await;
    }
    for request in server.requests() {
        assert_eq!(request.path, "/v1/chat/completions");
        assert!(!request.headers.contains_key("authorization"));
    }
}

#[tokio::test]
async fn a_large_page_is_scaled_down_in_proportion() {
    let (model, server) = scripted(Provider::OpenAi, [submit()]);
    read_pages(&model, &[RgbImage::new(90, 9000)], Duration::from_secs(600)).await.unwrap();
    let url = server.requests()[0].body["messages"][1]["content"][0]["image_url"]["url"].clone();
    let jpeg = STANDARD.decode(url.as_str().unwrap().strip_prefix("data:image/jpeg;base64,").unwrap()).unwrap();
    assert_eq!(image::load_from_memory(&jpeg).unwrap().to_rgb8().dimensions(), (20, 2000));
}

#[tokio::test]
async fn the_name_of_the_output_limit_is_learned_once() {
    let refusal = Act::error(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
    let (model, server) = scripted(Provider::OpenAi, [refusal, submit()]);
    read(&model).await;
    read(&model.clone()).await;
    let limits = |seen: &server::Seen| (seen.body["max_tokens"].as_u64(), seen.body["max_completion_tokens"].as_u64());
    let sent: Vec<_> = server.requests().iter().map(limits).collect();
    assert_eq!(sent, [(Some(8192), None), (None, Some(8192)), (None, Some(8192))]);
}

#[tokio::test]
async fn a_model_without_tool_calls_is_held_to_the_schema() {
    for first in [Act::error(400, "m does not support tools"), Act::Prose("A receipt for soup.".to_owned())] {
        let faulty = Act::Prose(receipt_with("total", json!(12.5)).to_string());
        let (model, server) = scripted(Provider::OpenAi, [first, faulty, Act::Prose(receipt().to_string())]);
        assert_eq!(proposal(&read(&model).await).total.as_ref().unwrap().text, "12.50");
        let requests = server.requests();
        assert!(requests[1].tools().is_empty());
        assert_eq!(&requests[1].body["response_format"]["json_schema"]["schema"], requests[0].tools()[0].1);
        assert!(requests[2].last_message().contains("total: invalid type"));
    }
}
