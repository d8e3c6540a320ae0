//! Rates, orders and deliveries from CSV as spreadsheets save it.
//!
//! A file is read whole or refused with the row and the cause, so nothing is ever half imported.

mod dates;
mod numbers;
mod orders;
mod rates;
mod table;

pub use orders::{deliveries, orders};
pub use rates::rates;

/// The ECB's whole history is 2 MB, and 100,000 order lines are about 9 MB.
pub const MAX_FILE_BYTES: usize = 16_000_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImportError {
    #[error("the file has {0} bytes, and the limit is {MAX_FILE_BYTES}: split it")]
    TooLarge(usize),
    #[error(
        "line {0} is not UTF-8 text: save the file as UTF-8 (in a spreadsheet, as \"CSV UTF-8\"), and unpack it if it is a ZIP"
    )]
    Encoding(usize),
    #[error("the file has no header with {0}")]
    Header(String),
    #[error("the file has no rows below its header")]
    Empty,
    /// `row` counts lines from the top of the file.
    #[error("row {row}: {cause}")]
    Row { row: u64, cause: String },
}

/// UTF-8, or the encoding that a byte order mark names.
pub fn text(bytes: &[u8]) -> Result<String, ImportError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::TooLarge(bytes.len()));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        let line = text.lines().take_while(|line| !line.contains(['\0', char::REPLACEMENT_CHARACTER])).count() + 1;
        return Err(ImportError::Encoding(line));
    }
    Ok(text.into_owned())
}
