/// PDF readers accept other bytes before the header, within this many.
const PDF_HEADER_WINDOW_BYTES: usize = 1024;
const HEIC_BRANDS: [&[u8]; 5] = [b"heic", b"heix", b"heim", b"heis", b"hevc"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileType {
    Jpeg,
    Png,
    WebP,
    Tiff,
    Heic,
    Pdf,
    Xml,
}

impl FileType {
    /// The content gives the type; a file's name is no evidence.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match bytes {
            [0xFF, 0xD8, 0xFF, ..] => Some(Self::Jpeg),
            [0x89, b'P', b'N', b'G', ..] => Some(Self::Png),
            [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(Self::WebP),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(Self::Tiff),
            [0, 0, 0, size, b'f', b't', b'y', b'p', brands @ ..] => {
                let mut brands = brands.chunks(4).take(usize::from(size.saturating_sub(8)) / 4);
                brands.any(|brand| HEIC_BRANDS.contains(&brand)).then_some(Self::Heic)
            }
            _ if has_pdf_header(bytes) => Some(Self::Pdf),
            _ => starts_with_tag(bytes).then_some(Self::Xml),
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Jpeg => "image/jpeg",
            Self::Png => "image/png",
            Self::WebP => "image/webp",
            Self::Tiff => "image/tiff",
            Self::Heic => "image/heic",
            Self::Pdf => "application/pdf",
            Self::Xml => "application/xml",
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Jpeg => "jpg",
            Self::Png => "png",
            Self::WebP => "webp",
            Self::Tiff => "tiff",
            Self::Heic => "heic",
            Self::Pdf => "pdf",
            Self::Xml => "xml",
        }
    }
}

/// An archive that stores a PDF uncompressed shows its header too, but after binary fields that hold zeros.
fn has_pdf_header(bytes: &[u8]) -> bool {
    let mut before_zero = bytes.windows(5).take(PDF_HEADER_WINDOW_BYTES).take_while(|window| window[0] != 0);
    before_zero.any(|window| window == b"%PDF-")
}

/// Skipping zero bytes makes UTF-16 of either byte order look like ASCII.
fn starts_with_tag(bytes: &[u8]) -> bool {
    let marks: [&[u8]; 3] = [b"\xEF\xBB\xBF", b"\xFF\xFE", b"\xFE\xFF"];
    let text = marks.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(bytes);
    text.iter().find(|byte| **byte != 0 && !byte.is_ascii_whitespace()) == Some(&b'<')
}
