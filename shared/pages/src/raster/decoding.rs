//! Decoding one image within the limits.

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};

use crate::error::PageError;
use crate::limits::{MAX_PIXELS, MAX_UNPACKED_BYTES, MEGAPIXEL, MIB};

pub fn check_pixels(width: u32, height: u32) -> Result<(), PageError> {
    if u64::from(width) * u64::from(height) > MAX_PIXELS {
        return Err(too_many_pixels());
    }
    Ok(())
}

pub fn decode(bytes: &[u8], format: ImageFormat) -> Result<(DynamicImage, Orientation), PageError> {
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

pub fn explain(error: ImageError) -> PageError {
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
