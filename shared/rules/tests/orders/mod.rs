mod advice;
mod credit_notes;
mod matching;
mod order;

use countersign_core::document::{Document, Item};
use countersign_core::money::round;
use countersign_core::proposal::Kind;
use countersign_core::reason::Code;
use countersign_rules::orders::{DeliveryRow, Match, Order, OrderFacts, OrderRow, match_invoice};
use rust_decimal::{Decimal, dec};

const VENDOR: &str = "Elbtal Bürobedarf GmbH";

fn number(text: &str) -> Decimal {
    text.parse().unwrap()
}

fn order_row(item: &str, description: &str, quantity: i64, price: &str) -> OrderRow {
    OrderRow {
        order: "PO-1".into(),
        vendor: VENDOR.into(),
        currency: "EUR".parse().unwrap(),
        item: item.into(),
        description: description.into(),
        quantity: quantity.into(),
        unit_price: number(price),
        tax_percent: dec!(19),
    }
}

fn delivery(note: &str, item: &str, quantity: i64) -> DeliveryRow {
    DeliveryRow { delivery: note.into(), order: "PO-1".into(), item: item.into(), quantity: quantity.into() }
}

/// 100 chairs at 50.00, of which 60 came, and 10 lamps at 20.00, which all came.
pub fn order() -> Order {
    let rows = [order_row("CH-10", "Chair, oak", 100, "50.00"), order_row("LA-20", "Lamp 1.5 m", 10, "20.00")];
    let deliveries = [delivery("D-1", "CH-10", 60), delivery("D-1", "LA-20", 10)];
    Order::new("PO-1").with_rows(&rows).unwrap().with_deliveries(&deliveries).unwrap()
}

fn line(code: &str, quantity: i64, price: &str) -> Item {
    Item {
        code: Some(code.into()),
        description: format!("Article {code}"),
        quantity: Some(quantity.into()),
        unit_price: Some(number(price)),
        tax_percent: Some(dec!(19)),
        amount: round(number(price) * Decimal::from(quantity), 2),
    }
}

fn invoice(lines: Vec<Item>) -> Document {
    invoice_with(lines, Decimal::ZERO)
}

/// An invoice whose own arithmetic holds. Its charges or discounts are taxed at 19%.
fn invoice_with(lines: Vec<Item>, adjustments: Decimal) -> Document {
    let net = lines.iter().map(|item| item.amount).sum::<Decimal>() + adjustments;
    let tax: Decimal = lines.iter().map(|item| item.amount * item.tax_percent.unwrap_or(dec!(19))).sum();
    let tax = round((tax + adjustments * dec!(19)) / dec!(100), 2);
    Document {
        kind: Kind::Invoice,
        vendor: Some("ELBTAL BUROBEDARF".into()),
        order_number: Some("po 1".into()),
        currency: "EUR".parse().ok(),
        total: Some(net + tax),
        tax,
        adjustments,
        lines,
        lines_complete: true,
        ..Document::default()
    }
}

fn matched(document: &Document, order: &Order) -> Match {
    match_invoice(document, &OrderFacts { cited: Some(order.clone()), ..OrderFacts::default() }, dec!(2)).unwrap()
}

fn codes(found: &Match) -> Vec<Code> {
    found.reasons.iter().map(|reason| reason.code()).collect()
}
