//! A tool's schema and its parser come from one Rust type, so they cannot drift apart.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

#[derive(Clone)]
pub struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Value,
    /// A valid call ends the conversation.
    pub is_final: bool,
}

impl Tool {
    pub fn ending<T: JsonSchema>(name: &'static str, description: &'static str) -> Self {
        Self { name, description, schema: schema::<T>(), is_final: true }
    }

    pub fn look_up<T: JsonSchema>(name: &'static str, description: &'static str) -> Self {
        Self { is_final: false, ..Self::ending::<T>(name, description) }
    }
}

#[derive(Clone)]
pub struct Call {
    pub id: String,
    pub name: String,
    pub arguments: Value,
}

impl Call {
    /// The error names the field, so that the model can mend it.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, String> {
        serde_path_to_error::deserialize(&self.arguments).map_err(|error| error.to_string())
    }

    pub fn unknown(&self) -> String {
        format!("there is no tool named {:?}", self.name)
    }
}

/// Without references, null types or annotations, each of which some provider refuses.
fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let mut schema = settings.with_transform(RecursiveTransform(simplify)).into_generator().into_root_schema_for::<T>();
    schema.remove("description");
    schema.to_value()
}

fn simplify(schema: &mut Schema) {
    for annotation in ["title", "default", "format"] {
        schema.remove(annotation);
    }
    if let Some(Value::Array(choices)) = schema.get_mut("enum") {
        choices.retain(|choice| !choice.is_null());
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = types.as_slice()
        && null == "null"
    {
        schema.insert("type".to_owned(), only.clone());
    }
}
