mod case;
mod guard;

use countersign_telecom::letters::Wording;

use case::{Case, EVERY_RULE, WORK};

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

#[test]
fn the_summary_calls_nothing_clean_that_was_not_compared() {
    let mut case = Case::of(&[(WORK, &[("Work plan", 4000)], 6000)]);
    case.contract.ends = Some(case.contract.starts);
    let summary = case.markdown("summary.md");
    for said in [
        "No price was compared with the contract: the period is outside its term. There is no letter.",
        "No saving was found, but not every line could be compared",
        "| Check its prices yourself |",
    ] {
        assert!(summary.contains(said), "{said}\n{summary}");
    }
    assert!(!summary.contains("nothing to dispute") && !summary.contains("no unused line"), "{summary}");
}
