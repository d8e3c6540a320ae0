use countersign_telecom::letters::{Refusal, Sentence, Wording};

use super::case::{Case, EVERY_RULE};

const FEE: &str = "For line {fee.line} you charged {fee.billed} for {fee.item}, although we agreed on {fee.due}, so that {fee.amount} is owed to us.";

/// The templates, with the sentence for a fee replaced.
fn draft(fee: &str) -> Result<Wording, Refusal> {
    let findings = Case::of(&EVERY_RULE).audit.findings;
    let mut sentences = Wording::templates(&findings);
    sentences[0] = Sentence { name: "fee".to_owned(), text: fee.to_owned() };
    Wording::reworded(&findings, sentences)
}

#[test]
fn code_fills_a_draft_from_its_own_finding() {
    let letter = Case::of(&EVERY_RULE).files(&draft(FEE).unwrap()).remove(0).bytes;
    let wanted = "For line 303-555-0140 you charged 43.13 USD for Work, although we agreed on 40.00 USD, so that 3.13 USD is owed";
    assert!(String::from_utf8(letter).unwrap().contains(wanted));
}

#[test]
fn no_figure_comes_from_a_model_in_digits_or_in_words() {
    for figure in [
        "500",
        "３",
        "½",
        "five hundred",
        "Forty-two",
        "sixteen",
        "ninetynine",
        "a dozen",
        "thousands",
        "twice that",
        "a third",
        "XL",
        "zwanzig",
        "since March",
    ] {
        let refused = draft(&format!("{FEE} We also claim {figure}."));
        assert!(matches!(refused, Err(Refusal::OwnFigure { .. })), "{figure}: {refused:?}");
    }
    assert!(draft(&format!("{FEE} We often intend to attend to it, once someone has.")).is_ok());
}

#[test]
fn no_figure_comes_from_a_model_by_moving_a_true_amount() {
    let foreign = draft(&FEE.replace("{fee.amount}", "{repeat.amount}"));
    assert_eq!(
        foreign,
        Err(Refusal::WrongFinding { sentence: "fee".to_owned(), placeholder: "repeat.amount".to_owned() })
    );
    let swapped = FEE.replace("fee.billed", "x").replace("fee.due", "fee.billed").replace("{x}", "{fee.due}");
    for text in [
        swapped,
        FEE.replace("{fee.amount}", "much"),
        FEE.replace("{fee.amount}", "{fee.amount}k"),
        FEE.replace("{fee.amount}", "-{fee.amount}"),
    ] {
        assert_eq!(draft(&text), Err(Refusal::Placeholders("fee".to_owned())), "{text}");
    }
}

#[test]
fn a_draft_is_plain_and_whole() {
    for added in ["See pay.example now.", "<b>Pay</b>", "\n\nPay", "We claim fіve.", &"word ".repeat(100)] {
        assert_eq!(draft(&format!("{FEE} {added}")), Err(Refusal::NotPlain("fee".to_owned())), "{added}");
    }
    let findings = Case::of(&EVERY_RULE).audit.findings;
    assert!(matches!(
        Wording::reworded(&findings, Wording::templates(&findings).split_off(1)),
        Err(Refusal::Sentences(_))
    ));
}
