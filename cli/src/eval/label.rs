//! `labels.jsonl`: what each document really says, one JSON object a line.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use countersign_core::country::Country;
use countersign_core::money::Currency;
use countersign_core::typed;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use walkdir::WalkDir;

use crate::context::parse_file;

const LABELS_FILE: &str = "labels.jsonl";

/// A field with no label is not scored. Other keys, such as a source or a note, are the user's own.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Label {
    pub file: PathBuf,
    pub vendor: Option<String>,
    /// Another name that is right too.
    pub trading_name: Option<String>,
    pub number: Option<String>,
    #[serde(deserialize_with = "date")]
    pub date: Option<Date>,
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    #[serde(deserialize_with = "amount")]
    pub total: Option<Decimal>,
    /// The total after cash rounding, which is right too.
    #[serde(deserialize_with = "amount")]
    pub rounded_total: Option<Decimal>,
    pub never_book: bool,
}

/// Every fault is found before the first document costs time or tokens.
pub fn find(folder: &Path) -> Result<Vec<Label>> {
    let mut labels = Vec::new();
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
        if entry.file_name() == LABELS_FILE {
            let beside = entry.path().parent().unwrap_or(folder);
            labels.extend(parse_file(entry.path(), |bytes| parse(&countersign_formats::import::text(bytes)?, beside))?);
        }
    }
    let example = r#"{"file": "lunch.jpg", "date": "2026-03-14", "currency": "USD", "total": "12.50"}"#;
    ensure!(
        !labels.is_empty(),
        "{} has no labels: write a {LABELS_FILE} with lines such as {example}",
        folder.display()
    );
    Ok(labels)
}

fn parse(text: &str, folder: &Path) -> Result<Vec<Label>> {
    let label = |line: &str| {
        let label: Label = serde_json::from_value(serde_json::from_str(line).context("it is not one JSON object")?)?;
        ensure!(!label.file.as_os_str().is_empty(), "it names no \"file\"");
        let file = folder.join(&label.file);
        ensure!(file.is_file(), "there is no file {}", file.display());
        Ok(Label { file, ..label })
    };
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    lines.map(|(line, number)| label(line).with_context(|| format!("line {number}"))).collect()
}

fn amount<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Decimal>, D::Error> {
    let text = match Value::deserialize(deserializer)? {
        Value::Null => return Ok(None),
        Value::String(text) => text,
        other => other.to_string(),
    };
    // Three decimals are expected, so that a point is always the decimal mark.
    typed::number(&text, 3).map(Some).map_err(D::Error::custom)
}

fn date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Date>, D::Error> {
    let parse =
        |text: String| text.trim().parse::<Date>().map_err(|_| format!("{text:?} is no date: write it as YYYY-MM-DD"));
    Option::deserialize(deserializer)?.map(parse).transpose().map_err(D::Error::custom)
}
