//! Leaves out the empty part of a scanner's bed.

use countersign_pages::{Detail, PageError, Rect, TILE_PIXELS, area, resized};
use image::RgbImage;

const THUMBNAIL_PIXELS: f64 = 400_000.0;
/// Faded print has stronger edges, and paper's grain weaker ones.
const PRINT: Detail = Detail { edge: 12, min_edges: 4 };
const MARGIN_TILES: f64 = 3.0;

/// The part of the picture that has any fine detail, or all of it when none has.
pub fn trim(picture: &RgbImage) -> Result<Rect, PageError> {
    let whole = area(picture);
    let scale = (THUMBNAIL_PIXELS / whole.area()).sqrt().min(1.0);
    let tiles = |side: f64| (side * scale / f64::from(TILE_PIXELS)).ceil() as u32;
    let (columns, rows) = (tiles(whole.width()), tiles(whole.height()));
    let thumbnail = resized(picture, whole, columns * TILE_PIXELS, rows * TILE_PIXELS)?;
    let detailed = |column, row| PRINT.is_in(&thumbnail, column, row);
    // A speck of dust fills one tile, and a word at least two that touch.
    let pairs = (1..rows).flat_map(|row| (1..columns).map(move |column| (column, row)));
    let print = pairs.filter(|&(x, y)| detailed(x, y) && (detailed(x - 1, y) || detailed(x, y - 1)));
    let boxes = print.map(|(x, y)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0)));
    let Some(found) = boxes.reduce(|a, b| a.union(b)) else { return Ok(whole) };
    let found = found.inflate(MARGIN_TILES, MARGIN_TILES);
    let (across, down) = (whole.width() / f64::from(columns), whole.height() / f64::from(rows));
    Ok(Rect::new(found.x0 * across, found.y0 * down, found.x1 * across, found.y1 * down).round().intersect(whole))
}
