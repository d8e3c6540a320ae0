//! PDFs: the visible text of each page, or OCR where that is not what the page shows.

mod artwork;
mod attachments;
mod digit;
mod ink;
mod marks;
mod shape;
mod silhouette;
mod unpacking;
mod words;

use countersign_core::page::{Artwork, Page, Row, TextSource};
use hayro::hayro_interpret::{InterpreterCache, InterpreterSettings};
use hayro::hayro_syntax::page::Page as PdfPage;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use hayro::vello_cpu::color::palette::css::WHITE;
use hayro::{PixmapSettings, RenderCache, RenderSettings};
use image::RgbImage;
use memchr::memmem;

use crate::error::PageError;
use crate::layout;
use crate::limits::{MAX_PAGES, MAX_SCANNED_PAGES, MAX_WORDS};
use crate::recognizer::{Recognizer, recognized_page};
use ink::Ink;
use marks::Marks;

/// Regions are whole numbers, so they need a finer unit than the point.
const UNITS_PER_POINT: f64 = 4.0;
/// In pixels per point: enough to see whether the smallest legible letter left ink.
const INK_SCALE: f64 = 2.0;
/// In pixels per point, for a page that holds no finer scan.
const OCR_SCALE: f64 = 3.0;
const MAX_RENDERED_PIXELS: f64 = 10e6;
const MAX_RENDERED_SIDE_PIXELS: f64 = 32_000.0;
/// OCR replaces a page's own text when it finds this many times as much.
const SCAN_TEXT_RATIO: f64 = 1.5;

pub struct Document(Pdf);

/// What can be told about a page without OCR.
enum Survey {
    Text(Page),
    /// `own_text` is sound, but more of the page's ink is something else: a scan, or only a photograph.
    Scan {
        own_text: Option<Page>,
        scale: f64,
    },
}

impl Document {
    pub fn open(bytes: &[u8]) -> Result<Self, PageError> {
        if !is_whole(bytes) {
            return Err(PageError::cut_off());
        }
        unpacking::check_file(bytes)?;
        let pdf = Pdf::new(bytes.to_vec()).map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected) => {
                PageError::unreadable("The PDF needs a password to open. Send a copy without one.")
            }
            LoadPdfError::Decryption(_) => {
                PageError::unreadable("The PDF is encrypted in a way that cannot be opened. Send an unencrypted copy.")
            }
            LoadPdfError::Invalid => PageError::damaged("it has no valid PDF structure"),
        })?;
        match pdf.pages().len() {
            0 => Err(PageError::unreadable("The PDF has no pages.")),
            1..=MAX_PAGES => unpacking::check_objects(&pdf).map(|()| Self(pdf)),
            _ => Err(PageError::past_limit("The PDF has more than", MAX_PAGES, "pages")),
        }
    }

    pub fn pages(&self, ocr: &dyn Recognizer) -> Result<Vec<Page>, PageError> {
        let painter = Painter::default();
        // Every page is surveyed first, so that a file past a limit is refused before any OCR is spent on it.
        let mut surveys = Vec::new();
        let (mut scans, mut words) = (0, 0);
        for (index, page) in (0..).zip(self.0.pages().iter()) {
            let survey = painter.survey(index, page)?;
            match &survey {
                Survey::Text(text) => words += text.rows.iter().map(|row| row.words.len()).sum::<usize>(),
                Survey::Scan { .. } => scans += 1,
            }
            if scans > MAX_SCANNED_PAGES {
                return Err(PageError::past_limit("The file has more than", MAX_SCANNED_PAGES, "scanned pages"));
            }
            if words > MAX_WORDS {
                return Err(PageError::past_limit("The PDF has more than", MAX_WORDS, "words"));
            }
            surveys.push((index, page, survey));
        }
        let read = |(index, page, survey)| match survey {
            Survey::Text(text) => Ok(text),
            Survey::Scan { own_text, scale } => {
                let seen = recognized_page(index, &painter.paint(page, scale), ocr)?;
                Ok(own_text.filter(|own| characters(own) * SCAN_TEXT_RATIO > characters(&seen)).unwrap_or(seen))
            }
        };
        surveys.into_iter().map(read).collect()
    }

    /// What the first page, whose text is `text`, shows beside it.
    pub fn artwork(&self, text: &Page, ocr: &dyn Recognizer) -> Result<Vec<Row>, PageError> {
        let page = self.0.pages().first().ok_or(PageError::no_such_page(0))?;
        let painter = Painter::default();
        let marks = Marks::of(page, &painter.fonts)?;
        artwork::rows(&marks, &painter.paint(page, OCR_SCALE), bounded_scale(page, OCR_SCALE), text, ocr)
    }

    pub fn picture(&self, index: u32, max_side: u32) -> Result<RgbImage, PageError> {
        let page = self.0.pages().get(index as usize).ok_or(PageError::no_such_page(index))?;
        let painter = Painter::default();
        // The renderer has no limits of its own; collecting the marks applies ours.
        Marks::of(page, &painter.fonts)?;
        let (width, height) = size(page);
        Ok(painter.paint(page, f64::from(max_side) / width.max(height)))
    }

    pub fn xml_attachments(&self) -> Vec<Vec<u8>> {
        attachments::xml(&self.0)
    }
}

/// Holds what the pages of one file share.
#[derive(Default)]
struct Painter<'a> {
    fonts: InterpreterCache<'a>,
    outlines: RenderCache<'a>,
}

impl<'a> Painter<'a> {
    fn survey(&self, index: u32, page: &'a PdfPage<'a>) -> Result<Survey, PageError> {
        let marks = Marks::of(page, &self.fonts)?;
        let scale = marks.scan_scale().unwrap_or(OCR_SCALE);
        if marks.glyphs.is_empty() && marks.scan_scale().is_some() {
            return Ok(Survey::Scan { own_text: None, scale });
        }
        let (width, height) = size(page);
        let ink = Ink::new(self.paint(page, INK_SCALE), bounded_scale(page, INK_SCALE));
        let words = words::visible(&marks.glyphs, &ink);
        if words::have_broken_map(&words) {
            return Ok(Survey::Scan { own_text: None, scale });
        }
        let units = ((width * UNITS_PER_POINT) as u32, (height * UNITS_PER_POINT) as u32);
        let mut text = layout::page(index, units, words::lines(&words, UNITS_PER_POINT), TextSource::Embedded);
        text.artwork = (index == 0 && text.quarter_turns == 0 && !marks.artwork.is_empty()).then_some(Artwork::Unread);
        if ink.is_mostly_outside(words.iter().flatten().map(|glyph| glyph.bounds())) {
            return Ok(Survey::Scan { own_text: Some(text), scale });
        }
        Ok(Survey::Text(text))
    }

    fn paint(&self, page: &'a PdfPage<'a>, scale: f64) -> RgbImage {
        let scale = bounded_scale(page, scale) as f32;
        // Hinting would move ink away from the outlines that it is compared with.
        let settings = RenderSettings { hinting: false, ..RenderSettings::default() };
        let target = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let pixmap = hayro::render(page, &self.outlines, &InterpreterSettings::default(), &settings, &target);
        let mut picture = RgbImage::new(pixmap.width().max(1).into(), pixmap.height().max(1).into());
        for (to, from) in picture.pixels_mut().zip(pixmap.data()) {
            to.0 = [from.r, from.g, from.b];
        }
        picture
    }
}

/// In points.
fn size(page: &PdfPage) -> (f64, f64) {
    let (width, height) = page.render_dimensions();
    (width.into(), height.into())
}

fn bounded_scale(page: &PdfPage, wanted: f64) -> f64 {
    let (width, height) = size(page);
    wanted.min((MAX_RENDERED_PIXELS / (width * height)).sqrt()).min(MAX_RENDERED_SIDE_PIXELS / width.max(height))
}

fn characters(page: &Page) -> f64 {
    page.rows.iter().flat_map(|row| &row.words).map(|word| word.text.chars().count() as f64).sum()
}

/// The parser repairs a file without its index, and would show the pages that happen to be left.
fn is_whole(bytes: &[u8]) -> bool {
    memmem::rfind(bytes, b"startxref").is_some_and(|index| memmem::find(&bytes[index..], b" obj").is_none())
}
