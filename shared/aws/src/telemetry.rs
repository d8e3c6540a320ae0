//! What the functions tell CloudWatch: ids and counts, and nothing that a document says.

use jiff::Timestamp;
use serde_json::{Value, json};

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
