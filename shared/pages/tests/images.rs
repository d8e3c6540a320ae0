use std::io::Cursor;

use countersign_pages::{FileType, Line, PageError, Recognizer, extract, read_codes, render, render_jpeg};
use image::{ImageFormat, RgbImage, Rgba, RgbaImage, imageops};
use rxing::qrcode::QRCodeWriter;
use rxing::{BarcodeFormat, Writer};
use tiff::encoder::{TiffEncoder, colortype};

use crate::support::{Canned, NoModels, Pdf, dark_corners, encoded, marked, pictures, refusal, tiff};

const TOP_LEFT: [bool; 4] = [true, false, false, false];

fn each_type() -> [(FileType, Vec<u8>); 5] {
    [
        (FileType::Jpeg, encoded(marked(), ImageFormat::Jpeg)),
        (FileType::Png, encoded(marked(), ImageFormat::Png)),
        (FileType::WebP, encoded(marked(), ImageFormat::WebP)),
        (FileType::Tiff, encoded(marked(), ImageFormat::Tiff)),
        (FileType::Heic, heifer::encode_rgb8(96, 64, &marked(), &Default::default()).unwrap()),
    ]
}

fn with_exif(jpeg: &[u8], exif: &[u8]) -> Vec<u8> {
    [&jpeg[..2], &[0xFF, 0xE1], &(exif.len() as u16 + 8).to_be_bytes(), b"Exif\0\0", exif, &jpeg[2..]].concat()
}

#[test]
fn every_image_type_is_told_by_its_content_and_decoded() {
    for (file_type, file) in each_type() {
        assert_eq!(FileType::of(&file), Some(file_type));
        let shown = pictures(&file);
        assert_eq!((shown.len(), shown[0].dimensions(), dark_corners(&shown[0])), (1, (96, 64), TOP_LEFT));
    }
}

#[test]
fn a_qr_code_is_read_only_when_it_is_asked_for() {
    let code = QRCodeWriter.encode("BCD\n002", &BarcodeFormat::QR_CODE, 200, 200).unwrap();
    let is_ink = |x, y| x < 200 && y >= 300 && code.get(x, y - 300);
    let file =
        encoded(RgbImage::from_fn(400, 500, |x, y| [if is_ink(x, y) { 60 } else { 220 }; 3].into()), ImageFormat::Jpeg);
    let mut witness = extract(&file, &Canned::new(Vec::new())).unwrap();
    assert_eq!(witness.pages[0].codes, [""; 0]);
    read_codes(&file, &mut witness).unwrap();
    assert_eq!(witness.pages[0].codes, ["BCD\n002"]);
}

#[test]
fn xml_is_told_in_each_encoding_and_has_no_pages() {
    let utf_16 = |order: fn(u16) -> [u8; 2]| "\u{FEFF}<Invoice/>".encode_utf16().flat_map(order).collect();
    for file in
        [b"\r\n <Invoice/>".to_vec(), "\u{FEFF}<Invoice/>".into(), utf_16(u16::to_le_bytes), utf_16(u16::to_be_bytes)]
    {
        assert_eq!(FileType::of(&file), Some(FileType::Xml));
        assert_eq!(extract(&file, &NoModels).unwrap().pages, []);
    }
}

#[test]
fn an_empty_or_foreign_file_says_so() {
    assert_eq!(refusal(b""), "The file is empty.");
    let archive = [b"PK\x03\x04\x14\0\0\0", Pdf::of("").bytes().as_slice()].concat();
    for file in [b"Total 12.00".as_slice(), b"\0\0\0\x14ftypavif\0\0\0\0mif1", &archive] {
        assert!(refusal(file).starts_with("The file is not a PDF"));
    }
}

#[test]
fn an_image_that_is_cut_off_is_not_half_read() {
    for (_, file) in each_type() {
        for length in [file.len() / 2, file.len() * 3 / 4] {
            assert!(refusal(&file[..length]).starts_with("The file is"));
        }
    }
    let jpeg = encoded(marked(), ImageFormat::Jpeg);
    let with_thumbnail = with_exif(&jpeg, &jpeg);
    assert!(refusal(&with_thumbnail[..with_thumbnail.len() - 20]).contains("cut off"));
    assert_eq!(pictures(&[jpeg.as_slice(), b"a motion photo's video"].concat()).len(), 1);
}

#[test]
fn the_exif_orientation_is_honoured_and_a_meaningless_one_is_not() {
    for (orientation, corner) in [(0, 0), (1, 0), (6, 1), (3, 2), (8, 3), (9, 0)] {
        let exif = [b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0".as_slice(), &[orientation], &[0; 7]].concat();
        let shown = pictures(&with_exif(&encoded(marked(), ImageFormat::Jpeg), &exif));
        assert_eq!(dark_corners(&shown[0]), [0, 1, 2, 3].map(|index| index == corner), "{orientation}");
    }
}

#[test]
fn what_is_transparent_is_white() {
    let black_on_clear = RgbaImage::from_fn(96, 64, |x, y| Rgba([0, 0, 0, 255 - marked()[(x, y)][0]]));
    assert_eq!(pictures(&encoded(black_on_clear, ImageFormat::Png)), [marked()]);
}

#[test]
fn every_page_of_a_tiff_is_read() {
    let pages = [marked(), imageops::rotate90(&marked()), imageops::rotate180(&marked())];
    let mut file = Cursor::new(Vec::new());
    let mut encoder = TiffEncoder::new(&mut file).unwrap();
    for page in &pages {
        encoder.write_image::<colortype::RGB8>(page.width(), page.height(), page).unwrap();
    }
    assert_eq!(pictures(file.get_ref()), pages);
    assert_eq!(render(file.get_ref(), 1, 0, 1000).unwrap(), pages[1]);
    assert_eq!(render(file.get_ref(), 3, 0, 1000), Err(PageError::Unreadable("The file has no page 4.".into())));
}

#[test]
fn a_fax_is_read_in_either_bit_order() {
    // Two rows in Group 3 codes, each an end-of-line mark and then runs: 2 white and 6 black; 8 white.
    let codes = ["000000000001", "0111", "0010", "000000000001", "10011", "000"].concat();
    let strip: Vec<u8> = (0..5).map(|byte| u8::from_str_radix(&codes[byte * 8..][..8], 2).unwrap()).collect();
    let reversed = strip.iter().map(|byte| byte.reverse_bits()).collect();
    for (order, strip) in [(1, strip), (2, reversed)] {
        let file = tiff(&[(256, &[8]), (257, &[2]), (258, &[1]), (259, &[3]), (262, &[0]), (266, &[order])], &strip);
        let expected = RgbImage::from_fn(8, 2, |x, y| [if y == 0 && x >= 2 { 0 } else { 255 }; 3].into());
        assert_eq!(pictures(&file), [expected]);
    }
}

#[test]
fn a_scanners_jpeg_or_indexed_tiff_is_read() {
    let jpeg = encoded(marked(), ImageFormat::Jpeg);
    let file = tiff(&[(256, &[96]), (257, &[64]), (258, &[8; 3]), (259, &[7]), (262, &[6]), (277, &[3])], &jpeg);
    assert_eq!(dark_corners(&pictures(&file)[0]), TOP_LEFT);

    let indices: Vec<u8> = marked().pixels().map(|pixel| u8::from(pixel[0] == 0)).collect();
    let palette: Vec<u16> = (0..768).map(|entry| if entry % 256 == 0 { u16::MAX } else { 0 }).collect();
    let file = tiff(&[(256, &[96]), (257, &[64]), (258, &[8]), (262, &[3]), (320, &palette)], &indices);
    assert_eq!(pictures(&file), [marked()]);
}

#[test]
fn a_page_is_rendered_turned_and_no_larger_than_asked() {
    let jpeg = render_jpeg(&encoded(marked(), ImageFormat::Png), 0, 1, 48).unwrap();
    let picture = image::load_from_memory_with_format(&jpeg, ImageFormat::Jpeg).unwrap().into_rgb8();
    assert_eq!((picture.dimensions(), dark_corners(&picture)), ((32, 48), [false, true, false, false]));
}

#[test]
fn a_panic_costs_only_that_document() {
    struct Panics;
    impl Recognizer for Panics {
        fn recognize(&self, _: &RgbImage) -> Result<Vec<Line>, PageError> {
            panic!("index out of bounds")
        }
    }
    let file = encoded(marked(), ImageFormat::Png);
    assert!(matches!(extract(&file, &Panics), Err(PageError::Unreadable(_))));
    assert!(matches!(extract(&file, &NoModels), Err(PageError::OcrUnavailable(_))));
}
