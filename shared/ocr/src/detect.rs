//! Finds the lines of a page, at the smallest size that its text allows.

use countersign_pages::{PageError, Point, Rect, Vec2, resized};
use image::{RgbImage, imageops};

use crate::network::Networks;
use crate::strip::Strip;
use crate::trace;

/// The size of the first look, which is enough for most receipts.
const FIRST_LOOK_PIXELS: f64 = 450_000.0;
/// A long till roll still needs this much across.
const MIN_SHORT_SIDE_PIXELS: f64 = 352.0;
const MAX_LOOK_PIXELS: f64 = 6e6;
const MAX_SCALE: f64 = 2.5;
/// Strips lower than this in the detector's pixels run together or go missing, so it looks again.
const MIN_STRIP_PIXELS: f64 = 14.0;
const WANTED_STRIP_PIXELS: f64 = 19.0;
/// With fewer strips the first look says little about where the text is, or how large.
const TELLING_STRIPS: usize = 5;
/// How much closer it then looks at everything.
const BLIND_ZOOM: f64 = 2.5;
/// In strip heights, around the text that the first look found.
const MARGIN: f64 = 6.0;
/// The detector's sides are multiples of this.
const GRID_PIXELS: u32 = 32;
/// The detector's memory grows with its input, so a large one goes in by tiles, each with a rim of its neighbours.
const TILE_PIXELS: u32 = 1024;
const RIM_PIXELS: u32 = 64;

/// A part of the picture as the detector is to see it.
#[derive(Clone, Copy, Debug)]
struct View {
    area: Rect,
    scale: f64,
    sideways: bool,
}

pub fn strips(networks: &Networks, picture: &RgbImage) -> Result<Vec<Strip>, PageError> {
    let area = crate::margins::trim(picture)?;
    let scale = (FIRST_LOOK_PIXELS / area.area()).sqrt().max(MIN_SHORT_SIDE_PIXELS / area.size().min_side());
    let first = View { area, scale: bounded(scale, area), sideways: false };
    let strips = look(networks, picture, first)?;
    match closer_view(first, &strips) {
        Some(view) => look(networks, picture, view),
        None => Ok(strips),
    }
}

fn closer_view(first: View, strips: &[Strip]) -> Option<View> {
    if strips.len() < TELLING_STRIPS {
        let scale = bounded(BLIND_ZOOM * first.scale, first.area);
        return (scale > first.scale).then_some(View { scale, ..first });
    }
    let lean: f64 = strips.iter().map(|strip| strip.length * (strip.direction.y.abs() - strip.direction.x.abs())).sum();
    let mut heights: Vec<f64> = strips.iter().map(|strip| strip.height).collect();
    heights.sort_by(f64::total_cmp);
    let height = heights[heights.len() / 3];
    let ends = strips.iter().map(|strip| Rect::from_points(strip.point(0.0), strip.point(1.0)));
    let area = ends.reduce(|a, b| a.union(b))?.inflate(MARGIN * height, MARGIN * height).round().intersect(first.area);
    let view = View { area, scale: bounded(WANTED_STRIP_PIXELS / height, area), sideways: lean > 0.0 };
    let too_small = height * first.scale < MIN_STRIP_PIXELS && view.scale > first.scale;
    (too_small || view.sideways).then_some(view)
}

fn bounded(scale: f64, area: Rect) -> f64 {
    let longest_side = MAX_LOOK_PIXELS / f64::from(GRID_PIXELS);
    scale.min(MAX_SCALE).min((MAX_LOOK_PIXELS / area.area()).sqrt()).min(longest_side / area.size().max_side())
}

fn look(networks: &Networks, picture: &RgbImage, view: View) -> Result<Vec<Strip>, PageError> {
    let side = |length: f64| ((length * view.scale / f64::from(GRID_PIXELS)).round() as u32).max(1) * GRID_PIXELS;
    let (width, height) = (side(view.area.width()), side(view.area.height()));
    let mut seen = resized(picture, view.area, width, height)?;
    if view.sideways {
        seen = imageops::rotate270(&seen);
    }
    let to_picture = |point: Point| {
        let point = if view.sideways { Point::new(f64::from(width) - point.y, point.x) } else { point };
        let shares = Vec2::new(point.x / f64::from(width), point.y / f64::from(height));
        view.area.origin() + Vec2::new(shares.x * view.area.width(), shares.y * view.area.height())
    };
    let strips = trace::strips(text_map(networks, &seen), seen.width() as usize);
    Ok(strips.iter().map(|strip| moved(strip, to_picture)).collect())
}

fn moved(strip: &Strip, to: impl Fn(Point) -> Point) -> Strip {
    let centre = to(strip.centre);
    let along = to(strip.centre + strip.direction) - centre;
    let down = along.normalize().cross(to(strip.centre + strip.direction.turn_90()) - centre);
    Strip {
        centre,
        direction: along.normalize(),
        length: strip.length * along.length(),
        height: strip.height * down,
        bend: strip.bend * down / along.length_squared(),
    }
}

fn text_map(networks: &Networks, picture: &RgbImage) -> Vec<f32> {
    let (width, height) = picture.dimensions();
    if width * height <= TILE_PIXELS * TILE_PIXELS {
        return networks.text_map(picture);
    }
    let mut map = vec![0.0; (width * height) as usize];
    for (rows, rimmed_rows) in tiles(height) {
        for (columns, rimmed) in tiles(width) {
            let tile = imageops::crop_imm(
                picture,
                rimmed.start,
                rimmed_rows.start,
                rimmed.len() as u32,
                rimmed_rows.len() as u32,
            );
            let part = networks.text_map(&tile.to_image());
            for row in rows.clone() {
                let from = (row - rimmed_rows.start) as usize * rimmed.len() + (columns.start - rimmed.start) as usize;
                let to = (row * width + columns.start) as usize;
                map[to..][..columns.len()].copy_from_slice(&part[from..][..columns.len()]);
            }
        }
    }
    map
}

/// Equal parts of a side, each without and with its rim.
fn tiles(side: u32) -> impl Iterator<Item = (std::ops::Range<u32>, std::ops::Range<u32>)> {
    let step = side.div_ceil(side.div_ceil(TILE_PIXELS)).next_multiple_of(GRID_PIXELS);
    (0..side).step_by(step as usize).map(move |start| {
        let end = (start + step).min(side);
        (start..end, start.saturating_sub(RIM_PIXELS)..(end + RIM_PIXELS).min(side))
    })
}
