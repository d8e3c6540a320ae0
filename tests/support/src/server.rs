//! A server on loopback that plays a script. As a model, it speaks the dialect of whichever provider is asked.

use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Json, Response};
use serde_json::{Value, json};
use tokio::sync::oneshot;

pub const INPUT_TOKENS: u64 = 1000;
pub const OUTPUT_TOKENS: u64 = 50;

#[derive(Clone)]
pub enum Act {
    Calls(Vec<(&'static str, Value)>),
    Prose(String),
    Refusal,
    CutOff,
    /// The act, with this count of input tokens, or with no count at all.
    Counted(Option<u64>, Box<Act>),
    Raw {
        status: u16,
        headers: Vec<(&'static str, String)>,
        body: String,
    },
    Hang,
}

impl Act {
    pub fn call(tool: &'static str, arguments: Value) -> Self {
        Self::Calls(vec![(tool, arguments)])
    }

    pub fn raw(status: u16, body: impl ToString) -> Self {
        Self::Raw { status, headers: Vec::new(), body: body.to_string() }
    }

    /// Each provider finds the message where it looks for one.
    pub fn error(status: u16, message: &str) -> Self {
        let kind = match status {
            403 => "AccessDeniedException",
            404 => "ResourceNotFoundException",
            424 => "ModelErrorException",
            429 => "ThrottlingException",
            500.. => "ServiceUnavailableException",
            _ => "ValidationException",
        };
        Self::raw(status, json!({"__type": kind, "message": message, "error": {"message": message}}))
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        if let Self::Raw { headers, .. } = &mut self {
            headers.push((name, value.to_owned()));
        }
        self
    }
}

#[derive(Clone)]
pub struct Seen {
    pub path: String,
    pub query: String,
    pub headers: HeaderMap,
    /// Null where it is no JSON.
    pub body: Value,
    pub text: String,
}

impl Seen {
    /// The name and the schema of each tool on offer.
    pub fn tools(&self) -> Vec<(&str, &Value)> {
        let openai = self.body["tools"].as_array().into_iter().flatten();
        let bedrock = self.body["toolConfig"]["tools"].as_array().into_iter().flatten();
        let openai = openai.map(|tool| (&tool["function"]["name"], &tool["function"]["parameters"]));
        let bedrock = bedrock.map(|tool| (&tool["toolSpec"]["name"], &tool["toolSpec"]["inputSchema"]["json"]));
        openai.chain(bedrock).map(|(name, schema)| (name.as_str().unwrap(), schema)).collect()
    }

    pub fn last_message(&self) -> String {
        self.body["messages"].as_array().unwrap().last().unwrap().to_string()
    }
}

struct Stage {
    /// The last act is repeated for ever.
    script: Vec<Act>,
    seen: Mutex<Vec<Seen>>,
    hung_up: mpsc::Sender<()>,
}

/// Runs on a thread of its own, until it is dropped.
pub struct Server {
    pub url: String,
    stage: Arc<Stage>,
    hung_up: mpsc::Receiver<()>,
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(script: impl Into<Vec<Act>>) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let ((sender, hung_up), (stop, stopped)) = (mpsc::channel(), oneshot::channel());
        let stage = Arc::new(Stage { script: script.into(), seen: Mutex::default(), hung_up: sender });
        let app = Router::new().fallback(play).layer(DefaultBodyLimit::disable()).with_state(stage.clone());
        std::thread::spawn(move || {
            tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
                tokio::spawn(axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), app).into_future());
                let _ = stopped.await;
            });
        });
        Self { url, stage, hung_up, _stop: stop }
    }

    pub fn requests(&self) -> Vec<Seen> {
        self.stage.seen.lock().unwrap().clone()
    }

    /// Waits for the client to close a connection that the server has left hanging.
    pub fn saw_hang_up(&self) -> bool {
        self.hung_up.recv_timeout(Duration::from_secs(60)).is_ok()
    }
}

struct OnDrop(mpsc::Sender<()>);

impl Drop for OnDrop {
    fn drop(&mut self) {
        let _ = self.0.send(());
    }
}

async fn play(State(stage): State<Arc<Stage>>, uri: Uri, headers: HeaderMap, text: String) -> Response {
    let act = {
        let mut seen = stage.seen.lock().unwrap();
        let (path, query) = (uri.path().to_owned(), uri.query().unwrap_or_default().to_owned());
        seen.push(Seen { path, query, headers, body: serde_json::from_str(&text).unwrap_or_default(), text });
        stage.script[seen.len().min(stage.script.len()) - 1].clone()
    };
    let (tokens, act) = match act {
        Act::Counted(tokens, act) => (tokens, *act),
        act => (Some(INPUT_TOKENS), act),
    };
    match act {
        Act::Hang => {
            let _signal = OnDrop(stage.hung_up.clone());
            std::future::pending().await
        }
        Act::Raw { status, headers, body } => {
            (StatusCode::from_u16(status).unwrap(), axum::response::AppendHeaders(headers), body).into_response()
        }
        act if uri.path().ends_with("/converse") => Json(converse(act, tokens)).into_response(),
        act => Json(completion(act, tokens)).into_response(),
    }
}

fn completion(act: Act, tokens: Option<u64>) -> Value {
    let call = |(index, (name, arguments)): (usize, (&str, Value))| {
        json!({
            "id": format!("call_{index}"),
            "type": "function",
            "function": {"name": name, "arguments": arguments.to_string()},
            "extra_content": {"google": {"thought_signature": "c2lnbmVk"}},
        })
    };
    let (finish, field, value) = match act {
        Act::Calls(calls) => ("tool_calls", "tool_calls", calls.into_iter().enumerate().map(call).collect()),
        Act::Prose(text) => ("stop", "content", json!(text)),
        Act::Refusal => ("stop", "refusal", json!("I cannot help with that.")),
        _ => ("length", "content", json!("{\"total\": \"1")),
    };
    json!({
        "choices": [{"index": 0, "finish_reason": finish, "message": {"role": "assistant", field: value}}],
        "usage": tokens.map(|tokens| json!({"prompt_tokens": tokens, "completion_tokens": OUTPUT_TOKENS})),
    })
}

fn converse(act: Act, tokens: Option<u64>) -> Value {
    let call = |(index, (name, input)): (usize, (&str, Value))| json!({"toolUse": {"toolUseId": format!("call_{index}"), "name": name, "input": input}});
    let (stop, content) = match act {
        Act::Calls(calls) => {
            let reasoning = json!({"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "c2lnbmVk"}}});
            let preamble = [reasoning, json!({"text": "\n"})].into_iter();
            ("tool_use", preamble.chain(calls.into_iter().enumerate().map(call)).collect())
        }
        Act::Prose(text) => ("end_turn", json!([{"text": text}])),
        Act::Refusal => ("content_filtered", json!([])),
        _ => ("max_tokens", json!([{"text": "The total"}])),
    };
    let usage =
        |input| json!({"inputTokens": input, "outputTokens": OUTPUT_TOKENS, "totalTokens": input + OUTPUT_TOKENS});
    json!({
        "output": {"message": {"role": "assistant", "content": content}},
        "stopReason": stop,
        "usage": tokens.map(usage),
        "metrics": {"latencyMs": 1},
    })
}
