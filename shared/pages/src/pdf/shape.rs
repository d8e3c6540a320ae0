//! Where a glyph puts ink, in its own space of 1,000 units to the em.

use hayro::hayro_interpret::font::{Glyph, GlyphRun};
use hayro::hayro_interpret::{
    BlendMode, ClipPath, Device, DrawMode, DrawProps, Image, ImageDrawProps, Paint, SoftMask,
};
use hayro::kurbo::{Affine, BezPath, Point, Rect, Shape as _};

use super::digit;
use super::silhouette::Silhouette;

pub const EM: f64 = 1000.0;
const PROBES_PER_SIDE: usize = 9;
/// How far outside the outline's box the paper is probed.
const MARGIN: f64 = 0.08 * EM;

#[derive(Default)]
pub struct Shape {
    /// `None` for a space.
    pub bounds: Option<Rect>,
    pub on_ink: Vec<Point>,
    pub off_ink: Vec<Point>,
    /// Its font calls it a digit that it does not look like.
    pub is_misnamed: bool,
}

impl Shape {
    /// `digit` is what its font calls it, if that is one.
    pub fn of<'a>(glyph: &Glyph<'a>, paint: &Paint<'a>, digit: Option<char>) -> Self {
        let outline = match glyph {
            Glyph::Outline(glyph) => glyph.outline(),
            Glyph::Type3(glyph) => {
                let mut tracer = Tracer::default();
                glyph.interpret(&mut tracer, Affine::IDENTITY, Affine::IDENTITY, paint);
                tracer.0
            }
        };
        if outline.bounding_box().is_zero_area() {
            return Self::default();
        }
        let outline = Silhouette::of(&outline);
        let probes = |area: Rect, on_ink: bool| {
            let grid = outline.grid(area, PROBES_PER_SIDE, PROBES_PER_SIDE).into_iter();
            grid.filter_map(|(point, is_ink)| (is_ink == on_ink).then_some(point)).collect()
        };
        // A Type 3 glyph may be a picture or a stroked line, whose outline says nothing.
        let digit = digit.filter(|_| matches!(glyph, Glyph::Outline(_)));
        Self {
            is_misnamed: digit.is_some_and(|digit| !digit::candidates(&outline).contains(digit)),
            bounds: Some(outline.bounds),
            on_ink: probes(outline.bounds, true),
            off_ink: probes(outline.bounds.inflate(MARGIN, MARGIN), false),
        }
    }
}

/// Collects what the drawing program of a Type 3 glyph covers.
#[derive(Default)]
struct Tracer(BezPath);

impl<'a> Device<'a> for Tracer {
    fn draw_path(&mut self, path: &BezPath, props: DrawProps<'a>, _: &DrawMode) {
        self.0.extend(props.transform * path);
    }

    fn draw_image(&mut self, image: Image<'a, '_>, props: ImageDrawProps<'a>) {
        self.0.extend(props.transform * Rect::new(0.0, 0.0, image.width().into(), image.height().into()).to_path(1.0));
    }

    fn draw_glyph_run(&mut self, _: &GlyphRun<'_, 'a>, _: DrawProps<'a>, _: &DrawMode) {}
    fn push_clip_path(&mut self, _: &ClipPath) {}
    fn pop_clip(&mut self) {}
    fn push_transparency_group(&mut self, _: f32, _: Option<SoftMask<'a>>, _: BlendMode, _: bool, _: bool) {}
    fn pop_transparency_group(&mut self) {}
}
