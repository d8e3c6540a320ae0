//! The parser unpacks a stream whole, with no limit. These checks measure each one first, without keeping it.

use std::io::Read;

use flate2::read::{DeflateDecoder, ZlibDecoder};
use hayro::hayro_syntax::object::{Object, Stream};
use hayro::hayro_syntax::{Filter, Pdf};
use memchr::memmem;

use crate::PageError;
use crate::limits::{MAX_UNPACKED_BYTES, MAX_UNPACKED_PDF_BYTES, MIB};
use crate::raster::check_pixels;

/// Deflate cannot pack tighter than this.
const MAX_DEFLATE_RATIO: usize = 1032;

/// Before parsing, which already unpacks the streams that hold the file's index and objects.
pub fn check_file(bytes: &[u8]) -> Result<(), PageError> {
    let mut budget = Budget(MAX_UNPACKED_PDF_BYTES);
    let mut position = 0;
    while let Some(found) = memmem::find(&bytes[position..], b"stream") {
        let is_index = [b"/ObjStm".as_slice(), b"/XRef"].iter().any(|name| {
            let dictionary = &bytes[position..position + found];
            memmem::find(dictionary, name).is_some()
        });
        position += found + b"stream".len();
        if is_index {
            budget.spend(measure(ZlibDecoder::new(bytes[position..].trim_ascii_start())))?;
        }
    }
    Ok(())
}

pub fn check_objects(pdf: &Pdf) -> Result<(), PageError> {
    let mut budget = Budget(MAX_UNPACKED_PDF_BYTES);
    for object in pdf.objects() {
        if let Object::Stream(stream) = object {
            let side = |key: &str| stream.dict().get::<u32>(key).unwrap_or(0);
            check_pixels(side("Width"), side("Height"))?;
            budget.spend(unpacked_size(&stream))?;
        }
    }
    Ok(())
}

/// The bytes that the rest of the file's streams may unpack to.
struct Budget(usize);

impl Budget {
    fn spend(&mut self, bytes: usize) -> Result<(), PageError> {
        if bytes > MAX_UNPACKED_BYTES {
            return Err(PageError::past_limit(
                "A part of the PDF unpacks to more than",
                MAX_UNPACKED_BYTES / MIB,
                "MiB",
            ));
        }
        let too_large = || PageError::past_limit("The PDF unpacks to more than", MAX_UNPACKED_PDF_BYTES / MIB, "MiB");
        self.0 = self.0.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

fn unpacked_size(stream: &Stream) -> usize {
    let raw = stream.raw_data();
    match stream.filters().as_slice() {
        [Filter::FlateDecode] if raw.len() > MAX_UNPACKED_BYTES / MAX_DEFLATE_RATIO => {
            measure(DeflateDecoder::new(raw.get(2..).unwrap_or_default()))
        }
        _ => raw.len(),
    }
}

/// Stops just past the limit. Damaged data counts up to the damage, which is what the parser keeps of it.
fn measure(mut unpacked: impl Read) -> usize {
    let mut buffer = vec![0; 1 << 16];
    let mut total = 0;
    while let Ok(count @ 1..) = unpacked.read(&mut buffer) {
        total += count;
        if total > MAX_UNPACKED_BYTES {
            break;
        }
    }
    total
}
