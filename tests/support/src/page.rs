//! Pages written as text: two or more spaces are a gap between columns, and a form feed starts a page.

use countersign_core::page::{Page, Region, Row, TextSource, Witness, Word};

const LETTER_WIDTH: i32 = 10;
const LETTER_HEIGHT: i32 = 14;
const ROW_HEIGHT: i32 = 20;

/// As the recogniser gives it. A word with a `?` was read with little certainty, and may be what follows each.
pub fn scanned(text: &str) -> Witness {
    witness(text, TextSource::Ocr)
}

/// As a PDF's own text.
pub fn embedded(text: &str) -> Witness {
    witness(text, TextSource::Embedded)
}

fn witness(text: &str, source: TextSource) -> Witness {
    let pages = text.split('\u{c}').zip(0..).map(|(text, page)| {
        let rows = text.lines().zip(0..).map(|(line, at)| row(line, page, at * ROW_HEIGHT));
        Page {
            width: 1000,
            height: 1400,
            quarter_turns: 0,
            source,
            rows: rows.filter(|r| !r.words.is_empty()).collect(),
            artwork: None,
            codes: Vec::new(),
        }
    });
    Witness { pages: pages.collect() }
}

fn row(line: &str, page: u32, top: i32) -> Row {
    let (mut words, mut left, mut continues) = (Vec::new(), 0, false);
    for text in line.split(' ') {
        let (text, rivals) = match text.split_once('?').filter(|(_, rest)| rest.starts_with(char::is_numeric)) {
            Some((own, rest)) => (&text[..=own.len()], rest.split('?').map(str::to_owned).collect()),
            None => (text, Vec::new()),
        };
        let right = left + LETTER_WIDTH * i32::try_from(text.chars().count()).unwrap();
        if !text.is_empty() {
            let region = Region { page, left, top, right, bottom: top + LETTER_HEIGHT };
            let confidence = if text.ends_with('?') { 50 } else { 100 };
            words.push(Word { text: text.trim_end_matches('?').to_owned(), region, confidence, continues, rivals });
        }
        (left, continues) = (right + LETTER_WIDTH, !text.is_empty());
    }
    Row { words }
}
