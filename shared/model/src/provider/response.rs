//! A server's response, bounded in size and without our key in it.

use reqwest::header::HeaderMap;
use reqwest::{Response, StatusCode};
use serde_json::Value;

use super::fault::Fault;
use crate::limits::MAX_REPLY_BYTES;

/// A shorter key is a placeholder for a local server, such as `none`, and may well be printed on a page.
const MIN_SECRET_CHARS: usize = 8;

pub struct Received {
    pub status: StatusCode,
    /// JSON, or a string where it is none.
    pub body: Value,
    headers: HeaderMap,
}

impl Received {
    /// The key is struck here, before anything reads the body.
    pub async fn read(mut response: Response, key: Option<&str>) -> Result<Self, Fault> {
        let mut bytes = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(Fault::unreachable)? {
            bytes.extend_from_slice(&chunk);
            if bytes.len() > MAX_REPLY_BYTES {
                return Err(Fault::outage(&format!("the reply is longer than {MAX_REPLY_BYTES} bytes")));
            }
        }
        let mut body = serde_json::from_slice(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        if let Some(secret) = key.filter(|key| key.len() >= MIN_SECRET_CHARS) {
            strike(secret, &mut body);
        }
        Ok(Self { status: response.status(), body, headers: response.headers().clone() })
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn fault(&self, explanation: &str) -> Fault {
        Fault::from_status(self.status.as_u16(), explanation, self.header("retry-after"))
    }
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
