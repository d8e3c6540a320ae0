//! What the command itself must get right for a person to get what they saw.

use countersign_testing::invoice::Invoice;

use crate::command::{GERMAN_POLICY, Office, json_lines};

#[test]
fn a_command_that_only_reads_takes_up_no_policy_and_makes_no_books() {
    let office = Office::with_policy(GERMAN_POLICY);
    let reading: [&[&str]; 7] = [
        &["status"],
        &["replay", "--candidate", "policy.toml"],
        &["review", "list"],
        &["export", "--format", "csv", "--out", "all.csv"],
        &["reviewer", "list"],
        &["token", "list"],
        &["history"],
    ];
    reading.iter().for_each(|command| drop(office.run(command)));
    assert!(office.refused(&["verify"]).contains("no books") && !office.path(".countersign").exists());
    assert!(Office::empty().refused(&["status"]).contains("there are no books"));

    office.ingest("invoice.xml", Invoice::new("1", "100.00").xml());
    office.write("policy.toml", GERMAN_POLICY.replace("200.00", "50.00"));
    reading.iter().for_each(|command| drop(office.run(command)));
    assert_eq!(office.json(&["replay", "--candidate", "policy.toml"])["changed"], 1);
    assert_eq!(json_lines(&office.run(&["history", "--json"])).len(), 1);

    office.run(&["--policy", "policy.toml", "status"]);
    assert!(office.run(&["history"]).contains("limits.default: 200.00 → 50.00"));
}

#[test]
fn an_empty_value_empties_a_field_and_undo_brings_it_back() {
    let office = Office::with_policy(GERMAN_POLICY);
    let booked = office.ingest("invoice.xml", Invoice::new("R-1", "100.00").xml());
    let id = booked["id"].as_str().unwrap();
    assert!(
        office.json(&["amend", id, "--number", "", "--reason", "it has none", "--by", "clerk"])["number"].is_null()
    );
    assert!(office.run(&["review", "show", id]).contains("Number: R-1 → none"));
    assert_eq!(office.json(&["undo", id, "--by", "clerk"])["number"], "R-1");
    assert_eq!(office.json(&["verify"])["entries"], 5);
}

#[test]
fn verify_fails_on_an_altered_original() {
    let office = Office::with_policy(GERMAN_POLICY);
    let booked = office.ingest("invoice.xml", Invoice::new("R-1", "100.00").xml());
    office.write(&format!(".countersign/originals/default/{}", booked["id"].as_str().unwrap()), "something else");
    assert!(office.refused(&["verify"]).contains("1 fault"));
    office.refused(&["export", "--format", "csv", "--out", "all.csv", "--originals", "originals"]);
}

#[test]
fn a_misspelt_category_is_refused_in_a_policy_and_init_gives_some_to_choose() {
    let with_vendor = |category: &str| format!("{GERMAN_POLICY}travel = 50\n[vendors]\n\"Rail Co\" = \"{category}\"\n");
    let refused = Office::with_policy(&with_vendor("travle")).refused(&["--policy", "policy.toml", "status"]);
    assert!(refused.contains("misspelling of \"travel\""), "{refused}");
    for sound in ["Travel", "trains"] {
        Office::with_policy(&with_vendor(sound)).run(&["--policy", "policy.toml", "status"]);
    }

    let office = Office::empty();
    office.run(&["init", "--country", "DE"]);
    let booked = office.ingest("invoice.xml", Invoice::new("R-1", "100.00").xml());
    office.run(&[
        "amend",
        booked["id"].as_str().unwrap(),
        "--category",
        "Office",
        "--reason",
        "paper",
        "--by",
        "clerk",
    ]);
}
