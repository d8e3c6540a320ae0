use super::*;

fn credit_note(code: &str, quantity: i64, price: &str) -> Document {
    Document { kind: Kind::CreditNote, ..invoice(vec![line(code, quantity, &format!("-{price}"))]) }
}

fn billed_order() -> Order {
    let mut order = order();
    order.bill(&matched(&invoice(vec![line("CH-10", 60, "50")]), &order).as_billed);
    order
}

#[test]
fn a_cancelled_invoice_can_be_issued_again() {
    let mut order = billed_order();
    let found = matched(&credit_note("CH-10", 60, "50"), &order);
    assert_eq!((codes(&found), found.replaces_limit), (vec![], true));
    order.bill(&found.as_billed);
    assert_eq!(order, super::order());
}

#[test]
fn a_rebate_frees_no_quantity() {
    let found = matched(&credit_note("CH-10", 60, "2"), &billed_order());
    assert!(found.reasons.is_empty() && found.as_billed.is_empty());
}

#[test]
fn a_credit_for_more_than_was_billed_goes_to_review() {
    let found = matched(&credit_note("CH-10", 61, "50"), &billed_order());
    assert_eq!((codes(&found), found.as_billed.quantities["ch10"]), (vec![Code::QuantityVariance], dec!(-60)));
}

#[test]
fn a_credit_that_the_order_does_not_explain_keeps_the_limit() {
    let unread = Document { lines_complete: false, ..credit_note("CH-10", 1, "50") };
    for document in [credit_note("XX-1", 1, "900"), credit_note("CH-10", 1, "900"), unread] {
        assert!(!matched(&document, &billed_order()).replaces_limit);
    }
}

#[test]
fn a_credit_from_a_vendor_who_was_paid_short_may_repeat_the_cut() {
    let citing = credit_note("CH-10", 1, "50");
    let bare = Document { order_number: None, ..citing.clone() };
    let judge = |document, cited, vendor_was_paid_short| {
        let facts = OrderFacts { cited, vendor_has_open_lines: true, vendor_was_paid_short };
        match_invoice(document, &facts, dec!(2)).map(|found| codes(&found))
    };
    assert_eq!(judge(&citing, Some(billed_order()), true), Some(vec![Code::MissingOrder]));
    assert_eq!(judge(&bare, None, true), Some(vec![Code::MissingOrder]));
    assert_eq!(judge(&bare, None, false), None);
}
