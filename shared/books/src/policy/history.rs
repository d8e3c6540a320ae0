//! Each change of the policy, with who made it and when. Closing and reopening days are among them.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use countersign_rules::ledger::Signature;
use countersign_rules::policy::Policy;
use countersign_store::{FileHash, Keys, Record, StoreError, Transaction};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::books::Books;

const CLOSED_THROUGH: &str = "closed_through";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicyEvent {
    pub at: Timestamp,
    pub event: Kind,
    #[serde(flatten)]
    pub signature: Signature,
    pub changes: Vec<Setting>,
}

impl Record for PolicyEvent {
    const KIND: &'static str = "policy-event";
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    PolicySet,
    PolicyChanged,
    Closed,
    Reopened,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    /// As in `limits.meals`.
    pub key: String,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// Oldest first.
pub async fn history(books: &Books) -> Result<Vec<PolicyEvent>, StoreError> {
    books.records().all(Keys::all()).await
}

pub(super) fn record(
    transaction: &mut Transaction,
    old: Option<&Policy>,
    new: &Policy,
    signature: Signature,
) -> Result<(), StoreError> {
    let (before, after) = (settings("", &json!(old)), settings("", &json!(new)));
    let keys: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let setting =
        |key: &String| Setting { key: key.clone(), before: before.get(key).cloned(), after: after.get(key).cloned() };
    let changes: Vec<Setting> = keys.into_iter().map(setting).filter(|one| one.before != one.after).collect();
    let event = match old {
        None => Kind::PolicySet,
        Some(_) if changes.iter().any(|one| one.key != CLOSED_THROUGH) => Kind::PolicyChanged,
        Some(old) if old.closed_through > new.closed_through => Kind::Reopened,
        Some(_) => Kind::Closed,
    };
    let event = PolicyEvent { at: transaction.records().store().now(), event, signature, changes };
    let key = format!("{:020}#{:.16}", event.at.as_microsecond(), FileHash::of(json!(event).to_string().as_bytes()));
    transaction.put(&key, &event)
}

fn settings(key: &str, value: &Value) -> BTreeMap<String, String> {
    match value {
        Value::Null => BTreeMap::new(),
        Value::Array(list) if list.is_empty() => BTreeMap::new(),
        Value::Object(table) => {
            let path = |name: &String| if key.is_empty() { name.clone() } else { format!("{key}.{name}") };
            table.iter().flat_map(|(name, value)| settings(&path(name), value)).collect()
        }
        Value::String(text) => [(key.to_owned(), text.clone())].into(),
        other => [(key.to_owned(), other.to_string())].into(),
    }
}

impl fmt::Display for PolicyEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.event {
            Kind::PolicySet => "Policy set",
            Kind::PolicyChanged => "Policy changed",
            Kind::Closed => "Days closed",
            Kind::Reopened => "Days reopened",
        };
        write!(f, "{what} {}", self.signature)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = [&self.before, &self.after].map(|value| value.as_deref().unwrap_or("none"));
        write!(f, "{}: {before} → {after}", self.key)
    }
}
