//! A till receipt as a PDF with text, which needs no OCR, and what an honest model would submit for it.

use serde_json::{Value, json};

pub const US_POLICY: &str =
    "country = \"US\"\ncurrency = \"USD\"\nmax_age_days = 365\n[limits]\ndefault = \"100.00\"\ntravel = \"5000.00\"\n";

pub type Rows = Vec<(&'static str, &'static str)>;

fn heading() -> Rows {
    vec![
        ("Larkspur Hardware Inc.", ""),
        ("212 Quarry Road", ""),
        ("Dayton, OH 45402", ""),
        ("Receipt No: 58213", ""),
        ("Date: 03/14/2026 12:41", ""),
    ]
}

pub fn sale() -> Rows {
    let rows = [
        ("Hinge set", "14.00"),
        ("Wood glue", "6.00"),
        ("Subtotal", "20.00"),
        ("Sales Tax 7.5%", "1.50"),
        ("TOTAL", "$21.50"),
        ("Cash", "50.00"),
        ("Change", "28.50"),
    ];
    [heading(), rows.to_vec()].concat()
}

pub fn refund() -> Rows {
    let rows = [("Hinge set", "-14.00"), ("Subtotal", "-14.00"), ("Sales Tax 7.5%", "-1.05"), ("TOTAL", "-$15.05")];
    [heading(), rows.to_vec()].concat()
}

pub fn honest_sale() -> Value {
    json!({
        "kind": "receipt",
        "seller": {"name": "Larkspur Hardware Inc.", "address": "212 Quarry Road, Dayton, OH 45402"},
        "number": "58213",
        "date": "03/14/2026",
        "time": "12:41",
        "currency": "$",
        "lines": [{"description": "Hinge set", "amount": "14.00"}, {"description": "Wood glue", "amount": "6.00"}],
        "subtotal": "20.00",
        "taxes": [{"percent": "7.5%", "amount": "1.50"}],
        "total": "21.50",
        "payments": [{"method": "cash", "amount": "50.00"}],
        "change": "28.50",
    })
}

/// The refund, with `sign` before each amount.
pub fn submitted_refund(sign: &str) -> Value {
    let signed = |amount: &str| format!("{sign}{amount}");
    changed(
        honest_sale(),
        json!({
            "lines": [{"description": "Hinge set", "amount": signed("14.00")}],
            "subtotal": signed("14.00"),
            "taxes": [{"percent": "7.5%", "amount": signed("1.05")}],
            "total": signed("15.05"),
            "payments": null,
            "change": null,
        }),
    )
}

pub fn changed(mut submission: Value, changes: Value) -> Value {
    submission.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    submission
}
