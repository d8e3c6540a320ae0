//! Sets phrases on a page, and groups their words into rows as the layout of a real page does.

use countersign_core::page::{Page, Region, Row, TextSource, Word};

use super::wording::UNPRINTED;

/// In hundredths of a line's height: a narrower gap continues a phrase.
const COLUMN_GAP: i32 = 90;

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// A column's left and right edge, and how lines of a single cell stand in it.
#[derive(Clone, Copy)]
pub struct Column(pub i32, pub i32, pub Align);

pub struct Sheet {
    /// The height of ordinary text.
    pub size: i32,
    /// The distance between lines, in hundredths of their height.
    pub leading: i32,
    pub is_fixed_width: bool,
    pub words: Vec<Word>,
}

impl Sheet {
    /// Writes a phrase's lines downwards from `top`, and returns where they end.
    pub fn write(&mut self, column: Column, mut top: i32, phrase: &str) -> i32 {
        for line in phrase.split(';').filter(|line| !line.contains(UNPRINTED)) {
            let text = line.trim_start_matches(['+', '_']);
            let marks = &line[..line.len() - text.len()];
            let size =
                self.size * (10 + 3 * marks.matches('+').count() as i32 - 2 * marks.matches('_').count() as i32) / 10;
            let lines =
                if text.contains('>') { vec![text.to_owned()] } else { self.wrap(text, size, column.1 - column.0) };
            for line in lines {
                self.cells(column, top, size, &line);
                top += size * self.leading / 100;
            }
        }
        top
    }

    fn wrap(&self, text: &str, size: i32, width: i32) -> Vec<String> {
        let mut lines = vec![];
        let mut line = String::new();
        for word in text.split_inclusive(' ') {
            if !line.is_empty() && self.width(&line, size) + self.width(word, size) > width {
                lines.push(std::mem::take(&mut line));
            }
            line += word;
        }
        lines.push(line);
        lines
    }

    /// Of several cells the first stands left, and the others end at even steps up to the right edge.
    fn cells(&mut self, Column(left, right, align): Column, top: i32, size: i32, line: &str) {
        let cells: Vec<_> = line.split('>').map(str::trim).collect();
        let count = cells.len() as i32;
        let step = (right - left) / (count + 2);
        let mut free = left;
        for (index, cell) in (0..).zip(cells) {
            let width = self.width(cell, size);
            let wanted = match (count, align) {
                (1, Align::Centre) => (left + right - width) / 2,
                (1, Align::Right) => right - width,
                _ if index == 0 => left,
                _ => right - (count - 1 - index) * step - width,
            };
            free = self.put(wanted.max(free), top, size, cell);
        }
    }

    fn put(&mut self, mut left: i32, top: i32, size: i32, text: &str) -> i32 {
        for word in text.split(' ') {
            let right = left + self.width(word, size);
            if !word.is_empty() {
                let region = Region { page: 0, left, top, right, bottom: top + size };
                self.words.push(Word { text: word.to_owned(), region, confidence: 100, ..Word::default() });
            }
            left = right + self.width(" ", size);
        }
        left
    }

    fn width(&self, text: &str, size: i32) -> i32 {
        let hundredths = |character: char| match character {
            _ if self.is_fixed_width => 50,
            ' ' | '.' | ',' | ':' | 'i' | 'l' | 't' => 27,
            _ if character.is_uppercase() => 66,
            _ => 53,
        };
        text.chars().map(hundredths).sum::<i32>() * size / 100
    }

    pub fn into_page(mut self, width: i32, least_height: i32) -> Page {
        let middle = |word: &Word| (word.region.top + word.region.bottom) / 2;
        self.words.sort_by_key(middle);
        let mut rows: Vec<Row> = vec![];
        let (mut right, mut bottom) = (width, least_height);
        for word in self.words {
            (right, bottom) = (right.max(word.region.right), bottom.max(word.region.bottom + self.size));
            let is_level =
                |first: &Word| 2 * (middle(&word) - middle(first)) < first.region.height().min(word.region.height());
            match rows.last_mut().filter(|row| is_level(&row.words[0])) {
                Some(row) => row.words.push(word),
                None => rows.push(Row { words: vec![word] }),
            }
        }
        for Row { words } in &mut rows {
            words.sort_by_key(|word| word.region.left);
            for index in 1..words.len() {
                let (before, next) = (words[index - 1].region, words[index].region);
                words[index].continues =
                    100 * (next.left - before.right) < COLUMN_GAP * before.height().min(next.height());
            }
        }
        Page {
            width: right as u32,
            height: bottom as u32,
            quarter_turns: 0,
            source: TextSource::Embedded,
            rows,
            artwork: None,
            codes: Vec::new(),
        }
    }
}
