//! The TOML files that users edit: the policy and contracts.

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}, in `{text}`")]
pub struct TomlError {
    pub line: usize,
    pub text: String,
    pub message: String,
}

/// Keys are matched in lower case. Decimals and dates arrive as the strings that were typed, with
/// or without quotes, so no amount passes through a float.
pub fn parse<T: DeserializeOwned>(source: &str) -> Result<T, TomlError> {
    let error_at = |offset: usize, message: &str| {
        let line = source.get(..offset).unwrap_or_default().matches('\n').count();
        let text = source.lines().nth(line).unwrap_or_default().trim().to_owned();
        TomlError { line: line + 1, text, message: message.to_owned() }
    };
    let locate = |error: toml::de::Error| error_at(error.span().map_or(0, |span| span.start), error.message());
    let mut table = DeTable::parse(source).map_err(locate)?;
    normalise_table(table.get_mut()).map_err(|offset| error_at(offset, "this key is given twice"))?;
    T::deserialize(Deserializer::from(table)).map_err(locate)
}

/// Fails with the offset of a key that differs from another only in case.
fn normalise_table(table: &mut DeTable<'_>) -> Result<(), usize> {
    for (key, mut value) in std::mem::take(table) {
        normalise(value.get_mut())?;
        let lower = Spanned::new(key.span(), key.get_ref().to_lowercase().into());
        if table.insert(lower, value).is_some() {
            return Err(key.span().start);
        }
    }
    Ok(())
}

fn normalise(value: &mut DeValue<'_>) -> Result<(), usize> {
    match value {
        DeValue::Float(float) => *value = DeValue::String(float.as_str().to_owned().into()),
        DeValue::Datetime(date) => *value = DeValue::String(date.to_string().into()),
        DeValue::Table(table) => normalise_table(table)?,
        DeValue::Array(array) => array.iter_mut().try_for_each(|member| normalise(member.get_mut()))?,
        _ => {}
    }
    Ok(())
}
