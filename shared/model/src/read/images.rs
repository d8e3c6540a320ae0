//! Pages as JPEG files that every provider takes. Encoding afresh also drops a photo's metadata.

use image::codecs::jpeg::JpegEncoder;
use image::imageops::FilterType;
use image::{DynamicImage, RgbImage};

use crate::limits::{MAX_ALL_IMAGES_BYTES, MAX_IMAGE_BYTES, MAX_IMAGE_SIDE_PIXELS, MAX_PAGES};

const JPEG_QUALITIES: [u8; 3] = [88, 70, 45];

/// All pages or none: a part of a document must never pass for the whole.
pub async fn encode(pages: &[RgbImage]) -> Result<Vec<Vec<u8>>, String> {
    if pages.is_empty() {
        return Err("was not asked, since the file has no page to show".to_owned());
    }
    if pages.len() > MAX_PAGES {
        return Err(format!("was not asked, since a model reads at most {MAX_PAGES} pages"));
    }
    let max_bytes = MAX_IMAGE_BYTES.min(MAX_ALL_IMAGES_BYTES / pages.len());
    let mut files = Vec::new();
    for (page, number) in pages.iter().cloned().zip(1..) {
        let file = tokio::task::spawn_blocking(move || jpeg(page.into(), max_bytes)).await.ok().flatten();
        files
            .push(file.ok_or_else(|| format!("was not asked, since page {number} does not fit in {max_bytes} bytes"))?);
    }
    Ok(files)
}

fn jpeg(mut page: DynamicImage, max_bytes: usize) -> Option<Vec<u8>> {
    if page.width().max(page.height()) > MAX_IMAGE_SIDE_PIXELS {
        page = page.resize(MAX_IMAGE_SIDE_PIXELS, MAX_IMAGE_SIDE_PIXELS, FilterType::CatmullRom);
    }
    JPEG_QUALITIES.into_iter().find_map(|quality| {
        let mut file = Vec::new();
        page.write_with_encoder(JpegEncoder::new_with_quality(&mut file, quality)).ok()?;
        (file.len() <= max_bytes).then_some(file)
    })
}
