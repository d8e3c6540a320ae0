use countersign_core::ids::DocumentId;
use countersign_rules::orders::Action::{self, *};
use countersign_rules::orders::{Choice, Exception, MAX_RECALLED, Precedent, Recommendation, choose, recommend};
use jiff::Timestamp;

use super::*;

fn dearer(quantity: i64, price: &str) -> Exception {
    let document = invoice(vec![line("CH-10", quantity, price)]);
    let found = matched(&document, &order());
    Exception::of(&document, &found, &found.reasons).unwrap()
}

fn id(serial: u8) -> DocumentId {
    DocumentId::from_hash(&[serial; 32])
}

fn settled(serial: u8, exception: Exception, action: Action) -> Precedent {
    exception.settled(id(serial), action, None, "clerk", Timestamp::from_second(serial.into()).unwrap())
}

fn plain(exception: &Exception, precedents: &[Precedent]) -> (Action, Vec<DocumentId>) {
    let recalled = exception.recall(precedents.to_vec());
    let advice = recommend(exception, &recalled, Some(choose(exception, &recalled)));
    assert_eq!((advice.engine.as_str(), advice.rationale.is_some()), ("builtin", true));
    (advice.action, advice.cites)
}

fn guarded(action: Action, cites: &[u8], rationale: &str, precedents: &[Precedent]) -> Recommendation {
    let cites = cites.iter().map(|serial| id(*serial).to_string()).collect();
    recommend(
        &dearer(10, "54"),
        precedents,
        Some(Choice { chooser: "m".into(), action, cites, rationale: rationale.into() }),
    )
}

#[test]
fn an_approval_reaches_as_far_as_its_percentage_and_its_amount() {
    let approved = [settled(1, dearer(20, "55"), Approve)];
    assert_eq!(plain(&dearer(20, "55"), &[]), (Escalate, vec![]));
    assert_eq!(plain(&dearer(20, "55"), &approved), (Approve, vec![id(1)]));
    assert_eq!(plain(&dearer(2, "56"), &approved), (Escalate, vec![id(1)]));
    assert_eq!(plain(&dearer(60, "52"), &approved), (Escalate, vec![id(1)]));
}

#[test]
fn the_newest_decision_that_settles_the_question_is_followed() {
    let history = [settled(1, dearer(20, "55"), Approve), settled(2, dearer(10, "54"), Adjust)];
    assert_eq!(plain(&dearer(20, "55"), &history), (Adjust, vec![id(2)]));
    assert_eq!(plain(&dearer(10, "53"), &history), (Approve, vec![id(1)]));
    assert_eq!(plain(&dearer(10, "53"), &history[1..]), (Adjust, vec![id(2)]));
}

#[test]
fn only_the_newest_of_the_same_vendor_and_kind_are_recalled() {
    let exception = dearer(10, "54");
    let other_vendor = Exception { vendor: "Saale AG".into(), ..exception.clone() };
    assert_eq!(exception.recall([settled(1, other_vendor, Approve), settled(2, dearer(70, "54"), Approve)]), []);
    let recalled = exception.recall((1..=30).map(|serial| settled(serial, exception.clone(), Approve)));
    assert_eq!((recalled.len(), &recalled[0].document), (MAX_RECALLED, &id(30)));
}

#[test]
fn no_precedent_speaks_for_a_duplicate() {
    let mut exception = dearer(10, "54");
    exception.kind.insert(Code::Duplicate);
    assert_eq!(plain(&exception, &[settled(1, exception.clone(), Approve)]), (Escalate, vec![]));
}

#[test]
fn the_guards_strike_citations_and_cap_approvals() {
    let [large, small, refused] = [
        settled(1, dearer(20, "55"), Approve),
        settled(2, dearer(1, "52"), Approve),
        settled(3, dearer(20, "55"), Reject),
    ];
    let outcome = |action, cites: &[u8], precedents: &[&Precedent]| {
        let advice = guarded(action, cites, "", &precedents.iter().copied().cloned().collect::<Vec<_>>());
        (advice.action, advice.cites, advice.engine)
    };
    assert_eq!(outcome(Approve, &[1, 1], &[&large]), (Approve, vec![id(1)], "m".into()));
    assert_eq!(outcome(Approve, &[1, 9], &[&large]), (Approve, vec![id(1)], "m+guard".into()));
    assert_eq!(outcome(Reject, &[9], &[&refused]), (Escalate, vec![], "m+guard".into()));
    assert_eq!(outcome(Approve, &[2], &[&small]), (Escalate, vec![id(2)], "m+guard".into()));
    assert_eq!(outcome(Approve, &[3], &[&refused]), (Escalate, vec![id(3)], "m+guard".into()));
    assert_eq!(outcome(Approve, &[2], &[&small, &large]), (Approve, vec![id(2), id(1)], "m+guard".into()));
    assert_eq!(recommend(&dearer(10, "54"), &[large], None).engine, "guard");
}

#[test]
fn no_figure_comes_from_a_model_in_a_rationale() {
    let precedents = [settled(1, dearer(20, "55"), Approve)];
    let kept = |text: &str| guarded(Approve, &[1], text, &precedents).rationale.is_some();
    assert!(kept(&format!("{} allowed 119.00 EUR (9.09%), so pay 642,60. This one is 7.41 %.", id(1))));
    for text in ["Pay 600.00.", "It is 119% off.", "Pay 9.09 EUR.", "Pay six hundred.", "Pay ６００.", "About 7%."] {
        assert!(!kept(text), "{text}");
    }
}
