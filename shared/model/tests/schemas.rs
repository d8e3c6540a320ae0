//! Walks the tool schemas as a server receives them.

use countersign_core::page::{self, Page, Row, TextSource, Witness, Word};
use countersign_core::reason::Code;
use countersign_reader::Reader;
use countersign_rules::examine::examine;
use sha2::{Digest, Sha256};

use crate::server::Seen;
use crate::*;

/// The strings of a submission that are not `Printed`, and so are not looked for on the page. None is parsed as money.
const UNWITNESSED: [&str; 4] = ["/adjustments/0/label", "/doubts/0", "/lines/0/adjustments/0/label", "/quote_ids/0"];

async fn first_request() -> Seen {
    let (model, server) = scripted(Provider::OpenAi, [submit()]);
    read(&model).await;
    server.requests().remove(0)
}

/// A value with every field of the schema. Each free string holds its own path, and is added to `strings`.
fn fill(schema: &Value, path: &str, strings: &mut Vec<String>) -> Value {
    match schema["type"].as_str() {
        Some("object") => {
            assert_eq!(schema["additionalProperties"], false, "{path} takes unknown fields");
            let properties = schema["properties"].as_object().unwrap().iter();
            properties.map(|(name, schema)| (name.clone(), fill(schema, &format!("{path}/{name}"), strings))).collect()
        }
        Some("array") => json!([fill(&schema["items"], &format!("{path}/0"), strings)]),
        Some("boolean") => json!(true),
        Some("string") if schema["enum"].is_array() => schema["enum"][0].clone(),
        Some("string") => {
            strings.push(path.to_owned());
            json!(path)
        }
        _ => panic!("{path} is neither a string nor a flag: {schema}"),
    }
}

#[tokio::test]
async fn no_figure_comes_from_a_model_through_a_tool_other_than_submit() {
    let mut arguments = Vec::new();
    for (name, schema) in first_request().await.tools().into_iter().filter(|tool| tool.0 != "submit") {
        fill(schema, name, &mut arguments);
    }
    let harmless = [
        "abstain/reason",
        "look_up_tax_rate/country",
        "look_up_tax_rate/date",
        "look_up_exchange_rate/currency",
        "look_up_exchange_rate/date",
    ];
    assert_eq!(arguments, harmless);
}

#[tokio::test]
async fn no_figure_comes_from_a_model_without_being_handed_to_the_witness() {
    let mut strings = Vec::new();
    let mut everything = fill(first_request().await.tools()[0].1, "", &mut strings);
    everything["quote_ids"] = json!([]);
    let (model, _server) = scripted(Provider::OpenAi, [Act::call("submit", everything)]);
    let proposal = json!(proposal(&read(&model).await));
    // Text alone: under its own name, with no region and not canonical.
    strings.retain(|path| proposal.pointer(path) != Some(&json!({"text": path})));
    assert_eq!(strings, UNWITNESSED);
}

/// Fields that hold no money, so that no amount is booked from them.
const NO_MONEY: [&str; 7] =
    ["/buyer/address", "/currency", "/date", "/due_date", "/lines/0/description", "/seller/address", "/time"];

fn page_of(rows: &[[&str; 2]]) -> Witness {
    let word = |text: &str, left, top| Word {
        text: text.to_owned(),
        region: page::Region { page: 0, left, top, right: left + 50, bottom: top + 10 },
        confidence: 100,
        ..Word::default()
    };
    let rows = rows.iter().zip((0..).step_by(15));
    let rows = rows.map(|([label, value], top)| Row { words: vec![word(label, 0, top), word(value, 150, top)] });
    let page = Page {
        width: 200,
        height: 200,
        quarter_turns: 0,
        source: TextSource::Embedded,
        rows: rows.collect(),
        artwork: None,
        codes: Vec::new(),
    };
    Witness { pages: vec![page] }
}

/// A phone bill's own fields are checked by the audit, whose tests cover them.
#[tokio::test]
async fn the_page_is_the_witness_of_every_money_argument() {
    let (printed, invented) = ("2.00", "77.77");
    let witness = page_of(&[["INVOICE", "A1"], ["Soup", printed], ["TOTAL", printed]]);
    let mut strings = Vec::new();
    let mut everything = fill(first_request().await.tools()[0].1, "", &mut strings);
    strings.iter().for_each(|path| *everything.pointer_mut(path).unwrap() = json!(printed));
    everything["quote_ids"] = json!([]);
    strings.retain(|path| !UNWITNESSED.contains(&path.as_str()) && !path.starts_with("/bill/"));

    let reader = Reader::builtin();
    let survey = reader.survey(&witness);
    let mut unchecked = Vec::new();
    for path in strings {
        let mut submission = everything.clone();
        *submission.pointer_mut(&path).unwrap() = json!(invented);
        let (model, _server) = scripted(Provider::OpenAi, [Act::call("submit", submission)]);
        let extraction = reader.extract(&survey, &[read(&model).await.reading]);
        let reasons = examine(&extraction, &Default::default(), &Default::default()).reasons;
        if !reasons.iter().any(|reason| reason.code() == Code::Unwitnessed && reason.to_string().contains(invented)) {
            unchecked.push(path);
        }
    }
    assert_eq!(unchecked, NO_MONEY);
}

#[tokio::test]
async fn the_prompt_version_changes_with_the_prompt_and_the_tools() {
    let (model, server) = scripted(Provider::OpenAi, [submit()]);
    let version = read(&model).await.trace.prompt_version;
    let body = &server.requests()[0].body;
    let digest = Sha256::digest(format!("{}{}", body["messages"][0], body["tools"]));
    assert_eq!((version.as_str(), &digest[..4]), ("read-2", &[69, 198, 225, 148][..]));
}
