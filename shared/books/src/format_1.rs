//! Gives the JSON of format 1 today's form, where a default cannot.

use serde_json::{Value, json};

pub(crate) fn document(record: &mut Value) {
    if let Some(audit) = decision(record) {
        record["audit"] = audit;
    }
}

pub(crate) fn audit_record(record: &mut Value) {
    let Some(decided) = record.get_mut("decided").filter(|decided| decided.is_object()) else { return };
    let (audit, contract) = (decision(decided), take(decided.get_mut("facts"), "contract"));
    if let Some(facts) = contract {
        let (evidence, document) = (&decided["evidence"], &decided["decision"]["document"]);
        record["audited"] = json!({"evidence": evidence, "document": document, "facts": facts, "audit": audit});
    }
}

/// It had one account, and held the telecom audit, which this returns.
fn decision(holder: &mut Value) -> Option<Value> {
    let decision = holder.get_mut("decision")?;
    if let Some(iban) = take(decision.get_mut("document"), "iban") {
        decision["document"]["ibans"] = json!([iban]);
    }
    take(Some(decision), "audit")
}

fn take(object: Option<&mut Value>, key: &str) -> Option<Value> {
    object?.as_object_mut()?.remove(key).filter(|value| !value.is_null())
}
