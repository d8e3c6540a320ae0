//! The parser unpacks a stream whole, with no limit. These checks measure each one first, without keeping it.

use std::io::{self, Write};

use flate2::bufread::DeflateDecoder;
use hayro::hayro_syntax::object::{Object, Stream};
use hayro::hayro_syntax::{Filter, Pdf};
use memchr::memmem;

use crate::error::PageError;
use crate::limits::{MAX_PDF_CONTENT_BYTES, MAX_PDF_IMAGE_BYTES, MAX_UNPACKED_BYTES, MIB};
use crate::raster::check_pixels;

const MAX_RUN_LENGTH_RATIO: usize = 64;
const ZLIB_HEADER_BYTES: usize = 2;

/// Before parsing, which already unpacks the streams that hold the file's index and objects.
pub fn check_file(bytes: &[u8]) -> Result<(), PageError> {
    let mut content = Meter::new(MAX_PDF_CONTENT_BYTES);
    let mut rest = bytes;
    while let Some(found) = memmem::find(rest, b"stream") {
        let (dictionary, data) = rest.split_at(found + b"stream".len());
        if memmem::find(dictionary, b"/ObjStm").is_some() || memmem::find(dictionary, b"/XRef").is_some() {
            content.inflate(data.trim_ascii_start());
            content.check("The PDF's content unpacks to more than")?;
        }
        rest = data;
    }
    Ok(())
}

pub fn check_objects(pdf: &Pdf) -> Result<(), PageError> {
    let (mut content, mut images) = (Meter::new(MAX_PDF_CONTENT_BYTES), Meter::new(MAX_PDF_IMAGE_BYTES));
    for object in pdf.objects() {
        let Object::Stream(stream) = object else { continue };
        if let (Some(width), Some(height)) = (stream.dict().get("Width"), stream.dict().get("Height")) {
            check_pixels(width, height)?;
            let mut image = Meter::new(MAX_UNPACKED_BYTES);
            image.unpack(&stream)?;
            image.check("An image unpacks to more than")?;
            images.total += image.total;
            images.check("The PDF's images unpack to more than")?;
        } else {
            content.unpack(&stream)?;
            content.check("The PDF's content unpacks to more than")?;
        }
    }
    Ok(())
}

/// Counts what is written to it, and fails past its limit, which stops the decoder that writes.
/// The decoders' own errors are ignored: damaged data counts up to the damage, which is what the parser keeps of it.
struct Meter {
    total: usize,
    limit: usize,
}

impl Meter {
    fn new(limit: usize) -> Self {
        Self { total: 0, limit }
    }

    fn check(&self, subject: &str) -> Result<(), PageError> {
        if self.total > self.limit { Err(PageError::past_limit(subject, self.limit / MIB, "MiB")) } else { Ok(()) }
    }

    fn unpack(&mut self, stream: &Stream) -> Result<(), PageError> {
        let packs =
            |filter: &Filter| matches!(filter, Filter::FlateDecode | Filter::LzwDecode | Filter::RunLengthDecode);
        let filters = stream.filters();
        if filters.iter().filter(|filter| packs(filter)).count() > 1 {
            return Err(PageError::unreadable("A part of the PDF is compressed twice over. Save it as a PDF again."));
        }
        let mut data = stream.raw_data();
        for filter in filters {
            match filter {
                Filter::Ascii85Decode => data = from_base_85(&data).into(),
                Filter::AsciiHexDecode => data = from_hex(&data).into(),
                Filter::FlateDecode => self.inflate(&data),
                Filter::LzwDecode => {
                    let mut decoder = weezl::decode::Decoder::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                    let _ = decoder.into_stream(&mut *self).decode_all(&*data);
                }
                Filter::RunLengthDecode => self.total += data.len() * MAX_RUN_LENGTH_RATIO,
                _ => {}
            }
        }
        Ok(())
    }

    /// The parser takes the data with its zlib header or without.
    fn inflate(&mut self, data: &[u8]) {
        let has_header = matches!(data, [a, b, ..] if a & 0x0F == 8 && u16::from_be_bytes([*a, *b]).is_multiple_of(31));
        let _ = io::copy(&mut DeflateDecoder::new(&data[if has_header { ZLIB_HEADER_BYTES } else { 0 }..]), self);
    }
}

impl Write for Meter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.total += bytes.len();
        if self.total > self.limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Without the last few bytes, which make no difference to a measurement.
fn from_base_85(text: &[u8]) -> Vec<u8> {
    let digits = text.iter().flat_map(|digit| if *digit == b'z' { b"!!!!!" } else { std::slice::from_ref(digit) });
    let digits: Vec<u8> = digits.copied().filter(|digit| (b'!'..=b'u').contains(digit)).collect();
    let word = |group: &[u8; 5]| group.iter().fold(0_u64, |word, digit| word * 85 + u64::from(digit - b'!')) as u32;
    digits.as_chunks().0.iter().flat_map(|group| word(group).to_be_bytes()).collect()
}

fn from_hex(text: &[u8]) -> Vec<u8> {
    let digits: Vec<u8> = text.iter().filter_map(|digit| Some(char::from(*digit).to_digit(16)? as u8)).collect();
    digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
}
