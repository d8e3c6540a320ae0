//! The pages of a TIFF file.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use tiff::TiffError;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use crate::PageError;
use crate::limits::MAX_SCANNED_PAGES;

/// The bits of `NewSubfileType` that mark a thumbnail or a mask.
const NOT_A_PAGE: u32 = 0b101;

pub struct TiffPages<'a> {
    bytes: &'a [u8],
    /// Where each page's directory starts.
    offsets: Vec<u64>,
}

impl<'a> TiffPages<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, PageError> {
        let mut decoder = Decoder::new(Cursor::new(bytes)).map_err(explain)?;
        let mut offsets = Vec::new();
        loop {
            let kind = decoder.get_tag_u32(Tag::NewSubfileType).unwrap_or(0);
            if offsets.is_empty() || kind & NOT_A_PAGE == 0 {
                offsets.extend(decoder.ifd_pointer().map(|pointer| pointer.0));
            }
            if offsets.len() > MAX_SCANNED_PAGES {
                return Err(PageError::past_limit("The file has more than", MAX_SCANNED_PAGES, "scanned pages"));
            }
            if !decoder.more_images() {
                return Ok(Self { bytes, offsets });
            }
            decoder.next_image().map_err(explain)?;
        }
    }

    pub fn count(&self) -> u32 {
        self.offsets.len() as u32
    }

    /// `image` knows the colour types but reads only a first page, so it gets a copy that begins with this one.
    pub fn decode(&self, index: u32) -> Result<(DynamicImage, Orientation), PageError> {
        let offset = *self.offsets.get(index as usize).ok_or(PageError::no_such_page(index))?;
        let mut copy = self.bytes.to_vec();
        match copy.as_mut_slice() {
            [b'I', b'I', 42, 0, rest @ ..] => rest[..4].copy_from_slice(&(offset as u32).to_le_bytes()),
            [b'M', b'M', 0, 42, rest @ ..] => rest[..4].copy_from_slice(&(offset as u32).to_be_bytes()),
            [b'I', b'I', rest @ ..] => rest[6..14].copy_from_slice(&offset.to_le_bytes()),
            big_endian => big_endian[8..16].copy_from_slice(&offset.to_be_bytes()),
        }
        super::decode(&copy, ImageFormat::Tiff)
    }
}

fn explain(error: TiffError) -> PageError {
    match error {
        TiffError::IoError(_) => PageError::cut_off(),
        other => PageError::damaged(other),
    }
}
