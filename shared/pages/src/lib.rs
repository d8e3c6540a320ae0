//! Turns a file into pages of words: the witness that every proposal is checked against.

mod error;
mod file_type;
mod layout;
pub mod limits;
mod line;
mod pdf;
mod raster;

use std::panic::{AssertUnwindSafe, catch_unwind};

use countersign_core::page::{Page, TextSource, Witness};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;

pub use error::PageError;
pub use file_type::FileType;
pub use hayro::kurbo::{Point, Rect, Vec2};
pub use line::{Line, PlacedWord};
pub use raster::detail::{Detail, TILE_PIXELS};
pub use raster::{area, resized};

const JPEG_QUALITY: u8 = 85;

/// Finds and reads the text in a picture of a page.
pub trait Recognizer: Send + Sync {
    /// The lines of text in any order, in the picture's pixels, whichever way up the page lies.
    fn recognize(&self, picture: &RgbImage) -> Result<Vec<Line>, PageError>;
}

/// The words on every page of a file. This blocks, and calls `ocr` only for a page without usable text of its own.
pub fn extract(bytes: &[u8], ocr: &dyn Recognizer) -> Result<Witness, PageError> {
    let pages = contain_panic(|| match admit(bytes)? {
        FileType::Xml => Ok(Vec::new()),
        FileType::Pdf => pdf::Document::open(bytes)?.pages(ocr),
        file_type => {
            let file = raster::Document::open(bytes, file_type)?;
            (0..file.page_count()).map(|index| recognized_page(index, &file.picture(index)?, ocr)).collect()
        }
    })?;
    Ok(Witness { pages })
}

/// The XML files attached to a PDF. Any other file has none, and so has a PDF that `extract` refuses to open.
pub fn xml_attachments(bytes: &[u8]) -> Vec<Vec<u8>> {
    contain_panic(|| match admit(bytes)? {
        FileType::Pdf => Ok(pdf::Document::open(bytes)?.xml_attachments()),
        _ => Ok(Vec::new()),
    })
    .unwrap_or_default()
}

/// A page, counted from 0, turned clockwise, with no side longer than `max_side` pixels.
/// With a [`Page`]'s own `quarter_turns`, this is the frame of its regions, up to scale.
pub fn render(bytes: &[u8], page: u32, quarter_turns: u8, max_side: u32) -> Result<RgbImage, PageError> {
    let picture = contain_panic(|| match admit(bytes)? {
        FileType::Xml => Err(PageError::unreadable("An XML file has no page to show.")),
        FileType::Pdf => pdf::Document::open(bytes)?.picture(page, max_side),
        file_type => raster::fit(raster::Document::open(bytes, file_type)?.picture(page)?, max_side),
    })?;
    Ok(match quarter_turns % 4 {
        1 => image::imageops::rotate90(&picture),
        2 => image::imageops::rotate180(&picture),
        3 => image::imageops::rotate270(&picture),
        _ => picture,
    })
}

/// [`render`], as a JPEG file.
pub fn render_jpeg(bytes: &[u8], page: u32, quarter_turns: u8, max_side: u32) -> Result<Vec<u8>, PageError> {
    let picture = render(bytes, page, quarter_turns, max_side.min(u16::MAX.into()))?;
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY).encode_image(&picture).map_err(PageError::damaged)?;
    Ok(jpeg)
}

fn admit(bytes: &[u8]) -> Result<FileType, PageError> {
    if bytes.is_empty() {
        return Err(PageError::unreadable("The file is empty."));
    }
    if bytes.len() > limits::MAX_FILE_BYTES {
        return Err(PageError::past_limit("The file is larger than", limits::MAX_FILE_BYTES / limits::MIB, "MiB"));
    }
    FileType::of(bytes)
        .ok_or_else(|| PageError::unreadable("The file is not a PDF, JPEG, PNG, WebP, TIFF, HEIC or XML file."))
}

fn recognized_page(index: u32, picture: &RgbImage, ocr: &dyn Recognizer) -> Result<Page, PageError> {
    Ok(layout::page(index, picture.dimensions(), ocr.recognize(picture)?, TextSource::Ocr))
}

/// A decoder's panic costs one document. A callback that cannot return an error unwinds with a [`PageError`].
fn contain_panic<T>(work: impl FnOnce() -> Result<T, PageError>) -> Result<T, PageError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| match payload.downcast::<PageError>() {
        Ok(error) => Err(*error),
        Err(_) => Err(PageError::unreadable("The file is damaged: its decoder failed on it.")),
    })
}
