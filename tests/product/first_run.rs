//! What a new user meets: the samples, `init`, bad input and mistakes.

use std::process::Stdio;

use crate::command::{GERMAN_POLICY, Office, TODAY, codes, json_lines, sample, succeeded};
use countersign_testing::invoice::Invoice;

#[test]
fn the_sample_inbox_shows_a_booking_a_duplicate_a_wrong_sum_and_a_limit_without_models() {
    let office = Office::empty();
    let args = ["--policy", &sample("policy.toml"), "ingest", "--today", "2027-01-01", &sample("inbox")];
    let first = office.command(&args).arg("--json").env("COUNTERSIGN_MODELS", "absent").output().unwrap();
    let documents = json_lines(&succeeded(&first));
    let reasons: Vec<_> = documents.iter().map(codes).collect();
    assert_eq!(reasons, [vec![], vec!["duplicate"], vec!["arithmetic"], vec!["over_limit"], vec![]]);
    assert_eq!(documents[1]["reasons"][0]["related"], documents[0]["id"]);

    let table = office.run(&args);
    assert!(table.contains("booked (seen before)") && table.contains("5 files: 2 booked, 3 in review."), "{table}");
    assert_eq!(office.json(&["replay"]), serde_json::json!({"replayed": 5, "changed": 0, "documents": []}));
}

#[test]
fn the_sample_photos_are_booked_through_ocr() {
    let (policy, photos) = (sample("policy.toml"), sample("photos"));
    let documents =
        json_lines(&Office::empty().run(&["--policy", &policy, "ingest", "--json", "--today", "2027-01-01", &photos]));
    assert!(documents.len() >= 2);
    assert!(documents.iter().all(|document| document["outcome"] == "booked"), "{documents:#?}");
}

#[test]
fn without_the_ocr_models_images_stay_undecided_and_the_rest_is_decided() {
    let office = Office::empty();
    let args = ["--policy", &sample("policy.toml"), "ingest", "--json", &sample("photos"), &sample("inbox")];
    let output = office.command(&args).env("COUNTERSIGN_MODELS", "absent").output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success());
    assert_eq!(message.lines().filter(|line| line.contains("COUNTERSIGN_MODELS")).count(), 1, "{message}");
    assert_eq!(json_lines(&String::from_utf8_lossy(&output.stdout)).len(), 5);
}

#[test]
fn init_writes_a_policy_that_works_and_never_overwrites_one() {
    let office = Office::empty();
    assert!(office.refused(&["status"]).contains("countersign init"));
    office.run(&["init", "--country", "de"]);
    assert_eq!(office.ingest("a.xml", Invoice::new("1", "100.00").xml())["home_total"], "119.00");
    assert!(office.refused(&["init", "--country", "US"]).contains("policy.toml"));
    assert_eq!(office.json(&["status"])["currency"], "EUR");
}

#[test]
fn init_takes_the_company_s_name_so_that_its_own_invoices_are_not_booked() {
    let office = Office::empty();
    office.run(&["init", "--country", "de", "--company", r#"Werk "Nord" GmbH"#]);
    let own = Invoice { vendor: "Werk Nord GmbH".to_owned(), ..Invoice::new("1", "100.00") };
    assert_eq!(office.ingest("a.xml", own.xml())["reasons"][0]["code"], "wrong_party");
}

#[test]
fn nothing_is_lost_a_bad_file_is_kept_and_does_not_stop_its_folder() {
    let office = Office::with_policy(GERMAN_POLICY);
    let invoice = Invoice::new("1", "100.00").xml();
    let files: [(&str, &[u8]); 4] =
        [("in/a.jpg", b""), ("in/b.png", b"plain text"), ("in/c.xml", &invoice[..400]), ("in/deeper/d.xml", &invoice)];
    files.iter().for_each(|(name, content)| office.write(name, content));
    office.write("in/.DS_Store", "litter");

    let documents = json_lines(&office.run(&["ingest", "--json", "--today", TODAY, "in"]));
    let reasons: Vec<_> = documents.iter().map(codes).collect();
    assert_eq!(reasons, [vec!["unreadable_file"], vec!["unreadable_file"], vec!["unreadable_file"], vec![]]);
    for (document, (_, content)) in documents.iter().zip(files) {
        let kept = office.path(".countersign/originals/default").join(document["id"].as_str().unwrap());
        assert_eq!(std::fs::read(kept).unwrap(), content);
    }
}

#[test]
fn a_bad_policy_names_the_key_and_the_line_and_changes_nothing() {
    let office = Office::with_policy(GERMAN_POLICY);
    office.run(&["recheck"]);
    office.write("policy.toml", GERMAN_POLICY.replace("max_age_days", "max_age").replace("200.00", "1"));
    let message = office.refused(&["status"]);
    assert!(message.contains("line 3") && message.contains("`max_age`"), "{message}");

    std::fs::remove_file(office.path("policy.toml")).unwrap();
    assert_eq!(office.ingest("a.xml", Invoice::new("1", "100.00").xml())["outcome"], "booked");
}

#[test]
fn the_first_entry_fixes_the_currency() {
    let office = Office::with_policy(GERMAN_POLICY);
    office.ingest("a.xml", Invoice::new("1", "100.00").xml());
    office.write("policy.toml", GERMAN_POLICY.replace("EUR", "CHF"));
    assert!(office.refused(&["recheck"]).contains("kept in EUR"));
}

#[test]
fn a_missing_path_is_refused_before_anything_is_decided() {
    let office = Office::with_policy(GERMAN_POLICY);
    office.write("a.xml", Invoice::new("1", "100.00").xml());
    assert!(office.refused(&["ingest", "a.xml", "absent.pdf"]).contains("absent.pdf"));
    assert_eq!(office.json(&["status"])["booked"], 0);
}

#[test]
fn a_document_cannot_write_to_the_terminal() {
    let office = Office::with_policy(GERMAN_POLICY);
    office
        .write("\u{1b}[2Ja.xml", Invoice { vendor: "Evil\u{9b}2J GmbH".to_owned(), ..Invoice::new("1", "1.00") }.xml());
    let table = office.run(&["ingest", "--today", TODAY, "\u{1b}[2Ja.xml"]);
    assert!(table.contains("Evil") && !table.contains(['\u{1b}', '\u{9b}']), "{table:?}");
}

#[test]
fn two_processes_share_a_new_data_folder_and_book_each_invoice_once() {
    let office = Office::with_policy(GERMAN_POLICY);
    for number in 0..12 {
        let invoice = Invoice::new(&format!("R-{number}"), "100.00");
        office.write(&format!("both/{number}.xml"), invoice.xml());
        office.write(&format!("second/{number}.xml"), invoice.resent(1));
    }
    office.write("second/z.xml", std::fs::read(office.path("both/0.xml")).unwrap());
    let start = |first: &str, second: &str| {
        let mut command = office.command(&["ingest", "--json", "--today", TODAY, first, second]);
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    for process in [start("both", "second"), start("second", "both")] {
        assert_eq!(json_lines(&succeeded(&process.wait_with_output().unwrap())).len(), 25);
    }
    let status = office.json(&["status"]);
    assert_eq!(
        (&status["booked"], &status["review"], &status["home_total"]),
        (&12.into(), &12.into(), &"1428.00".into())
    );
}
