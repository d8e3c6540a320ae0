//! What a field's model is to learn.

use countersign_reader::Survey;
use countersign_reader::scorer::Features;

use crate::sample::Sample;

/// A page's candidates, each with whether it is right. Several may be, or none.
pub type Marked = Vec<(Features, bool)>;

pub struct Lesson {
    /// As the reader's `Models` know it.
    pub field: &'static str,
    /// `None` for a document that teaches nothing about the field.
    pub mark: fn(&Sample, &Survey) -> Option<Marked>,
    /// The share of the choices above the threshold that must be right, on pages that came through OCR.
    pub precision: f32,
    pub exact_precision: f32,
}
