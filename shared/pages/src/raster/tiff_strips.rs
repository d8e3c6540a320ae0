//! The kinds of TIFF page that fax servers and office scanners write and that `image` does not read.

use std::io::Cursor;

use hayro_ccitt::{DecodeSettings, EncodingMode};
use image::{DynamicImage, GrayImage, ImageFormat, RgbImage, imageops};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::decoding::check_pixels;
use crate::error::PageError;

/// Values of the `Compression` tag.
const MODIFIED_HUFFMAN: u32 = 2;
const GROUP_3: u32 = 3;
const GROUP_4: u32 = 4;
const JPEG: u32 = 7;
/// Values of the `PhotometricInterpretation` tag.
pub const BLACK_IS_ZERO: u32 = 1;
const Y_CB_CR: u32 = 6;
const LOWEST_BIT_FIRST: u32 = 2;
const GROUP_3_OPTIONS: Tag = Tag::Unknown(292);

pub type Tags<'a> = Decoder<Cursor<&'a [u8]>>;

/// The first page of `bytes`, or `None` where it is of another kind.
pub fn decode(bytes: &[u8], tags: &mut Tags) -> Result<Option<DynamicImage>, PageError> {
    let (width, height) = tags.dimensions().map_err(explain)?;
    check_pixels(width, height)?;
    let Ok(offsets) = tags.get_tag_u64_vec(Tag::StripOffsets) else { return Ok(None) };
    let lengths = tags.get_tag_u64_vec(Tag::StripByteCounts).map_err(explain)?;
    let strip = |(offset, length): (&u64, &u64)| bytes.get(*offset as usize..)?.get(..*length as usize);
    let strips: Vec<&[u8]> =
        offsets.iter().zip(&lengths).map(strip).collect::<Option<_>>().ok_or_else(PageError::cut_off)?;
    if strips.iter().map(|strip| strip.len()).sum::<usize>() > bytes.len() {
        return Err(PageError::damaged("its strips overlap"));
    }
    match (number(tags, Tag::Compression), number(tags, Tag::PhotometricInterpretation)) {
        (MODIFIED_HUFFMAN | GROUP_3 | GROUP_4, _) => fax(&strips, width, height, tags).map(Some),
        (JPEG, Y_CB_CR) => jpeg(&strips, width, height, tags).map(Some),
        _ => Ok(None),
    }
}

/// 0 where the tag is absent.
pub fn number(tags: &mut Tags, tag: Tag) -> u32 {
    tags.get_tag_u32(tag).unwrap_or(0)
}

fn fax(strips: &[&[u8]], width: u32, height: u32, tags: &mut Tags) -> Result<DynamicImage, PageError> {
    let compression = number(tags, Tag::Compression);
    let encoding = match (compression, number(tags, GROUP_3_OPTIONS) & 1) {
        (GROUP_4, _) => EncodingMode::Group4,
        (GROUP_3, 1) => EncodingMode::Group3_2D,
        _ => EncodingMode::Group3_1D,
    };
    let reversed = number(tags, Tag::FillOrder) == LOWEST_BIT_FIRST;
    let ground = if number(tags, Tag::PhotometricInterpretation) == BLACK_IS_ZERO { 0 } else { u8::MAX };
    let rows_per_strip = tags.get_tag_u32(Tag::RowsPerStrip).unwrap_or(height).max(1);
    let mut page = FaxPage { width, ground, pixels: Vec::new() };
    for (strip, top) in strips.iter().zip((0..height).step_by(rows_per_strip as usize)) {
        let settings = DecodeSettings {
            columns: width,
            rows: rows_per_strip.min(height - top),
            end_of_block: true,
            end_of_line: compression == GROUP_3,
            rows_are_byte_aligned: compression == MODIFIED_HUFFMAN,
            encoding,
            strict: false,
            cancel: None,
        };
        let data: Vec<u8> = strip.iter().map(|byte| if reversed { byte.reverse_bits() } else { *byte }).collect();
        hayro_ccitt::decode(&data, &mut page, &settings).map_err(PageError::damaged)?;
    }
    GrayImage::from_raw(width, height, page.pixels).map(DynamicImage::from).ok_or_else(PageError::cut_off)
}

struct FaxPage {
    width: u32,
    /// What the fax codes call white.
    ground: u8,
    pixels: Vec<u8>,
}

impl hayro_ccitt::Decoder for FaxPage {
    fn push_row(&mut self, changes: &[u32]) {
        let (start, mut shade) = (self.pixels.len(), self.ground);
        for end in changes.iter().chain([&self.width]) {
            self.pixels.resize(start + (*end).min(self.width) as usize, shade);
            shade = !shade;
        }
    }
}

/// Each strip is a JPEG file, whose tables may be kept once for all of them.
fn jpeg(strips: &[&[u8]], width: u32, height: u32, tags: &mut Tags) -> Result<DynamicImage, PageError> {
    let tables = tags.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default();
    let head = tables.strip_suffix(&[0xFF, 0xD9]).unwrap_or(&[0xFF, 0xD8]);
    let mut page = RgbImage::new(width, height);
    let mut top = 0;
    for strip in strips {
        let (part, _) = super::decode(&[head, strip.get(2..).unwrap_or_default()].concat(), ImageFormat::Jpeg)?;
        if top >= height || part.width() > 2 * width {
            return Err(PageError::damaged("its strips are larger than its page"));
        }
        let part = part.into_rgb8();
        imageops::replace(&mut page, &part, 0, top.into());
        top += part.height();
    }
    if top < height { Err(PageError::cut_off()) } else { Ok(page.into()) }
}

pub fn explain(error: tiff::TiffError) -> PageError {
    match error {
        tiff::TiffError::IoError(_) => PageError::cut_off(),
        other => PageError::damaged(other),
    }
}
