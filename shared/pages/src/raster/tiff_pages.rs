//! The pages of a TIFF file.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, RgbImage};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::tiff_strips::{self, Tags, explain, number};
use crate::error::PageError;
use crate::limits::MAX_SCANNED_PAGES;

/// The bits of `NewSubfileType` that mark a thumbnail or a mask.
const NOT_A_PAGE: u32 = 0b101;
/// The value of `PhotometricInterpretation` for indexed colour.
const PALETTE: u32 = 3;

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
            let kind = number(&mut decoder, Tag::NewSubfileType);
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
        let mut tags = Decoder::new(Cursor::new(copy.as_slice())).map_err(explain)?;
        let orientation =
            Orientation::from_exif(number(&mut tags, Tag::Orientation) as u8).unwrap_or(Orientation::NoTransforms);
        let image = match tiff_strips::decode(&copy, &mut tags)? {
            Some(image) => image,
            None => match palette(&mut tags) {
                Some(palette) => decode_indexed(copy, offset as usize, &palette)?,
                None => super::decoding::decode(&copy, ImageFormat::Tiff)?.0,
            },
        };
        Ok((image, orientation))
    }
}

/// All the reds, then the greens, then the blues, for an index of 8 bits.
fn palette(tags: &mut Tags) -> Option<[u16; 3 * 256]> {
    let map =
        tags.get_tag_u16_vec(Tag::ColorMap).ok().filter(|_| number(tags, Tag::PhotometricInterpretation) == PALETTE);
    map?.try_into().ok()
}

/// `image` reads no indexed page, so the page is relabelled as grey and its greys are looked up.
fn decode_indexed(mut file: Vec<u8>, directory: usize, palette: &[u16; 3 * 256]) -> Result<DynamicImage, PageError> {
    // The directory entry of `PhotometricInterpretation`, in either byte order, up to the byte of its value.
    let entry: &[u8] =
        if file.starts_with(b"II") { &[6, 1, 3, 0, 1, 0, 0, 0, 3] } else { &[1, 6, 0, 3, 0, 0, 0, 1, 0, 3] };
    if let Some(found) = memchr::memmem::find(&file[directory..], entry) {
        file[directory + found + entry.len() - 1] = tiff_strips::BLACK_IS_ZERO as u8;
    }
    let indices = super::decoding::decode(&file, ImageFormat::Tiff)?.0.into_luma8();
    let colour = |x, y| [0, 256, 512].map(|first| (palette[first + usize::from(indices[(x, y)][0])] >> 8) as u8).into();
    Ok(RgbImage::from_fn(indices.width(), indices.height(), colour).into())
}
