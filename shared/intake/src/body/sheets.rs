//! Puts lines on pages, once as a witness and once as a PDF. Lengths are in points.

use countersign_core::page::{Page, Region, Row, TextSource, Witness, Word};
use countersign_core::sender::Heading;
use countersign_fonts::{Face, Fonts};
use pdf_writer::{Content, Finish, Pdf, Rect, Ref, Str};

use super::layout::{Line, Placed};
use crate::binding::bind;
use crate::error::IntakeError;

pub const TEXT_WIDTH: f32 = 560.0;
const MARGIN: f32 = 30.0;
const PAGE_HEIGHT: f32 = 880.0;
/// What PDF viewers show. Only tables within tables within tables get wider.
const MAX_PAGE_WIDTH: f32 = 14_000.0;
const LEADING: f32 = 1.5;
/// Of a font's size, above the baseline.
const ASCENT: f32 = 0.8;
const HEADING_SIZE: f32 = 8.0;
const MAX_HEADING_CHARS: usize = 130;
const UNITS_PER_POINT: f32 = 4.0;

pub fn print(lines: &[Line], heading: &Heading, fonts: &mut Fonts) -> Result<(Vec<u8>, Witness), IntakeError> {
    let widest = lines.iter().flatten().map(|placed| placed.left + placed.word.width).fold(TEXT_WIDTH, f32::max);
    let width = (widest + 2.0 * MARGIN).ceil().min(MAX_PAGE_WIDTH);
    let (mut contents, mut pages) = (Vec::new(), Vec::new());
    for (index, lines) in (0..).zip(paginate(lines)) {
        let (mut content, mut rows) = (Content::new(), Vec::new());
        if index == 0 {
            let Heading { name, address, date, .. } = heading;
            let from: String =
                format!("Mail from {name} <{address}>, {date}").chars().take(MAX_HEADING_CHARS).collect();
            content.set_fill_gray(0.45);
            show(&mut content, fonts, (&from, Face::Regular, HEADING_SIZE), 0.0, MARGIN - HEADING_SIZE);
            content.set_fill_gray(0.0);
        }
        for (baseline, line) in lines {
            for Placed { word, left, .. } in line {
                show(&mut content, fonts, (&word.text, word.face, word.size), *left, baseline);
            }
            rows.push(Row { words: line.iter().map(|placed| witnessed(placed, index, baseline)).collect() });
        }
        let (width, height) = (units(width).unsigned_abs(), units(PAGE_HEIGHT).unsigned_abs());
        pages.push(Page {
            width,
            height,
            quarter_turns: 0,
            source: TextSource::Embedded,
            rows,
            artwork: None,
            codes: Vec::new(),
        });
        contents.push(content);
    }
    Ok((write(contents, width, fonts)?, Witness { pages }))
}

/// Each line with its baseline, from the top of its page. There is always one page.
fn paginate(lines: &[Line]) -> Vec<Vec<(f32, &Line)>> {
    let (mut pages, mut page, mut baseline) = (Vec::new(), Vec::new(), MARGIN);
    for line in lines {
        let height = LEADING * line.iter().map(|placed| placed.word.size).fold(0.0, f32::max);
        if baseline + height > PAGE_HEIGHT - MARGIN {
            pages.push(std::mem::take(&mut page));
            baseline = MARGIN;
        }
        baseline += height;
        page.push((baseline, line));
    }
    pages.push(page);
    pages
}

fn witnessed(Placed { word, left, continues }: &Placed, page: u32, baseline: f32) -> Word {
    let (left, top) = (MARGIN + left, baseline - ASCENT * word.size);
    let region = Region {
        page,
        left: units(left),
        top: units(top),
        right: units(left + word.width),
        bottom: units(top + word.size),
    };
    Word { text: word.text.clone(), region, confidence: 100, continues: *continues, rivals: Vec::new() }
}

fn units(points: f32) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

fn show(content: &mut Content, fonts: &mut Fonts, (text, face, size): (&str, Face, f32), left: f32, baseline: f32) {
    content.begin_text().next_line((MARGIN + left).round(), PAGE_HEIGHT - baseline);
    for (face, bytes) in fonts.encode(text, face) {
        content.set_font(face.name(), size).show(Str(&bytes));
    }
    content.end_text();
}

fn write(contents: Vec<Content>, width: f32, fonts: &Fonts) -> Result<Vec<u8>, IntakeError> {
    let (mut pdf, mut next, mut kids) = (Pdf::new(), Ref::new(1), Vec::new());
    let (catalog, tree) = (next.bump(), next.bump());
    let fonts = fonts.write(&mut pdf, &mut next)?;
    for content in contents {
        let (id, stream) = (next.bump(), next.bump());
        let mut page = pdf.page(id);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, width, PAGE_HEIGHT)).contents(stream);
        page.resources().fonts().pairs(fonts.iter().map(|(face, font)| (face.name(), *font)));
        page.finish();
        pdf.stream(stream, &content.finish());
        kids.push(id);
    }
    Ok(bind(pdf, (catalog, tree), kids))
}
