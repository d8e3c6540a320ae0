//! The text that we extracted from a file ourselves. Every proposal is checked against it.

use serde::{Deserialize, Serialize};

/// A larger file is kept, and never read.
pub const MAX_FILE_BYTES: usize = 50 << 20;

/// All pages of one file. An e-invoice in plain XML has none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Witness {
    pub pages: Vec<Page>,
}

impl Witness {
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.pages.iter().flat_map(|page| &page.rows)
    }

    /// No page went through OCR, so no character can have been misread.
    pub fn is_exact(&self) -> bool {
        self.pages.iter().all(|page| page.source == TextSource::Embedded)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// The size of the upright page, in the units of its regions.
    pub width: u32,
    pub height: u32,
    /// Clockwise quarter turns, beyond the file's own orientation tag, that set the page upright.
    pub quarter_turns: u8,
    pub source: TextSource,
    /// Top to bottom.
    pub rows: Vec<Row>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub artwork: Option<Artwork>,
    /// The texts of its QR codes, if they were looked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub codes: Vec<String>,
}

/// The pictures and drawings on a first page of embedded text. A logo among them may be all that names the seller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Artwork {
    Unread,
    /// What OCR found in them.
    Read(Vec<Row>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextSource {
    /// The visible text of a PDF.
    Embedded,
    Ocr,
}

/// The words that a person would read as one line across the page, left to right.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub words: Vec<Word>,
}

impl Row {
    pub fn text(&self) -> String {
        let words: Vec<&str> = self.words.iter().map(|word| word.text.as_str()).collect();
        words.join(" ")
    }

    pub fn region(&self) -> Option<Region> {
        self.words.iter().map(|word| word.region).reduce(Region::union)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Word {
    /// Holds no white space.
    pub text: String,
    pub region: Region,
    /// The recogniser's certainty of its weakest character, in percent. Embedded text has 100.
    pub confidence: u8,
    /// False for the first word of a row, and after a gap as wide as one between columns.
    pub continues: bool,
    /// Of a doubtful date: the word as it would be with each other digit that the recogniser finds possible.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<String>,
}

/// A box on the upright page, from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    /// Counted from 0.
    pub page: u32,
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Region {
    pub fn width(self) -> i32 {
        self.right - self.left
    }

    pub fn height(self) -> i32 {
        self.bottom - self.top
    }

    /// The width that the two share, or less than zero by the gap between them.
    pub fn shared_width(self, other: Self) -> i32 {
        self.right.min(other.right) - self.left.max(other.left)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            page: self.page,
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}
