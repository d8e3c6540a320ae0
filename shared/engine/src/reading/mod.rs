//! From a file's bytes to its extraction. Nothing here looks at the books.

pub(crate) mod extracting;
pub(crate) mod opening;
mod readers;
pub(crate) mod upload;

pub use readers::{Reader, ReaderName, Readers};
pub use upload::{Content, Upload};
