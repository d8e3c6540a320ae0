//! Amazon Bedrock's Converse API, which needs a role and no key.

use async_trait::async_trait;
use aws_sdk_bedrockruntime::config::retry::RetryConfig;
use aws_sdk_bedrockruntime::error::{BuildError, ProvideErrorMetadata, SdkError};
use aws_sdk_bedrockruntime::operation::converse::{ConverseError, ConverseOutput};
use aws_sdk_bedrockruntime::types::{
    self as aws, ContentBlock, ConversationRole, ImageBlock, ImageFormat, ImageSource, InferenceConfiguration, Message,
    StopReason, SystemContentBlock, ToolConfiguration, ToolInputSchema, ToolResultBlock, ToolResultContentBlock,
    ToolSpecification,
};
use aws_sdk_bedrockruntime::{Client, Config};
use aws_smithy_types::{Blob, Document, Number};
use serde_json::Value;

use super::fault::{causes, mentions};
use super::{Chat, Content, Fault, Provider, Reply, Said, Turn, Usage};
use crate::limits::{MAX_REPLY_BYTES, clip};
use crate::tool::{Call, Tool};

pub struct Bedrock {
    client: Client,
    model: String,
}

impl Bedrock {
    pub fn new(model: &str, config: Config) -> Result<Self, String> {
        if config.region().is_none() {
            return Err("Bedrock needs a region: set AWS_REGION".to_owned());
        }
        // The conversation counts and spaces the retries.
        let config = config.to_builder().retry_config(RetryConfig::disabled()).build();
        Ok(Self { client: Client::from_conf(config), model: model.to_owned() })
    }
}

#[async_trait]
impl Provider for Bedrock {
    async fn send(&self, chat: &Chat, tools: &[Tool], output_tokens: u32) -> Result<Reply, Fault> {
        let invalid = |error: BuildError| Fault::Invalid(error.to_string());
        let limit = InferenceConfiguration::builder().max_tokens(output_tokens.try_into().unwrap_or(i32::MAX));
        let request = self
            .client
            .converse()
            .model_id(&self.model)
            .system(SystemContentBlock::Text(chat.instructions.clone()))
            .set_messages(Some(messages(chat).map_err(invalid)?))
            .tool_config(tool_config(tools).map_err(invalid)?)
            .inference_config(limit.build());
        match request.send().await {
            Ok(output) => reply(output),
            Err(error)
                if error.message().is_some_and(|text| mentions(text, &["invalid sequence as part of tooluse"])) =>
            {
                Ok(Reply::malformed())
            }
            Err(error) => Err(fault(&error)),
        }
    }
}

fn messages(chat: &Chat) -> Result<Vec<Message>, BuildError> {
    let mut question = Vec::new();
    for jpeg in &chat.images {
        let image = ImageBlock::builder().format(ImageFormat::Jpeg).source(ImageSource::Bytes(Blob::new(jpeg.clone())));
        question.push(ContentBlock::Image(image.build()?));
    }
    question.push(ContentBlock::Text(chat.question.clone()));
    let mut messages = vec![message(ConversationRole::User, question)?];
    for each in &chat.turns {
        messages.extend(turn(each)?);
    }
    Ok(messages)
}

fn turn(turn: &Turn) -> Result<Vec<Message>, BuildError> {
    let result = |(id, text): &(String, String)| {
        let block = ToolResultBlock::builder().tool_use_id(id).content(ToolResultContentBlock::Text(text.clone()));
        block.build().map(ContentBlock::ToolResult)
    };
    let (said, answer) = match &turn.said {
        Said::Bedrock(said) => (said.content.clone(), turn.results.iter().map(result).collect::<Result<_, _>>()?),
        Said::Text(text) => (vec![ContentBlock::Text(text.clone())], vec![ContentBlock::Text(turn.advice())]),
        Said::OpenAi(_) => return Ok(Vec::new()),
    };
    Ok(vec![message(ConversationRole::Assistant, said)?, message(ConversationRole::User, answer)?])
}

fn message(role: ConversationRole, content: Vec<ContentBlock>) -> Result<Message, BuildError> {
    Message::builder().role(role).set_content(Some(content)).build()
}

fn tool_config(tools: &[Tool]) -> Result<ToolConfiguration, BuildError> {
    let mut config = ToolConfiguration::builder();
    for tool in tools {
        let mut schema = tool.schema.clone();
        // Amazon's own models take no other keyword at the top of a schema.
        if let Some(keywords) = schema.as_object_mut() {
            keywords.retain(|keyword, _| matches!(keyword.as_str(), "type" | "properties" | "required"));
        }
        let specification = ToolSpecification::builder().name(tool.name).description(tool.description);
        let specification = specification.input_schema(ToolInputSchema::Json(document(&schema))).build()?;
        config = config.tools(aws::Tool::ToolSpec(specification));
    }
    config.build()
}

fn reply(output: ConverseOutput) -> Result<Reply, Fault> {
    let Some(aws::ConverseOutput::Message(mut message)) = output.output else {
        return Err(Fault::outage("the reply holds no message"));
    };
    // Bedrock sends blank text beside tool calls, and refuses to take it back.
    message.content.retain(|block| !block.is_unknown() && !block.as_text().is_ok_and(|text| text.trim().is_empty()));
    let text: String = message.content.iter().filter_map(|block| block.as_text().ok()).map(String::as_str).collect();
    let calls: Vec<Call> = (message.content.iter().filter_map(|block| block.as_tool_use().ok()))
        .map(|call| Call { id: call.tool_use_id.clone(), name: call.name.clone(), arguments: json(&call.input) })
        .collect();
    let bytes = text.len() + calls.iter().map(|call| call.arguments.to_string().len()).sum::<usize>();
    if bytes > MAX_REPLY_BYTES {
        return Err(Fault::outage(&format!("the reply is longer than {MAX_REPLY_BYTES} bytes")));
    }
    let content = match output.stop_reason {
        StopReason::MaxTokens | StopReason::ModelContextWindowExceeded => Content::CutOff,
        StopReason::ContentFiltered | StopReason::GuardrailIntervened => Content::Refusal,
        StopReason::MalformedToolUse | StopReason::MalformedModelOutput => Content::malformed(),
        _ if calls.is_empty() => Content::Prose(text),
        _ => Content::Calls(Said::Bedrock(message), calls),
    };
    let count = |tokens: i32| u64::try_from(tokens).unwrap_or_default();
    let usage =
        output.usage.map(|usage| Usage { input: count(usage.input_tokens), output: count(usage.output_tokens) });
    Ok(Reply { content, usage, bytes })
}

fn fault(error: &SdkError<ConverseError>) -> Fault {
    let SdkError::ServiceError(service) = error else {
        let why = causes(error);
        let is_setup = matches!(error, SdkError::ConstructionFailure(_)) || mentions(&why, &["credential", "identity"]);
        return if is_setup { Fault::Denied(clip(&why)) } else { Fault::outage(&why) };
    };
    let (status, code) = (service.raw().status().as_u16(), error.code().unwrap_or_default());
    // The explanation of a bad signature quotes the request, session token and all.
    let explanation = if code.contains("Signature") { "" } else { error.message().unwrap_or_default() };
    Fault::from_status(status, &format!("{code}: {explanation}"), service.raw().headers().get("retry-after"))
}

fn document(value: &Value) -> Document {
    match value {
        Value::Null => Document::Null,
        Value::Bool(flag) => Document::Bool(*flag),
        Value::Number(number) => match number.as_i64() {
            Some(whole) => Document::from(whole),
            None => Document::from(number.as_f64().unwrap_or_default()),
        },
        Value::String(text) => Document::String(text.clone()),
        Value::Array(items) => Document::Array(items.iter().map(document).collect()),
        Value::Object(fields) => Document::Object(fields.iter().map(|(name, v)| (name.clone(), document(v))).collect()),
    }
}

fn json(document: &Document) -> Value {
    match document {
        Document::Null => Value::Null,
        Document::Bool(flag) => (*flag).into(),
        Document::Number(Number::PosInt(number)) => (*number).into(),
        Document::Number(Number::NegInt(number)) => (*number).into(),
        Document::Number(Number::Float(number)) => (*number).into(),
        Document::String(text) => text.as_str().into(),
        Document::Array(items) => items.iter().map(json).collect(),
        Document::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), json(field))).collect(),
    }
}
