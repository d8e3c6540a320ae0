//! `eval` on a folder whose labels are partly wrong on purpose.

use serde_json::{Value, json};

use crate::command::{Office, TODAY, succeeded};
use crate::receipt::{honest_sale, sale};
use countersign_testing::invoice::Invoice;
use countersign_testing::server::{Act, INPUT_TOKENS, Server};

fn labelled(labels: &[Value]) -> Office {
    let office = Office::empty();
    office.write("set/invoice.xml", Invoice::new("R-1", "100.00").xml());
    office.write("set/sale.pdf", countersign_testing::pdf::rows(&sale()));
    office.write("set/empty.pdf", "");
    office.write("set/labels.jsonl", labels.iter().map(|label| format!("{label}\r\n\r\n")).collect::<String>());
    office
}

#[test]
fn eval_counts_fields_bookings_and_wrong_bookings_without_touching_the_books() {
    let office = labelled(&[
        json!({"file": "invoice.xml", "vendor": "lindqvist papier", "date": "2026-03-16", "currency": "EUR", "total": "119,00"}),
        json!({"file": "invoice.xml", "date": "2026-03-16", "total": 119, "number": "R-2", "note": "waits for a rate"}),
        json!({"file": "invoice.xml", "date": "2026-03-16", "currency": "EUR", "total": "191.00"}),
        json!({"file": "invoice.xml", "never_book": true}),
        json!({"file": "empty.pdf", "date": "2026-03-16", "total": "5.00"}),
    ]);
    let summary = office.json(&["eval", "--today", TODAY, "set"]);
    assert_eq!(summary["right"]["total"], json!({"count": 2, "of": 4}));
    assert_eq!(summary["right"]["vendor"], json!({"count": 1, "of": 1}));
    assert_eq!(summary["right"]["number"], json!({"count": 0, "of": 1}));
    assert_eq!(summary["booked"], json!({"count": 3, "of": 4}));
    let wrong: Vec<_> = summary["results"].as_array().unwrap().iter().map(|result| &result["wrong"]).collect();
    assert_eq!(wrong, [false, false, true, true, false]);

    let table = office.run(&["eval", "--today", TODAY, "."]);
    assert!(table.contains("total: 119.00, labelled 191.00") && table.contains("Booked wrong    2"), "{table}");
    assert!(!office.path(".countersign").exists());
}

#[test]
fn eval_counts_a_models_tokens() {
    let office = labelled(&[json!({"file": "sale.pdf", "date": "2026-03-14", "total": "21.50"})]);
    let server = Server::start([Act::call("submit", honest_sale())]);
    let mut command = office.command(&["eval", "--json", "--today", TODAY, "--reader", "openai:m", "set"]);
    let output = command.env("OPENAI_BASE_URL", &server.url).output().unwrap();
    let summary: Value = serde_json::from_str(&succeeded(&output)).unwrap();
    assert_eq!([&summary["booked"]["count"], &summary["wrong"], &summary["input_tokens"]], [1, 0, INPUT_TOKENS]);
}

#[test]
fn eval_names_the_line_of_a_faulty_label() {
    for (label, cause) in [
        (json!({"file": "gone.pdf"}), "no file"),
        (json!({"total": "1.00"}), "names no \"file\""),
        (json!({"file": "sale.pdf", "total": "1,234"}), "thousands or decimals"),
        (json!({"file": "sale.pdf", "date": "02/03/2026"}), "YYYY-MM-DD"),
    ] {
        let message = labelled(&[json!({"file": "sale.pdf"}), label]).refused(&["eval", "set"]);
        assert!(message.contains("line 3") && message.contains(cause), "{message}");
    }
    assert!(Office::empty().refused(&["eval", "."]).contains("labels.jsonl"));
}
