//! The QR codes in a picture of a page.

use image::RgbImage;
use rxing::common::HybridBinarizer;
use rxing::multi::MultipleBarcodeReader;
use rxing::qrcode::cpp_port::QrReader;
use rxing::{BinaryBitmap, DecodeHints, Luma8LuminanceSource};

/// A receipt has one for the tax office, and a few that advertise.
const MAX_CODES: usize = 4;

pub fn texts(picture: &RgbImage) -> Vec<String> {
    let green = picture.pixels().map(|pixel| pixel.0[1]).collect();
    let Ok(source) = Luma8LuminanceSource::new(green, picture.width(), picture.height()) else { return Vec::new() };
    let hints = DecodeHints { TryHarder: Some(true), ..DecodeHints::default() };
    let found = QrReader.decode_multiple_with_hints(&mut BinaryBitmap::new(HybridBinarizer::new(source)), &hints);
    found.into_iter().flatten().take(MAX_CODES).map(|code| code.getText().to_owned()).collect()
}
