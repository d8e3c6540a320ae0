use countersign_rules::orders::OrderError;

use super::*;

#[test]
fn importing_again_or_in_another_sequence_changes_nothing() {
    let rows = [order_row("CH-10", "Chair, oak", 100, "50.00"), order_row("LA-20", "Lamp 1.5 m", 10, "20.00")];
    let deliveries = [delivery("d 1", "ch10", 60), delivery("D-1", "LA-20", 10)];
    assert_eq!(order().with_rows(&rows).unwrap().with_deliveries(&deliveries).unwrap(), order());
    assert_eq!(Order::new("po1").with_deliveries(&deliveries).unwrap().with_rows(&rows).unwrap(), order());
}

#[test]
fn later_rows_amend_a_line_correct_a_delivery_and_record_a_return() {
    let deliveries = [delivery("D-1", "CH-10", 50), delivery("D-2", "CH-10", 30), delivery("R-1", "CH-10", -5)];
    let order =
        order().with_rows(&[order_row("CH-10", "Chair", 70, "48")]).unwrap().with_deliveries(&deliveries).unwrap();
    let chairs = &order.lines[0];
    assert_eq!((order.lines.len(), chairs.unit_price), (2, dec!(48)));
    assert_eq!((order.delivered_of(chairs), order.billable_of(chairs)), (dec!(75), dec!(70)));
}

#[test]
fn billing_closes_an_order_and_unbilling_restores_it() {
    let billing = matched(&invoice(vec![line("CH-10", 100, "50"), line("LA-20", 10, "20")]), &order()).as_billed;
    let mut billed = order();
    assert!(billed.has_open_lines());
    billed.bill(&billing);
    assert!(!billed.has_open_lines());
    billed.unbill(&billing);
    assert_eq!(billed, order());
}

#[test]
fn an_order_keeps_its_vendor_once_it_is_billed() {
    let moved = [OrderRow { vendor: "Saale Möbel AG".into(), ..order_row("CH-10", "", 100, "50") }];
    let mut order = order();
    assert_eq!(order.clone().with_rows(&moved).unwrap().vendor.as_deref(), Some("Saale Möbel AG"));
    order.bill(&matched(&invoice(vec![line("CH-10", 1, "50")]), &order).as_billed);
    assert_eq!(order.with_rows(&moved), Err(OrderError::AlreadyBilled("PO-1".into())));
}

#[test]
fn an_order_too_large_for_one_item_is_refused() {
    let rows: Vec<_> =
        (0..3000).map(|n| order_row(&format!("ITEM-{n}"), "Hexagon bolt M8 x 40, zinc", 9, "1.25")).collect();
    let deliveries: Vec<_> = rows.iter().map(|row| delivery("DN-2026-0001", &row.item, 9)).collect();
    assert!(Order::new("PO-1").with_rows(&rows[..1500]).unwrap().with_deliveries(&deliveries[..1500]).is_ok());
    assert_eq!(Order::new("PO-1").with_rows(&rows), Err(OrderError::TooLarge("PO-1".into())));
}
