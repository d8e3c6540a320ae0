//! Writes a PDF with text, which needs no OCR.

use pdf_writer::{Content, Finish, Name, Pdf, Rect, Ref, Str};

/// Each row's label at the left, and its amount at the right.
pub fn rows(rows: &[(&str, &str)]) -> Vec<u8> {
    const WIDTH: f32 = 280.0;
    const HEIGHT: f32 = 320.0;
    /// Of Courier at 10 points.
    const CHARACTER_WIDTH: f32 = 6.0;
    let [catalog, pages, page, font, stream] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut content = Content::new();
    for (index, (label, amount)) in rows.iter().enumerate() {
        for (x, text) in [(16.0, label), (WIDTH - 16.0 - CHARACTER_WIDTH * amount.len() as f32, amount)] {
            let y = HEIGHT - 24.0 - 16.0 * index as f32;
            let latin_1: Vec<u8> = text.chars().map(|letter| u8::try_from(letter).unwrap()).collect();
            content.begin_text().set_font(Name(b"F"), 10.0).next_line(x, y).show(Str(&latin_1)).end_text();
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
