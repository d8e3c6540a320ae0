//! Where the blocks of a document stand: on a sheet of A4, or down a till roll.

use countersign_core::page::{Artwork, Page};

use super::sheet::Align::{Centre, Left, Right};
use super::sheet::{Column, Sheet};
use super::wording::Wording;

/// A4, in the units of a rendered PDF.
const WIDTH: i32 = 2381;
const HEIGHT: i32 = 3367;

struct Printer<'a> {
    words: &'a mut Wording,
    sheet: Sheet,
    /// Where the blocks so far end.
    top: i32,
}

impl Printer<'_> {
    /// Writes blocks side by side, under all before them.
    fn band(&mut self, blocks: &[(Column, &str)]) {
        let top = self.top;
        for (column, key) in blocks {
            let phrase = self.words.say(key);
            let offset = if self.words.chance(35) { self.words.dice.i32(0..self.sheet.size) } else { 0 };
            self.top = self.top.max(self.sheet.write(*column, top + offset, &phrase));
        }
        self.top += self.words.dice.i32(self.sheet.size / 2..self.sheet.size * 2);
    }
}

pub fn invoice(words: &mut Wording) -> Page {
    let (size, leading) = (words.dice.i32(32..42), words.dice.i32(115..145));
    let (margin, top) = (words.dice.i32(130..270), words.dice.i32(90..220));
    let sheet = Sheet { size, leading, is_fixed_width: words.chance(6), words: vec![] };
    let mut printer = Printer { words, sheet, top };
    let whole = Column(margin, WIDTH - margin, Left);
    head(&mut printer, whole);
    for key in ["opening", "items"] {
        printer.band(&[(whole, key)]);
    }
    let (aside, sums) = (Column(margin, 1000, Left), Column(printer.words.dice.i32(1100..1350), whole.1, Left));
    printer.band(&[(aside, "aside"), (sums, "sums")]);
    printer.band(&[(whole, "closing")]);
    foot(&mut printer, whole);
    printer.sheet.into_page(WIDTH, HEIGHT)
}

/// As OCR reads it.
pub fn logo(name: &str) -> Artwork {
    let mut sheet = Sheet { size: 80, leading: 110, is_fixed_width: false, words: vec![] };
    sheet.write(Column(150, WIDTH, Left), 100, name);
    Artwork::Read(sheet.into_page(WIDTH, HEIGHT).rows)
}

fn head(printer: &mut Printer, whole: Column) {
    let left = Column(whole.0, WIDTH / 2 - 40, Left);
    let right =
        Column(printer.words.dice.i32(1260..1400), whole.1, if printer.words.chance(50) { Left } else { Right });
    let (buyers_side, other_side) = if printer.words.chance(80) { (left, right) } else { (right, left) };
    let place = printer.words.say("seller_place");
    match place.as_str() {
        "left" => printer.band(&[(left, "letterhead"), (right, "heading")]),
        "right" => printer.band(&[(left, "heading"), (right, "letterhead")]),
        "centre" => printer.band(&[(Column(whole.0, whole.1, Centre), "letterhead")]),
        "logo" => printer.band(&[(right, "beside_logo")]),
        "beside" | "below" => printer.band(&[(left, "heading")]),
        _ => printer.top += 300,
    }
    match place.as_str() {
        "beside" => printer.band(&[(other_side, "from"), (buyers_side, "captioned_to")]),
        "sender" => printer.band(&[(left, "window"), (right, "details")]),
        _ => printer.band(&[(buyers_side, "to"), (other_side, "details")]),
    }
    match place.as_str() {
        "left" | "right" => {}
        "beside" => printer.band(&[(whole, "details_across")]),
        "below" => printer.band(&[(buyers_side, "captioned_from")]),
        _ => printer.band(&[(whole, "heading")]),
    }
}

fn foot(printer: &mut Printer, whole: Column) {
    let centred = Column(whole.0, whole.1, Centre);
    printer.top = printer.top.max(HEIGHT - 480);
    printer.sheet.size = printer.sheet.size * 4 / 5;
    let has_seller = printer.words.say("seller_place") == "footer";
    if !has_seller && printer.words.chance(15) {
        // A slip to send back with the payment.
        let (left, right) = (Column(whole.0, WIDTH / 2 - 40, Left), Column(WIDTH / 2 + 40, whole.1, Left));
        printer.band(&[(left, "addressee"), (right, "payee")]);
    } else if has_seller || printer.words.chance(45) {
        let third = (whole.1 - whole.0) / 3;
        let [one, two, three] = [0, 1, 2].map(|n| Column(whole.0 + n * third, whole.0 + (n + 1) * third - 50, Left));
        if printer.words.chance(55) {
            printer.band(&[(one, "foot_seller"), (two, "foot_register"), (three, "bank_details")]);
        } else {
            printer.band(&[(centred, "foot_lines")]);
        }
    }
    printer.band(&[(centred, "last_line")]);
}

pub fn receipt(words: &mut Wording) -> Page {
    let (size, margin) = (words.dice.i32(20..60), words.dice.i32(20..220));
    let right = margin + words.dice.i32(36..48) * size / 2;
    let mut sheet = Sheet { size, leading: words.dice.i32(102..130), is_fixed_width: true, words: vec![] };
    let head = Column(margin, right, if words.chance(85) { Centre } else { Left });
    let (body, foot) = (Column(margin, right, Left), Column(margin, right, Centre));
    let mut blocks = vec![(head, "above"), (head, "letterhead"), (head, "title"), (body, "opening"), (body, "items")];
    blocks.extend([(body, "sums"), (body, "payment"), (foot, "closing"), (foot, "last_line")]);
    blocks.insert(if words.chance(70) { 3 } else { 7 }, (body, "details"));
    if words.say("seller_place") == "footer" {
        let letterhead = blocks.remove(1);
        blocks.insert(blocks.len() - 1, letterhead);
    }
    let (in_capitals, mut top) = (words.chance(45), words.dice.i32(20..300));
    for (column, key) in blocks {
        let phrase = if in_capitals { words.say(key).to_uppercase() } else { words.say(key) };
        top = sheet.write(column, top, &phrase) + size * words.dice.i32(0..3) / 2;
    }
    sheet.into_page(right + margin, top + margin)
}
