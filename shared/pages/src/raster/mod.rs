//! Image files as upright pictures on white.

pub mod detail;
mod resize;
mod tiff_pages;
mod tiff_strips;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, RgbImage, RgbaImage};

use crate::limits::{MAX_PIXELS, MAX_UNPACKED_BYTES, MEGAPIXEL, MIB};
use crate::{FileType, PageError};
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

pub fn check_pixels(width: u32, height: u32) -> Result<(), PageError> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(too_many_pixels());
    }
    Ok(())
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

fn decode(bytes: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation), PageError> {
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(explain)?;
    let (width, height) = decoder.dimensions();
    check_pixels(width, height)?;
    if decoder.total_bytes() > MAX_UNPACKED_BYTES as u64 {
        return Err(too_large_unpacked());
    }
    // Cameras write 0 and other values outside the standard; the text itself then shows which way is up.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    Ok((DynamicImage::from_decoder(decoder).map_err(explain)?, orientation))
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

fn explain(error: ImageError) -> PageError {
    match error {
        ImageError::Limits(_) => too_large_unpacked(),
        // The bytes are in memory, so the only way to fail at reading them is to run out.
        ImageError::IoError(cause) if cause.kind() == std::io::ErrorKind::UnexpectedEof => PageError::cut_off(),
        other => PageError::damaged(other),
    }
}

fn too_many_pixels() -> PageError {
    PageError::past_limit("An image has more than", MAX_PIXELS / MEGAPIXEL, "megapixels")
}

fn too_large_unpacked() -> PageError {
    PageError::past_limit("An image unpacks to more than", MAX_UNPACKED_BYTES / MIB, "MiB")
}
