//! Image files as upright pictures on white.

mod decoding;
pub mod detail;
mod resize;
mod tiff_pages;
mod tiff_strips;

use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat, RgbImage, RgbaImage};

use crate::error::PageError;
use crate::file_type::FileType;
use crate::limits::MAX_PIXELS;
pub use decoding::check_pixels;
use decoding::{decode, explain};
pub use resize::{area, resized};
use tiff_pages::TiffPages;

/// A4 at 290 dpi. A picture with a multiple of this is reduced as soon as it is decoded.
const ENOUGH_SHORT_SIDE_PIXELS: u32 = 2400;

pub enum Document<'a> {
    Single(&'a [u8], ImageFormat),
    Heic(&'a [u8]),
    Tiff(TiffPages<'a>),
}

impl<'a> Document<'a> {
    pub fn open(bytes: &'a [u8], file_type: FileType) -> Result<Self, PageError> {
        match file_type {
            FileType::Tiff => TiffPages::open(bytes).map(Self::Tiff),
            FileType::Heic => Ok(Self::Heic(bytes)),
            FileType::Jpeg if !jpeg_is_whole(bytes) => Err(PageError::cut_off()),
            FileType::WebP if !webp_is_whole(bytes) => Err(PageError::cut_off()),
            _ => Ok(Self::Single(bytes, image::guess_format(bytes).map_err(explain)?)),
        }
    }

    pub fn page_count(&self) -> u32 {
        match self {
            Self::Tiff(pages) => pages.count(),
            _ => 1,
        }
    }

    pub fn picture(&self, index: u32) -> Result<RgbImage, PageError> {
        let (image, orientation) = match self {
            Self::Tiff(pages) => pages.decode(index)?,
            _ if index > 0 => return Err(PageError::no_such_page(index)),
            Self::Single(bytes, format) => decode(bytes, *format)?,
            Self::Heic(bytes) => (decode_heic(bytes)?, Orientation::NoTransforms),
        };
        let mut image = DynamicImage::from(reduce(on_white(image))?);
        image.apply_orientation(orientation);
        Ok(image.into_rgb8())
    }
}

/// Reduces a picture until no side is longer than `max_side`.
pub fn fit(picture: RgbImage, max_side: u32) -> Result<RgbImage, PageError> {
    let scale = f64::from(max_side) / f64::from(picture.width().max(picture.height()));
    if scale >= 1.0 {
        return Ok(picture);
    }
    let side = |pixels: u32| (f64::from(pixels) * scale).round() as u32;
    let (width, height) = (side(picture.width()), side(picture.height()));
    resized(&picture, area(&picture), width, height)
}

fn decode_heic(bytes: &[u8]) -> Result<DynamicImage, PageError> {
    let options = heifer::Options { max_pixels: MAX_PIXELS, ..Default::default() };
    let image = heifer::decode_rgba8(bytes, &options).map_err(PageError::damaged)?;
    let (width, height) = (image.width, image.height);
    let image = if image.has_alpha {
        RgbaImage::from_raw(width, height, image.data).map(DynamicImage::from)
    } else {
        RgbImage::from_raw(width, height, image.into_rgb8()).map(DynamicImage::from)
    };
    image.ok_or_else(PageError::cut_off)
}

fn reduce(picture: RgbImage) -> Result<RgbImage, PageError> {
    match picture.width().min(picture.height()) / ENOUGH_SHORT_SIDE_PIXELS {
        0 | 1 => Ok(picture),
        factor => resized(&picture, area(&picture), picture.width() / factor, picture.height() / factor),
    }
}

/// What is transparent is paper, whatever colour the file keeps there.
fn on_white(image: DynamicImage) -> RgbImage {
    if !image.color().has_alpha() {
        return image.into_rgb8();
    }
    let image = image.into_rgba8();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = image.get_pixel(x, y).0;
        [red, green, blue].map(|value| 255 - (u16::from(255 - value) * u16::from(alpha) / 255) as u8).into()
    })
}

/// The decoder fills a missing end with grey, which could hide a tip or a second total.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: &[u8] = &[0xFF, 0xD9];
    // Segments are skipped by their length, since a thumbnail in one has an end marker of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    loop {
        rest = match rest {
            [] => return false,
            [0xFF, START_OF_SCAN, scans @ ..] => return memchr::memmem::find(scans, END_OF_IMAGE).is_some(),
            [0xFF, 0xC0..=0xFE, high, low, ..] => {
                rest.get(2 + usize::from(u16::from_be_bytes([*high, *low]))..).unwrap_or_default()
            }
            [_, after_padding @ ..] => after_padding,
        }
    }
}

fn webp_is_whole(bytes: &[u8]) -> bool {
    matches!(bytes, [_, _, _, _, a, b, c, d, body @ ..] if u32::from_le_bytes([*a, *b, *c, *d]) as usize <= body.len())
}
