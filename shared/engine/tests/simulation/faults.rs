//! What can go wrong with one request.

use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::ConnectorError;
use fastrand::Rng;
use serde_json::{Value, json};

use super::wire::{Answer, Held};

/// In percent. Writes are where it matters, and reads are many.
const FAULTY_WRITES: u8 = 30;
const FAULTY_READS: u8 = 3;

pub enum Fault {
    /// The worker stands still until its lease has run out.
    Slow,
    Crash {
        after_write: bool,
    },
    AnswerLost,
    /// The table does nothing, and answers with this error.
    Refusal(Value),
}

impl Fault {
    pub fn draw(held: &Held, random: &mut Rng) -> Option<Self> {
        let operation = held.operation();
        let share = if matches!(operation, "GetItem" | "Query") { FAULTY_READS } else { FAULTY_WRITES };
        if random.u8(..100) >= share {
            return None;
        }
        let error = |name: &str| json!({"__type": format!("com.amazonaws.dynamodb.v20120810#{name}"), "message": name});
        Some(match (random.u8(..7), operation) {
            (0 | 1, _) => Self::Slow,
            (2, _) => Self::Crash { after_write: random.bool() },
            (3, _) => Self::AnswerLost,
            (4 | 5, "TransactWriteItems") => {
                let mut reasons = vec![json!({"Code": "None"}); held.body()["TransactItems"].as_array().unwrap().len()];
                let action = random.usize(..reasons.len());
                reasons[action] =
                    json!({"Code": if random.bool() { "TransactionConflict" } else { "ThrottlingError" }});
                let mut cancelled = error("TransactionCanceledException");
                cancelled["CancellationReasons"] = reasons.into();
                Self::Refusal(cancelled)
            }
            (4, "UpdateItem") => Self::Refusal(error("TransactionConflictException")),
            _ => Self::Refusal(error("ProvisionedThroughputExceededException")),
        })
    }
}

pub fn refusal(error: &Value) -> Answer {
    Ok(HttpResponse::new(400.try_into().unwrap(), error.to_string().into()))
}

pub fn broken_connection() -> Answer {
    Err(ConnectorError::io("the connection broke".into()))
}
