//! One binary for the crate's tests, to keep linking short.
#![cfg(test)]

mod guard;

use countersign_core::document::Document;
use countersign_telecom::letters::{Audited, File, Wording, files};
use countersign_telecom::{Audit, Bill, Charge, Contract, ContractFacts, Period, Service, Usage};
use jiff::civil::date;

const TERMS: &str = r#"
carrier = "Kestrel Mobile"
account = "4402-1187"
customer = "Alder and Finch Ltd"
currency = "USD"
starts = 2025-06-01
ends = 2027-05-31
plans = [
    { name = "Lite", fee = 20, data_gb = 2, minutes = 500, overage_per_gb = 15 },
    { name = "Work", fee = 40, data_gb = 10, minutes = 1000 },
]
"#;

/// The terms of a line, its charges in cents, and the megabytes that it uses.
type Line<'a> = (&'a str, &'a [(&'a str, i64)], u32);

const WORK: &str = "plan = \"Work\"";
const EVERY_RULE: [Line; 9] = [
    (WORK, &[("Work plan", 4313)], 6000),
    (WORK, &[("Work plan", 4000), ("Cloud storage", 1100), ("Roaming", 720)], 6000),
    ("plan = \"Work\"\ncancelled = 2026-01-31", &[("Work plan", 4000)], 0),
    (WORK, &[("Work plan", 4000), ("Work plan", 4000)], 7000),
    (WORK, &[("Work plan", 4000)], 20),
    (WORK, &[("Work plan", 4000)], 900),
    ("plan = \"Lite\"", &[("Lite plan", 2000), ("Data overage 3 GB", 5400)], 5000),
    (WORK, &[("Work plan", 4000)], 5500),
    ("", &[("Work plan", 4000)], 5500),
];

struct Case {
    contract: Contract,
    document: Document,
    audit: Audit,
}

impl Case {
    /// The third of three like months. A line without terms is not in the contract.
    fn of(lines: &[Line]) -> Self {
        let number = |at: usize| format!("303-555-{:04}", 140 + at);
        let listed = lines.iter().enumerate().filter(|(_, line)| !line.0.is_empty());
        let listed: String =
            listed.map(|(at, line)| format!("[[lines]]\nnumber = \"{}\"\n{}\n", number(at), line.0)).collect();
        let charge = |(description, cents): &(&str, i64)| Charge {
            description: (*description).to_owned(),
            amount: rust_decimal::Decimal::new(*cents, 2),
            page: 2,
            data_mb: None,
        };
        let service = |(at, (_, charges, mb)): (usize, &Line)| Service {
            number: number(at),
            charges: charges.iter().map(charge).collect(),
            usage: Usage { data_mb: Some((*mb).into()), minutes: Some((mb / 15).into()) },
        };
        let [first, second, third] = [1, 2, 3].map(|month| Bill {
            period: Period { start: date(2026, month, 1), end: date(2026, month, 1).last_of_month() },
            account_charges: Vec::new(),
            services: lines.iter().enumerate().map(service).collect(),
        });
        let contract = Contract::parse(&format!("{TERMS}{listed}")).unwrap();
        let facts = ContractFacts { contract, earlier: vec![first.cycle(), second.cycle()] };
        let document =
            Document { number: Some("K-2603".to_owned()), date: Some(date(2026, 4, 3)), ..Document::default() };
        Self { audit: Audit::of(third, &facts), contract: facts.contract, document }
    }

    fn files(&self, wording: &Wording) -> Vec<File> {
        files(Audited { contract: &self.contract, document: &self.document, audit: &self.audit }, wording).unwrap()
    }

    fn file(&self, name: &str) -> Vec<u8> {
        self.files(&Wording::default()).into_iter().find(|file| file.name == name).unwrap().bytes
    }

    fn markdown(&self, name: &str) -> String {
        String::from_utf8(self.file(name)).unwrap()
    }
}

#[test]
fn the_letter_has_the_carriers_errors_and_the_summary_all() {
    let case = Case::of(&EVERY_RULE);
    insta::assert_snapshot!("letter", case.markdown("letter.md"));
    insta::assert_snapshot!("summary", case.markdown("summary.md"));
    assert_eq!(case.files(&Wording::default()), case.files(&Wording::default()));
}

#[test]
fn with_nothing_to_dispute_there_is_no_letter() {
    let case = Case::of(&[(WORK, &[("Work plan", 4000)], 20)]);
    let names: Vec<&str> = case.files(&Wording::default()).iter().map(|file| file.name).collect();
    assert_eq!(names, ["summary.md", "summary.pdf"]);
    assert!(case.markdown("summary.md").contains("There is nothing to dispute on this bill, so there is no letter."));
}

#[test]
fn a_bills_text_stays_text() {
    let mut case = Case::of(&[(
        WORK,
        &[("Work plan", 4000), ("<b>Pack</b> | [x](https://a.example)\n# {extra.amount}", 500)],
        6000,
    )]);
    case.contract.customer = "*Stars* & www.co.example\u{202e}".to_owned();
    let letter = case.markdown("letter.md");
    assert!(letter.starts_with(r"**\*Stars\* \& www\.co.example**"), "{letter}");
    assert_eq!(
        letter.matches(r"\<b\>Pack\</b\> \| \[x\](https:\//a.example) \# {extra.amount}").count(),
        2,
        "{letter}"
    );
}
