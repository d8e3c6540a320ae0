//! Submissions, repairs and quotes.

use countersign_core::document::Document;
use countersign_core::proposal::{Origin, Printed};
use countersign_model::{ModelName, Quoted, Trace};
use jiff::civil::date;

use crate::server::{INPUT_TOKENS, OUTPUT_TOKENS};
use crate::*;

#[tokio::test]
async fn a_clean_receipt_takes_one_call_and_arrives_as_printed() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [submit()]);
        let read = read(&model).await;
        let proposal = proposal(&read);
        assert_eq!(proposal.origin, Origin::Model);
        assert_eq!(proposal.total, Some(Printed::new("12.50")));
        assert_eq!(proposal.date, Some(Printed::new("03/14/2026")));
        assert!(proposal.lines_complete);
        assert_eq!(server.requests().len(), 1);
        assert_eq!(read.trace.model, model.name().to_string());
        assert_eq!((read.trace.input_tokens, read.trace.output_tokens), (INPUT_TOKENS, OUTPUT_TOKENS));
        assert_eq!(read.trace.steps[0].calls[0].tool, "submit");
    }
}

#[tokio::test]
async fn null_blank_and_absent_all_mean_not_printed() {
    let mut padded = receipt();
    let blanks =
        json!({"tip": null, "number": " ", "buyer": null, "payments": null, "taxes": [{}], "doubts": [""], "bill": {}});
    padded.as_object_mut().unwrap().extend(blanks.as_object().unwrap().clone());
    let (model, _server) = scripted(Provider::OpenAi, [submit(), Act::call("submit", padded)]);
    assert_eq!(read(&model).await.reading, read(&model).await.reading);
}

#[tokio::test]
async fn only_a_category_of_the_policy_is_kept() {
    for (given, kept) in [("Meals", Some("meals")), ("unlimited", None)] {
        let (model, _server) =
            scripted(Provider::OpenAi, [Act::call("submit", receipt_with("category", json!(given)))]);
        assert_eq!(proposal(&read(&model).await).category.as_deref(), kept);
    }
}

#[tokio::test]
async fn no_figure_comes_from_a_model_as_a_number_or_past_the_witness() {
    let faults = [
        ("total", json!(12.5), "total: invalid type"),
        ("total", json!({"text": "99.00", "canonical": true}), "total: invalid type"),
        ("lines", json!([{"amount": 3}]), "lines[0].amount: invalid type"),
        ("origin", json!("e_invoice"), "unknown field `origin`"),
        ("home_total", json!("10.00"), "unknown field `home_total`"),
        ("quote_ids", json!(["q7"]), "no look-up gave the quote"),
    ];
    for provider in PROVIDERS {
        for (field, value, complaint) in faults.clone() {
            let (model, server) = scripted(provider, [Act::call("submit", receipt_with(field, value)), submit()]);
            let read = read(&model).await;
            assert_eq!(proposal(&read).total, Some(Printed::new("12.50")));
            let repair = server.requests()[1].last_message();
            assert!(repair.contains(complaint), "{provider:?}: {repair}");
            assert!(read.trace.steps[0].calls[0].problem.as_ref().unwrap().contains(complaint));
        }
    }
}

#[tokio::test]
async fn an_abstention_keeps_its_reason_as_one_plain_line() {
    for provider in PROVIDERS {
        let (model, _server) = scripted(provider, [Act::call("abstain", json!({"reason": "Too\n\u{1b}blurred."}))]);
        assert_eq!(read(&model).await.reading, Reading::Abstained("Too blurred.".to_owned()));
    }
}

#[tokio::test]
async fn neither_of_two_answers_at_once_counts() {
    for provider in PROVIDERS {
        let both = Act::Calls(vec![("submit", receipt()), ("submit", receipt_with("total", json!("9.00")))]);
        let (model, _server) = scripted(provider, [both]);
        assert!(failure(&read(&model).await).contains("several answers"));
    }
}

fn used_for(trace: &Trace, day: Date, country: &str, currency: &str) -> Vec<bool> {
    let document = Document {
        date: Some(day),
        country: country.parse().ok(),
        currency: currency.parse().ok(),
        ..Document::default()
    };
    let mut trace = trace.clone();
    trace.mark_used_quotes(&document);
    trace.quotes.iter().map(|quote| quote.used).collect()
}

#[tokio::test]
async fn no_figure_comes_from_a_model_through_a_quote_for_another_day_country_or_currency() {
    for provider in PROVIDERS {
        let (model, server) = scripted(
            provider,
            [
                Act::call("look_up_tax_rate", json!({"country": "de", "date": "2026-03-14"})),
                look_up_dollar("2026-03-14"),
                look_up_dollar("2026-03-14"),
                Act::call("submit", receipt_with("quote_ids", json!(["q1", "q2"]))),
                submit(),
            ],
        );
        let cited = read(&model).await;
        assert!(server.requests()[1].last_message().contains("q1"));
        assert!(matches!(&cited.trace.quotes[0].quoted, Quoted::Tax { percents, .. } if percents.contains(&dec!(19))));
        assert_eq!(used_for(&cited.trace, date(2026, 3, 14), "DE", "USD"), [true, true, false]);
        assert_eq!(used_for(&cited.trace, date(2026, 3, 13), "DE", "USD"), [false, false, false]);
        assert_eq!(used_for(&cited.trace, date(2026, 3, 14), "FR", "USD"), [false, true, false]);
        assert_eq!(used_for(&cited.trace, date(2026, 3, 14), "DE", "CAD"), [true, false, false]);
        assert_eq!(cited.reading, read(&model).await.reading, "a citation changes nothing in the proposal");
        assert_eq!(serde_json::from_value::<Trace>(json!(cited.trace)).unwrap(), cited.trace);
    }
}

#[tokio::test]
async fn a_quote_cannot_be_cited_before_it_was_given() {
    let look_up = ("look_up_exchange_rate", json!({"currency": "USD", "date": "2026-03-14"}));
    let guess = Act::Calls(vec![look_up, ("submit", receipt_with("quote_ids", json!(["q1"])))]);
    let (model, server) = scripted(Provider::OpenAi, [guess, submit()]);
    assert!(!read(&model).await.trace.quotes[0].cited);
    assert!(server.requests()[1].last_message().contains("no look-up gave"));
}

#[tokio::test]
async fn a_look_up_with_bad_arguments_or_no_rate_records_no_quote() {
    let queries = [
        (json!({"currency": "dollars", "date": "2026-03-14"}), "no currency code"),
        (json!({"currency": "USD", "date": "2026-02-30"}), "Error: date"),
        (json!({"currency": "USD", "date": "2026-03-14", "amount": "5"}), "unknown field `amount`"),
        (json!({"currency": "CHF", "date": "2026-03-14"}), "No rate is known"),
    ];
    for (query, answer) in queries {
        let (model, server) = scripted(Provider::OpenAi, [Act::call("look_up_exchange_rate", query), submit()]);
        assert_eq!(read(&model).await.trace.quotes, []);
        assert!(server.requests()[1].last_message().contains(answer), "{answer}");
    }
}

#[test]
fn a_model_name_keeps_its_own_colons() {
    let name: ModelName = " Bedrock:eu.amazon.nova-pro-v1:0".parse().unwrap();
    assert_eq!(name.to_string(), "bedrock:eu.amazon.nova-pro-v1:0");
    for wrong in ["gpt", "openai:", "other:model", ""] {
        assert!(wrong.parse::<ModelName>().unwrap_err().to_string().contains("openai:MODEL"));
    }
}
