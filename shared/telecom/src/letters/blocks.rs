//! What a letter is made of. All text is plain: each format escapes it for itself.

use rust_decimal::Decimal;

pub enum Block {
    /// A name, and the lines under it.
    Address(String, Vec<String>),
    Title(String),
    Heading(String),
    Paragraph(String),
    Facts(Vec<(&'static str, String)>),
    Numbered(Vec<String>),
    Bullets(Vec<String>),
    Table(Table),
    /// The closing words, room to sign, and for whom.
    Signature(&'static str, String),
    /// In the PDF only. A table has the same figures.
    Chart(Chart),
}

pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<String>>,
    pub total: Option<Vec<String>>,
}

pub struct Column {
    pub heading: &'static str,
    /// Its share of the page's width.
    pub percent: u8,
    pub is_figure: bool,
}

impl Column {
    pub fn text(heading: &'static str, percent: u8) -> Self {
        Self { heading, percent, is_figure: false }
    }

    pub fn figure(heading: &'static str, percent: u8) -> Self {
        Self { heading, percent, is_figure: true }
    }
}

pub struct Chart {
    pub title: String,
    /// A phone line, with the shares of its data and of its minutes that it used. 1 is the whole allowance.
    pub rows: Vec<(String, [Option<Decimal>; 2])>,
}

/// One line of text, without the characters that reorder or hide others.
pub fn plain(text: &str) -> String {
    let is_invisible = |c: &char| matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}');
    let visible: String =
        text.chars().filter(|c| !is_invisible(c)).map(|c| if c.is_control() { ' ' } else { c }).collect();
    visible.split_whitespace().collect::<Vec<_>>().join(" ")
}
