//! The fields of a query or a form.

use std::collections::HashMap;
use std::str::FromStr;

use axum::extract::Request;
use axum::http::StatusCode;
use jiff::civil::Date;

use crate::failure::Failure;

const MAX_FORM_BYTES: usize = 32 * 1024;

#[derive(Clone, Default)]
pub struct Params(HashMap<String, String>);

impl Params {
    pub fn of_query(request: &Request) -> Self {
        Self::parse(request.uri().query().unwrap_or_default().as_bytes())
    }

    /// The form of a POST, which this takes out of the request, and the query of any other.
    pub async fn take(request: &mut Request) -> Result<Self, Failure> {
        if request.method().is_safe() {
            return Ok(Self::of_query(request));
        }
        let form = axum::body::to_bytes(std::mem::take(request.body_mut()), MAX_FORM_BYTES).await;
        Ok(Self::parse(&form.map_err(|_| Failure::new(StatusCode::PAYLOAD_TOO_LARGE, "the form is too long"))?))
    }

    fn parse(encoded: &[u8]) -> Self {
        Self(form_urlencoded::parse(encoded).into_owned().collect())
    }

    /// Trimmed. `None` for a field that was not sent.
    pub fn sent(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(|value| value.trim())
    }

    /// `None` also for an empty field.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.sent(name).filter(|value| !value.is_empty())
    }

    /// For what our own links carry, where a damaged value is as good as none.
    pub fn get<T: FromStr>(&self, name: &str) -> Option<T> {
        self.text(name)?.parse().ok()
    }

    pub fn date(&self, name: &str) -> Result<Option<Date>, Failure> {
        self.text(name).map(date).transpose().map_err(Failure::invalid)
    }
}

pub fn date(text: &str) -> Result<Date, String> {
    let date = text.parse().ok().filter(|date: &Date| date.year() >= 1900);
    date.ok_or_else(|| format!("{text:?} is not a date: write it like 2026-03-31"))
}

/// `path` with a query of those pairs that have a value.
pub fn link(path: &str, pairs: &[(&str, Option<&str>)]) -> String {
    let given = pairs.iter().filter_map(|(name, value)| Some((name, (*value)?)));
    match form_urlencoded::Serializer::new(String::new()).extend_pairs(given).finish() {
        query if query.is_empty() => path.to_owned(),
        query => format!("{path}?{query}"),
    }
}
