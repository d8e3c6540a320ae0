//! What the functions tell CloudWatch: ids and counts, and nothing that a document says.

use countersign_store::StoreError;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::EngineError;

/// Our own lines and the request's id, and only the warnings of libraries.
pub const LOG_FILTER: &str = "warn,countersign=info,lambda_runtime=info";

/// One log line in CloudWatch's embedded metric format. The alarms of `template.yaml` use these names.
pub fn metrics(stack: &str, at: Timestamp, counts: &[(&str, u64)]) -> Value {
    let names: Vec<Value> = counts.iter().map(|(name, _)| json!({"Name": name, "Unit": "Count"})).collect();
    let directive = json!({"Namespace": "Countersign", "Dimensions": [["Stack"]], "Metrics": names});
    let mut line =
        json!({"_aws": {"Timestamp": at.as_millisecond(), "CloudWatchMetrics": [directive]}, "Stack": stack});
    for (name, count) in counts {
        line[name] = json!(count);
    }
    line
}

impl EngineError {
    /// The message, without the parts that may quote a document.
    pub fn for_log(&self) -> String {
        match self {
            Self::Store(StoreError::Damaged { what, .. }) => {
                format!("a stored {} is damaged", what.split(' ').next().unwrap_or_default())
            }
            Self::NotBookable(_) | Self::Refused(_) => "the books refused the change".to_owned(),
            other => other.to_string(),
        }
    }
}
