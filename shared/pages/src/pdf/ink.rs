//! The rendered page, which is the judge of what text can be seen.

use hayro::kurbo::{Affine, Point, Rect};
use image::RgbImage;

use super::marks::Glyph;
use crate::raster::detail::{Detail, TILE_PIXELS};

/// Of 255, in the channel that differs most. Fainter print cannot be told from its ground.
const MIN_CONTRAST: f64 = 20.0;
/// How much nearer to the glyph's colour the page must be on its strokes than beside them.
const MIN_MATCH: f64 = 8.0;
const PRINT: Detail = Detail { edge: 40, min_edges: 5 };
/// Less detail than this is a few words at most.
const MIN_DETAILED_TILES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sight {
    Shown,
    /// There is ink, but not plainly this glyph's.
    Unsure,
    Hidden,
}

pub struct Ink {
    picture: RgbImage,
    to_pixels: Affine,
}

impl Ink {
    pub fn new(picture: RgbImage, pixels_per_point: f64) -> Self {
        Self { picture, to_pixels: Affine::scale(pixels_per_point) }
    }

    pub fn sight_of(&self, glyph: &Glyph) -> Sight {
        let transform = self.to_pixels * glyph.transform;
        let probe = |points: &[Point]| -> Vec<[u8; 3]> {
            points.iter().filter_map(|point| self.colour_at(transform * *point)).collect()
        };
        let (on, off) = (probe(&glyph.shape.on_ink), probe(&glyph.shape.off_ink));
        let Some(ground) = off.first() else { return Sight::Hidden };
        if on.iter().chain(&off).all(|colour| distance(*colour, *ground) < MIN_CONTRAST) {
            return Sight::Hidden;
        }
        let Some(paint) = glyph.colour.filter(|_| !on.is_empty()) else { return Sight::Shown };
        let mean_distance =
            |colours: &[[u8; 3]]| colours.iter().map(|seen| distance(*seen, paint)).sum::<f64>() / colours.len() as f64;
        if mean_distance(&off) - mean_distance(&on) >= MIN_MATCH { Sight::Shown } else { Sight::Unsure }
    }

    /// Whether the page has more fine detail outside these boxes than inside, as a scan under a typed heading has.
    pub fn is_mostly_outside(&self, boxes: impl Iterator<Item = Rect>) -> bool {
        let (columns, rows) =
            ((self.picture.width() / TILE_PIXELS) as usize, (self.picture.height() / TILE_PIXELS) as usize);
        let mut has_text = vec![false; columns * rows];
        for bounds in boxes {
            let tiles =
                self.to_pixels.transform_rect_bbox(bounds).scale_from_origin(1.0 / f64::from(TILE_PIXELS)).expand();
            for row in tiles.y0 as usize..(tiles.y1 as usize).min(rows) {
                let columns_covered = (tiles.x0 as usize).min(columns)..(tiles.x1 as usize).min(columns);
                has_text[row * columns..][columns_covered].fill(true);
            }
        }
        let (inside, outside): (Vec<usize>, Vec<usize>) = (0..has_text.len())
            .filter(|tile| PRINT.is_in(&self.picture, (tile % columns) as u32, (tile / columns) as u32))
            .partition(|tile| has_text[*tile]);
        outside.len() > inside.len().max(MIN_DETAILED_TILES)
    }

    fn colour_at(&self, pixel: Point) -> Option<[u8; 3]> {
        let on_page = pixel.x >= 0.0 && pixel.y >= 0.0;
        self.picture.get_pixel_checked(pixel.x as u32, pixel.y as u32).filter(|_| on_page).map(|pixel| pixel.0)
    }
}

fn distance(one: [u8; 3], other: [u8; 3]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one.abs_diff(other)).max().unwrap_or(0).into()
}
