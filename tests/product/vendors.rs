//! What reviews teach about vendors, and how people edit that.

use countersign_testing::invoice::Invoice;
use serde_json::{Value, json};

use crate::command::{GERMAN_POLICY, Office, codes, json_lines};

fn office() -> Office {
    Office::with_policy(&format!("{GERMAN_POLICY}office = 2000\n"))
}

fn send(office: &Office, vendor: &str, number: &str, iban: Option<&str>) -> Value {
    let invoice = Invoice {
        vendor: vendor.to_owned(),
        iban: iban.map(str::to_owned),
        ..Invoice::new(number, &format!("{number}.00"))
    };
    office.ingest("invoice.xml", invoice.xml())
}

#[test]
fn an_approval_with_no_change_makes_a_vendor_that_can_be_edited_and_forgotten() {
    let office = office();
    let task = send(&office, "Lindqvist Papier GmbH", "900", None);
    assert_eq!(office.run(&["vendor", "list", "--json"]), "");
    office.run(&["review", "resolve", task["id"].as_str().unwrap(), "--option", "approve", "--by", "clerk"]);
    assert_eq!(office.json(&["vendor", "list"])["name"], "Lindqvist Papier GmbH");

    assert!(office.refused(&["vendor", "set", "lindqvist papier", "--category", "ofice"]).contains("no category"));
    office.run(&["vendor", "set", "lindqvist papier", "--category", "Office", "--country", "de"]);
    let later = send(&office, "LINDQVIST PAPIER", "901", None);
    assert_eq!(
        [&later["outcome"], &later["vendor"], &later["category"]],
        ["booked", "Lindqvist Papier GmbH", "office"]
    );
    assert!(office.json(&["vendor", "set", "Lindqvist Papier", "--country", ""])["country"].is_null());

    office.run(&["vendor", "forget", "Lindqvist Papier"]);
    assert!(office.refused(&["vendor", "show", "Lindqvist Papier"]).contains("no vendor"));
    assert_eq!(codes(&send(&office, "Lindqvist Papier GmbH", "902", None)), ["over_limit"]);
    assert_eq!(office.json(&["replay"])["changed"], 0);
}

#[test]
fn merged_vendors_share_a_name_and_their_accounts_and_can_be_merged_back() {
    let (office, known, other) = (office(), Some("DE89370400440532013000"), Some("DE02120300000000202051"));
    send(&office, "Schreibwelt", "1", known);
    office.run(&["vendor", "set", "Schreibwelt", "--category", "office"]);
    office.run(&["vendor", "merge", "Schreibwelt", "Lindqvist Papier GmbH"]);
    office.run(&["vendor", "set", "Lindqvist Papier", "--name", "LP Büro"]);
    let shown = office.json(&["vendor", "show", "schreibwelt"]);
    assert_eq!([&shown["name"], &shown["category"]], ["LP Büro", "office"]);
    assert_eq!(shown["aliases"], json!(["lindqvistpapier", "schreibwelt"]));

    assert_eq!(codes(&send(&office, "Lindqvist Papier GmbH", "2", other)), ["changed_account"]);
    let later = send(&office, "Schreibwelt", "3", known);
    assert_eq!([&later["outcome"], &later["vendor"]], ["booked", "LP Büro"]);

    office.run(&["vendor", "merge", "LP Büro", "Schreibwelt"]);
    assert_eq!(json_lines(&office.run(&["vendor", "list", "--json"])).len(), 1);
    assert_eq!(send(&office, "Lindqvist Papier GmbH", "4", known)["vendor"], "Schreibwelt");
}
