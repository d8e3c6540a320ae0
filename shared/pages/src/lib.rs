//! Turns a file into pages of words: the witness that every proposal is checked against.

mod error;
mod file_type;
mod layout;
pub mod limits;
mod line;
mod pdf;
mod qr;
mod raster;
mod recognizer;

use std::panic::{AssertUnwindSafe, catch_unwind};

use countersign_core::page::{Artwork, TextSource, Witness};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;

pub use error::PageError;
pub use file_type::FileType;
pub use hayro::kurbo::{Point, Rect, Vec2};
pub use line::{Line, PlacedWord};
pub use raster::detail::{Detail, TILE_PIXELS};
pub use raster::{area, resized};
pub use recognizer::Recognizer;
use recognizer::recognized_page;

const JPEG_QUALITY: u8 = 85;

/// What a file holds.
#[derive(Debug, Default)]
pub struct Opened {
    pub witness: Witness,
    /// The XML files attached to a PDF.
    pub xml_attachments: Vec<Vec<u8>>,
}

/// Parses a file once. This blocks, and calls `ocr` only for a page without usable text of its own.
pub fn open(bytes: &[u8], ocr: &dyn Recognizer) -> Result<Opened, PageError> {
    let (pages, xml_attachments) = contain_panic(|| match admit(bytes)? {
        FileType::Xml => Ok(Default::default()),
        FileType::Pdf => {
            let pdf = pdf::Document::open(bytes)?;
            // A damaged attachment leaves the pages.
            Ok((pdf.pages(ocr)?, contain_panic(|| Ok(pdf.xml_attachments())).unwrap_or_default()))
        }
        file_type => {
            let file = raster::Document::open(bytes, file_type)?;
            let pages = (0..file.page_count()).map(|index| recognized_page(index, &file.picture(index)?, ocr));
            Ok((pages.collect::<Result<_, _>>()?, Vec::new()))
        }
    })?;
    Ok(Opened { witness: Witness { pages }, xml_attachments })
}

/// The words on every page of a file, as [`open`] gives them.
pub fn extract(bytes: &[u8], ocr: &dyn Recognizer) -> Result<Witness, PageError> {
    Ok(open(bytes, ocr)?.witness)
}

/// Reads by OCR the artwork that [`open`] left unread in this file's `witness`. This blocks.
pub fn read_artwork(bytes: &[u8], witness: &mut Witness, ocr: &dyn Recognizer) -> Result<(), PageError> {
    if let Some(page) = witness.pages.first_mut().filter(|page| page.artwork == Some(Artwork::Unread)) {
        page.artwork = Some(Artwork::Read(contain_panic(|| pdf::Document::open(bytes)?.artwork(page, ocr))?));
    }
    Ok(())
}

/// Looks for QR codes on the first and the last scanned page of this file's `witness`. This blocks.
pub fn read_codes(bytes: &[u8], witness: &mut Witness) -> Result<(), PageError> {
    let mut scans = witness.pages.iter_mut().zip(0..).filter(|(page, _)| page.source == TextSource::Ocr);
    for (page, index) in scans.next().into_iter().chain(scans.last()) {
        let picture = render(bytes, index, 0, page.width.max(page.height))?;
        page.codes = contain_panic(|| Ok(qr::texts(&picture)))?;
    }
    Ok(())
}

/// A page, counted from 0, turned clockwise, with no side longer than `max_side` pixels.
/// With a page's own `quarter_turns`, this is the frame of its regions, up to scale.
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

/// A decoder's panic costs one document. A callback that cannot return an error unwinds with a [`PageError`].
fn contain_panic<T>(work: impl FnOnce() -> Result<T, PageError>) -> Result<T, PageError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| match payload.downcast::<PageError>() {
        Ok(error) => Err(*error),
        Err(_) => Err(PageError::unreadable("The file is damaged: its decoder failed on it.")),
    })
}
