//! Pages typed in a fixed-width font: two spaces are a gap between columns, and `=== page` turns the page.

use countersign_core::page::{Page, Region, Row, TextSource, Witness, Word};

const CHARACTER_WIDTH: i32 = 6;

pub fn witness(text: &str) -> Witness {
    let page = |(page, text): (u32, &str)| {
        let rows =
            (0..).zip(text.lines()).map(|(at, line)| row(line, page, at * 14)).filter(|row| !row.words.is_empty());
        Page { width: 900, height: 1200, quarter_turns: 0, source: TextSource::Embedded, rows: rows.collect() }
    };
    Witness { pages: (0..).zip(text.split("=== page")).map(page).collect() }
}

fn row(line: &str, page: u32, top: i32) -> Row {
    let (mut words, mut left, mut continues) = (Vec::new(), 0, false);
    for text in line.split(' ') {
        let right = left + text.chars().count() as i32 * CHARACTER_WIDTH;
        if !text.is_empty() {
            let region = Region { page, left, top, right, bottom: top + 10 };
            words.push(Word { text: text.to_owned(), region, confidence: 100, continues });
        }
        (left, continues) = (right + CHARACTER_WIDTH, !text.is_empty());
    }
    Row { words }
}
