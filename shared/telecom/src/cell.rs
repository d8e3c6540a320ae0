//! The columns of a row.

use countersign_core::page::{Region, Row, Word};

/// Words that stand together, between two wide gaps.
#[derive(Clone, Debug)]
pub struct Cell<'a> {
    pub words: &'a [Word],
    pub text: String,
    pub region: Region,
}

impl<'a> Cell<'a> {
    pub fn all(row: &'a Row) -> Vec<Self> {
        row.words.chunk_by(|_, next| next.continues).filter_map(Self::of).collect()
    }

    pub fn of(words: &'a [Word]) -> Option<Self> {
        let region = words.iter().map(|word| word.region).reduce(Region::union)?;
        let texts: Vec<&str> = words.iter().map(|word| word.text.as_str()).collect();
        Some(Self { words, text: texts.join(" "), region })
    }

    /// The width that the two share, or less than zero by the gap between them.
    pub fn overlap(&self, other: Region) -> i32 {
        self.region.right.min(other.right) - self.region.left.max(other.left)
    }
}
