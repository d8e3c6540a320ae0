//! A till receipt as a PDF with text, which needs no OCR, and what an honest model would submit for it.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};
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

/// Each row's label at the left, and its amount at the right.
pub fn pdf(rows: &[(&str, &str)]) -> Vec<u8> {
    const WIDTH: f32 = 240.0;
    const HEIGHT: f32 = 280.0;
    /// Of Courier at 10 points.
    const CHARACTER_WIDTH: f32 = 6.0;
    let [catalog, pages, page, font, stream] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut content = Content::new();
    for (index, (label, amount)) in rows.iter().enumerate() {
        for (x, text) in [(16.0, label), (WIDTH - 16.0 - CHARACTER_WIDTH * amount.len() as f32, amount)] {
            let y = HEIGHT - 24.0 - 16.0 * index as f32;
            content.begin_text().set_font(Name(b"F"), 10.0).next_line(x, y).show(Str(text.as_bytes())).end_text();
        }
    }
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(pages);
    pdf.pages(pages).kids([page]).count(1);
    let mut sheet = pdf.page(page);
    sheet.parent(pages).media_box(Rect::new(0.0, 0.0, WIDTH, HEIGHT)).contents(stream);
    sheet.resources().fonts().pair(Name(b"F"), font);
    sheet.finish();
    pdf.type1_font(font).base_font(Name(b"Courier")).encoding_predefined(Name(b"WinAnsiEncoding"));
    pdf.stream(stream, &content.finish());
    pdf.finish()
}
