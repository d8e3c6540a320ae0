//! The HTTP side of OpenAI's chat completions, as OpenAI and the servers that copy it speak them.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use async_trait::async_trait;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, Response, Url, redirect};
use serde_json::Value;

use super::fault::{causes, mentions};
use super::{Chat, Fault, Provider, Reply, openai_wire as wire};
use crate::limits::MAX_REPLY_BYTES;
use crate::tool::Tool;

/// A shorter key is a placeholder for a local server, such as `none`, and may well be printed on a page.
const MIN_SECRET_CHARS: usize = 8;

const NO_TOOL_CALLS: [&str; 5] =
    ["not support tool", "tool choice requires", "tools param requires", "support tool use", "tool calling is not"];
const MALFORMED_CALL: [&str; 3] = ["tool_use_failed", "json_validate_failed", "failed to parse tool call"];

pub struct OpenAi {
    client: Client,
    url: Url,
    model: String,
    secret: Option<String>,
    /// OpenAI's newer models refuse `max_tokens`; other servers refuse or ignore its successor.
    wants_max_completion_tokens: AtomicBool,
    lacks_tool_calls: AtomicBool,
}

impl OpenAi {
    pub fn new(model: &str, base_url: &str, key: Option<&str>) -> Result<Self, String> {
        let url = endpoint(base_url).ok_or("OPENAI_BASE_URL must be an address such as http://localhost:8080/v1")?;
        let mut headers = HeaderMap::new();
        if let Some(key) = key {
            let mut bearer = HeaderValue::try_from(format!("Bearer {key}"))
                .map_err(|_| "the API key holds a character that no key has, such as a line break")?;
            bearer.set_sensitive(true);
            headers.insert(AUTHORIZATION, bearer);
        }
        // Documents go to the address that the operator gave, and nowhere else.
        let mut client = Client::builder().default_headers(headers).redirect(redirect::Policy::none());
        if matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            client = client.no_proxy();
        }
        Ok(Self {
            client: client.build().map_err(|error| causes(&error))?,
            model: model.to_owned(),
            secret: key.filter(|key| key.len() >= MIN_SECRET_CHARS).map(str::to_owned),
            wants_max_completion_tokens: AtomicBool::new(url.host_str() == Some("api.openai.com")),
            lacks_tool_calls: AtomicBool::new(false),
            url,
        })
    }

    /// The body as JSON, or as a string where it is none. The key is struck here, before anything reads it.
    async fn body(&self, mut response: Response) -> Result<Value, Fault> {
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(unreachable)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_REPLY_BYTES {
                return Err(Fault::outage(&format!("the reply is longer than {MAX_REPLY_BYTES} bytes")));
            }
        }
        let mut body = serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        if let Some(secret) = &self.secret {
            strike(secret, &mut body);
        }
        Ok(body)
    }
}

#[async_trait]
impl Provider for OpenAi {
    async fn send(&self, chat: &Chat, tools: &[Tool], output_tokens: u32) -> Result<Reply, Fault> {
        let held_to = tools.first().filter(|_| chat.answered_in_prose || self.lacks_tool_calls.load(Relaxed));
        let newer_limit = self.wants_max_completion_tokens.load(Relaxed);
        let mut request = wire::request(&self.model, chat, tools, held_to);
        request[if newer_limit { "max_completion_tokens" } else { "max_tokens" }] = output_tokens.into();

        let response = self.client.post(self.url.clone()).json(&request).send().await.map_err(unreachable)?;
        let status = response.status();
        let retry_after = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()).map(str::to_owned);
        let body = self.body(response).await?;
        if status.is_success()
            && let Some(reply) = wire::reply(&body, held_to)
        {
            return Ok(reply);
        }

        let explanation = wire::explanation(&body);
        if mentions(&explanation, &MALFORMED_CALL) {
            Ok(Reply::malformed())
        } else if !newer_limit && status.is_client_error() && explanation.contains("max_completion_tokens") {
            self.wants_max_completion_tokens.store(true, Relaxed);
            Err(Fault::Dialect("the server wants max_completion_tokens"))
        } else if held_to.is_none() && mentions(&explanation, &NO_TOOL_CALLS) {
            self.lacks_tool_calls.store(true, Relaxed);
            Err(Fault::Dialect("the server has no tool calls"))
        } else {
            Err(Fault::from_status(status.as_u16(), &explanation, retry_after.as_deref()))
        }
    }
}

fn endpoint(base_url: &str) -> Option<Url> {
    let mut url = Url::parse(base_url).ok().filter(|url| matches!(url.scheme(), "http" | "https"))?;
    let base = url.path().trim_end_matches('/').trim_end_matches("/chat/completions").to_owned();
    url.set_path(&format!("{base}/chat/completions"));
    Some(url)
}

/// Without the address, which may hold a password.
fn unreachable(error: reqwest::Error) -> Fault {
    Fault::outage(&causes(&error.without_url()))
}

fn strike(secret: &str, value: &mut Value) {
    match value {
        Value::String(text) if text.contains(secret) => *text = text.replace(secret, "[key]"),
        Value::Array(items) => items.iter_mut().for_each(|item| strike(secret, item)),
        Value::Object(fields) => {
            fields.retain(|name, _| !name.contains(secret));
            fields.values_mut().for_each(|field| strike(secret, field));
        }
        _ => {}
    }
}
