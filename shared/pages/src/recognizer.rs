//! OCR, which another crate provides.

use countersign_core::page::{Page, TextSource};
use image::RgbImage;

use crate::error::PageError;
use crate::layout;
use crate::line::Line;

/// Finds and reads the text in a picture of a page.
pub trait Recognizer: Send + Sync {
    /// The lines of text in any order, in the picture's pixels, whichever way up the page lies.
    fn recognize(&self, picture: &RgbImage) -> Result<Vec<Line>, PageError>;
}

pub(crate) fn recognized_page(index: u32, picture: &RgbImage, ocr: &dyn Recognizer) -> Result<Page, PageError> {
    Ok(layout::page(index, picture.dimensions(), ocr.recognize(picture)?, TextSource::Ocr))
}
