//! Each file here is refused before it is decoded, and before any OCR.

use std::io::Cursor;

use countersign_pages::limits::{MAX_FILE_BYTES, MAX_PAGES, MAX_SCANNED_PAGES};
use countersign_pages::render;
use image::ImageFormat;
use tiff::encoder::{TiffEncoder, colortype};

use crate::support::{DRAW_SCAN, Pdf, deflated, encoded, marked, refusal, stream, tiff};

#[test]
fn too_many_bytes() {
    let mut file = encoded(marked(), ImageFormat::Jpeg);
    file.resize(MAX_FILE_BYTES + 1, 0);
    assert_eq!(refusal(&file), "The file is larger than the limit of 50 MiB.");
}

#[test]
fn too_many_pixels() {
    let mut jpeg = encoded(marked(), ImageFormat::Jpeg);
    let frame = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xF0);
    let fax = tiff(&[(256, &[60_000]), (257, &[60_000]), (258, &[1]), (259, &[4]), (262, &[0])], &[0xFF; 100]);
    let entries = "/Subtype /Image /Width 60000 /Height 60000 /ColorSpace /DeviceGray /BitsPerComponent 1";
    let pdf = Pdf { objects: vec![stream(entries, b"")], ..Pdf::with_scan(DRAW_SCAN) }.bytes();
    let inline = Pdf::of("BI /W 60000 /H 60000 /BPC 1 /CS /G /F /AHx ID 00> EI").bytes();
    for file in [jpeg, fax, pdf, inline] {
        assert_eq!(refusal(&file), "An image has more than the limit of 120 megapixels.");
    }
}

#[test]
fn too_many_pages() {
    let text = Pdf { contents: vec![String::new(); MAX_PAGES + 1], ..Pdf::default() };
    assert_eq!(refusal(&text.bytes()), "The PDF has more than the limit of 300 pages.");

    let scans = Pdf { contents: vec![DRAW_SCAN.to_owned(); MAX_SCANNED_PAGES + 1], ..Pdf::with_scan("") };
    let mut tiff = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut tiff).unwrap();
    (0..=MAX_SCANNED_PAGES).for_each(|_| encoder.write_image::<colortype::Gray8>(1, 1, &[0]).unwrap());
    for file in [scans.bytes(), tiff.into_inner()] {
        assert_eq!(refusal(&file), "The file has more than the limit of 30 scanned pages.");
    }
}

#[test]
fn a_stream_that_unpacks_too_far() {
    let packed = deflated(&vec![b' '; 1 << 20], 201);
    let as_hex: String = packed.iter().map(|byte| format!("{byte:02x}")).collect();
    for object in [
        stream("/Filter /FlateDecode", &packed),
        stream("/Type /ObjStm /N 1 /First 0 /Filter /FlateDecode", &packed),
        stream("/Filter [/ASCIIHexDecode /FlateDecode]", as_hex.as_bytes()),
    ] {
        let pdf = Pdf { objects: vec![object], ..Pdf::of("") };
        assert_eq!(refusal(&pdf.bytes()), "The PDF's content unpacks to more than the limit of 200 MiB.");
    }
    let twice = stream("/Filter [/FlateDecode /FlateDecode]", &deflated(&packed, 1));
    assert!(refusal(&Pdf { objects: vec![twice], ..Pdf::of("") }.bytes()).contains("compressed twice"));
}

#[test]
fn forms_that_multiply_each_other() {
    let form = |number: usize| {
        let entries = format!("/Subtype /Form /BBox [0 0 9 9] /Resources << /XObject << /X {} 0 R >> >>", number + 1);
        stream(&entries, if number == 12 { "0 0 1 1 re f ".repeat(10) } else { "/X Do ".repeat(10) }.as_bytes())
    };
    let pdf = Pdf { objects: (3..=12).map(form).collect(), resources: "/XObject << /X 3 0 R >>", ..Pdf::of("/X Do") };
    assert_eq!(refusal(&pdf.bytes()), "A page has more than the limit of 500000 characters and shapes.");
    assert!(render(&pdf.bytes(), 0, 0, 100).is_err());
}
