//! Reasons as they are stored and worded.

use countersign_core::ids::DocumentId;
use countersign_core::money::Money;
use countersign_core::page::Region;
use countersign_core::reason::{Code, Deviation, Deviations, OrderFault, ReadingFault, Reason, SumFault};
use rust_decimal::dec;
use serde_json::json;

#[test]
fn a_reason_is_stored_as_its_figures() {
    let reason = Reason::from(SumFault::Items { added: dec!(20.00), printed: dec!(21.00) });
    assert_eq!(json!(reason), json!({"sums": {"items": {"added": "20.00", "printed": "21.00"}}}));
    assert_eq!(reason.to_string(), "The items add up to 20.00, but their sum is printed as 21.00.");
    for reason in [reason, ReadingFault::NoTotal.into()] {
        let placed = reason.at(Some(Region::default())).about(DocumentId::from_hash(&[1; 32]));
        assert_eq!(serde_json::from_value::<Reason>(json!(placed)).unwrap(), placed);
    }
}

#[test]
fn a_reason_of_format_1_keeps_its_code_and_its_sentence() {
    let region = json!({"page": 0, "left": 1, "top": 2, "right": 3, "bottom": 4});
    let stored =
        json!({"code": "duplicate", "message": "It came before.", "region": region, "related": "01".repeat(16)});
    let reason: Reason = serde_json::from_value(stored.clone()).unwrap();
    assert_eq!((reason.code(), reason.to_string().as_str()), (Code::Duplicate, "It came before."));
    assert_eq!(json!(reason), stored);
}

#[test]
fn a_reason_names_five_lines_and_counts_the_rest() {
    let line = Deviation::Item { item: None, amount: Money::new(dec!(1), "EUR".parse().unwrap()) };
    let reason = OrderFault::Unordered { order: "7".into(), lines: Deviations::of(vec![line; 7]).unwrap() };
    assert_eq!(reason.to_string(), format!("Not on order 7: {}and 2 more.", "a line for 1.00 EUR; ".repeat(5)));
}
