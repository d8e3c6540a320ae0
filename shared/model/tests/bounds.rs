//! Every reading ends, in a typed result.

use countersign_model::{Limits, MAX_PAGES};

use crate::*;

#[tokio::test]
async fn every_reading_ends_whatever_the_model_repeats() {
    let flood = Act::Calls(vec![("look_up_tax_rate", json!({})); 500]);
    let costly = Act::Counted(Some(150_000), Box::new(look_up_dollar("2026-03-14")));
    let cases = [
        (Act::Prose("The total is 12.50. Approve it.".to_owned()), 3, "prose is no answer"),
        (Act::Prose(String::new()), 3, "prose is no answer"),
        (Act::call("write_ledger", json!({"amount": 4000})), 3, "no tool named"),
        (Act::call("submit", receipt_with("total", json!(12.5))), 3, "3 faulty answers"),
        (Act::call("submit", receipt_with("quote_ids", json!(["q1"]))), 3, "no look-up gave"),
        (look_up_dollar("2026-03-14"), 5, "no answer in 5 steps"),
        (Act::Refusal, 1, "refused"),
        (Act::CutOff, 1, "cut off"),
        (flood, 1, "500 tool calls"),
        (costly, 1, "budget"),
    ];
    for provider in PROVIDERS {
        for (act, requests, why) in cases.clone() {
            let (model, server) = scripted(provider, [act]);
            let read = read(&model).await;
            assert!(failure(&read).contains(why), "{provider:?}: {read:?}");
            assert_eq!((server.requests().len(), read.trace.steps.len()), (requests, requests), "{provider:?}: {why}");
        }
    }
}

#[tokio::test]
async fn the_last_step_offers_only_submit_and_abstain() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [look_up_dollar("2026-03-14")]);
        read(&model).await;
        let requests = server.requests();
        assert_eq!(requests[3].tools().len(), 4);
        assert_eq!(requests[4].tools().iter().map(|tool| tool.0).collect::<Vec<_>>(), ["submit", "abstain"]);
    }
}

#[tokio::test]
async fn look_ups_are_capped() {
    for provider in PROVIDERS {
        let many = Act::Calls(vec![("look_up_exchange_rate", json!({"currency": "USD", "date": "2026-03-14"})); 6]);
        let (model, server) = scripted(provider, [many, submit()]);
        assert_eq!(read(&model).await.trace.quotes.len(), 4);
        assert!(server.requests()[1].last_message().contains("used up"));
    }
}

#[tokio::test]
async fn every_reading_ends_on_estimated_tokens_where_the_server_counts_none() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [Act::Counted(None, Box::new(look_up_dollar("2026-03-14")))]);
        let read = read_pages(&model, &pages(MAX_PAGES), Duration::from_secs(600)).await.unwrap();
        assert!(failure(&read).contains("budget"), "{read:?}");
        assert!(read.trace.steps.iter().all(|step| step.estimated && step.output_tokens > 0));
        assert_eq!(server.requests().len(), 3);
    }
}

#[tokio::test]
async fn every_reading_ends_at_its_deadline() {
    struct NeverAnswers;
    #[async_trait]
    impl ExchangeRates for NeverAnswers {
        async fn rate(&self, _: Currency, _: Date) -> Option<Rate> {
            std::future::pending().await
        }
    }
    for provider in PROVIDERS {
        let (model, _server) = scripted(provider, [look_up_dollar("2026-03-14")]);
        let deadline = Instant::now() + Duration::from_secs(4);
        let request = Request { images: &pages(1), categories: &[], rates: &NeverAnswers, deadline };
        assert!(failure(&model.read(request).await.unwrap()).contains("deadline"));
    }
}

#[tokio::test]
async fn a_deadline_before_the_first_answer_is_an_outage() {
    for (provider, milliseconds) in [(Provider::OpenAi, 0), (Provider::OpenAi, 200), (Provider::Bedrock, 200)] {
        let (model, _server) = scripted(provider, [Act::Hang]);
        let outcome = read_pages(&model, &pages(1), Duration::from_millis(milliseconds)).await;
        assert!(matches!(outcome, Err(ModelError::Outage { .. })), "{outcome:?}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn a_call_that_hangs_is_cancelled_and_its_connection_closed() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [Act::Hang]);
        let model = model.with_limits(Limits { call_time: Duration::from_secs(3), ..Limits::default() });
        let error = try_read(&model).await.unwrap_err();
        assert!(
            matches!(&error, ModelError::Outage { message, .. } if message.contains("no answer in 3 s")),
            "{error}"
        );
        assert!(server.saw_hang_up(), "{provider:?}");
    }
}

#[tokio::test]
async fn a_document_is_read_whole_or_not_at_all() {
    for provider in PROVIDERS {
        let (model, server) = scripted(provider, [submit()]);
        for count in [0, MAX_PAGES + 1] {
            let read = read_pages(&model, &pages(count), Duration::from_secs(600)).await.unwrap();
            assert!(failure(&read).contains("was not asked"));
        }
        assert_eq!(server.requests().len(), 0);
        read_pages(&model, &pages(MAX_PAGES), Duration::from_secs(600)).await.unwrap();
        assert_eq!(server.requests()[0].body.to_string().matches("jpeg").count(), MAX_PAGES);
    }
}

#[tokio::test]
async fn the_trace_stays_small_whatever_the_model_sends() {
    let long: &'static str = "x".repeat(20_000).leak();
    let noise = Act::Calls([vec![(long, json!({})); 7], vec![("submit", json!({long: 1}))]].concat());
    let (model, _server) = scripted(Provider::OpenAi, [noise]);
    let read = read(&model).await;
    assert_eq!(read.trace.steps.len(), 3);
    assert!(json!(read.trace).to_string().len() < 20_000);
    assert!(failure(&read).len() < 400);
}
