use std::io::Cursor;
use std::path::PathBuf;
use std::sync::LazyLock;

use countersign_ocr::{MODELS_VARIABLE, Ocr};
use image::{ImageFormat, RgbImage};
use pdf_writer::{Content, Name, Pdf, Rect, Ref, Str};

pub static OCR: LazyLock<Ocr> = LazyLock::new(|| Ocr::in_folder(models()));

pub fn models() -> PathBuf {
    std::env::var_os(MODELS_VARIABLE).expect("set COUNTERSIGN_MODELS to the folder of the OCR models").into()
}

/// A till receipt 480 pixels wide, with each label at the left and its amount at the right.
pub fn receipt(rows: &[(impl AsRef<str>, impl AsRef<str>)]) -> RgbImage {
    let height = 14.0 * rows.len() as f32 + 30.0;
    let mut content = Content::new();
    for (index, (label, amount)) in rows.iter().enumerate() {
        let line = format!("{:<24}{:>10}", label.as_ref(), amount.as_ref());
        content.begin_text().set_font(Name(b"F"), 10.0).next_line(18.0, height - 25.0 - 14.0 * index as f32);
        content.show(Str(line.as_bytes())).end_text();
    }
    let [catalog, tree, page, font, text] = [1, 2, 3, 4, 5].map(Ref::new);
    let mut pdf = Pdf::new();
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([page]).count(1);
    let area = Rect::new(0.0, 0.0, 240.0, height);
    pdf.page(page).parent(tree).media_box(area).contents(text).resources().fonts().pair(Name(b"F"), font);
    pdf.type1_font(font).base_font(Name(b"Courier-Bold"));
    pdf.stream(text, &content.finish());
    countersign_pages::render(&pdf.finish(), 0, 0, 2 * height.max(240.0) as u32).unwrap()
}

pub fn png(picture: &RgbImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}
