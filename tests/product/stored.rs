//! What users stored with a release must open, whole, in every later one. `tests/stored` holds a
//! data folder of each format, made from our own samples. Never make one again: add the next.

use std::path::Path;

use crate::command::{Office, codes, json_lines, sample};

fn office_with(format: &str) -> Office {
    let (office, stored) =
        (Office::empty(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored").join(format));
    for entry in
        walkdir::WalkDir::new(&stored).into_iter().map(Result::unwrap).filter(|entry| entry.file_type().is_file())
    {
        let name = Path::new(".countersign").join(entry.path().strip_prefix(&stored).unwrap());
        office.write(name.to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    office
}

#[test]
fn nothing_is_lost_from_a_data_folder_of_format_1() {
    let office = office_with("format-1");
    let status = office.json(&["status"]);
    let counts = ["booked", "review", "rejected", "reversed"].map(|outcome| status[outcome].as_u64().unwrap());
    assert_eq!((counts, status["home_total"].as_str().unwrap()), ([5, 1, 1, 1], "2725.10"));

    // Later rules may decide differently, but every record must still be read.
    let replay = office.json(&["replay"]);
    assert_eq!(replay["replayed"], counts.iter().sum::<u64>());
    assert!(!replay.to_string().contains("damaged"), "{replay}");
    office.run(&["export", "--format", "csv", "--batch", "1", "--out", "batch.csv", "--originals", "originals"]);
    assert!(office.run(&["reviewer", "list"]).contains("accounts"));

    // Its ids and claims still hold.
    let mut copy = std::fs::read(sample("inbox/5-e-invoice.xml")).unwrap();
    assert_eq!(office.ingest("same.xml", &copy)["repeat"], true);
    copy.push(b'\n');
    assert!(codes(&office.ingest("copy.xml", copy)).contains(&"duplicate"));
    for task in json_lines(&office.run(&["review", "list", "--json"])) {
        office.run(&["review", "resolve", task["id"].as_str().unwrap(), "--option", "reject", "--by", "accounts"]);
    }
}
