//! The dispute letter for the carrier and the summary for the customer, as Markdown and PDF.
//!
//! Both are built as a list of blocks, which either format then sets. The same audit gives the same bytes.

mod audited;
mod blocks;
mod guard;
mod letter;
mod markdown;
mod pdf;
mod summary;
mod wording;

pub use audited::Audited;
pub use guard::{Refusal, Sentence};
pub use pdf::PdfError;
pub use wording::{INSTRUCTIONS, Wording};

pub const LETTER_FILES: [&str; 2] = ["letter.md", "letter.pdf"];
const SUMMARY_FILES: [&str; 2] = ["summary.md", "summary.pdf"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: &'static str,
    pub bytes: Vec<u8>,
}

/// With nothing to dispute there is no letter.
pub fn files(bill: Audited<'_>, wording: &Wording) -> Result<Vec<File>, PdfError> {
    let letter = bill.errors().next().map(|_| (LETTER_FILES, letter::blocks(bill, wording)));
    let mut files = Vec::new();
    for ([as_text, as_pdf], blocks) in letter.into_iter().chain([(SUMMARY_FILES, summary::blocks(bill, wording))]) {
        files.push(File { name: as_text, bytes: markdown::render(&blocks).into_bytes() });
        files.push(File { name: as_pdf, bytes: pdf::render(&blocks)? });
    }
    Ok(files)
}

impl Audited<'_> {
    pub fn file_names(self) -> Vec<&'static str> {
        let letter = self.errors().next().map(|_| LETTER_FILES);
        letter.into_iter().flatten().chain(SUMMARY_FILES).collect()
    }
}
