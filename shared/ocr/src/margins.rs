//! Leaves out the empty part of a scanner's bed.

use countersign_pages::{PageError, Rect, area, resized};
use image::RgbImage;

const THUMBNAIL_PIXELS: f64 = 400_000.0;
const TILE_PIXELS: u32 = 8;
/// The step in brightness, of 255, that makes an edge. Faded print has more, and paper's grain less.
const EDGE: u8 = 12;
/// Print has this many edges each way in a tile; the straight shadow of the bed's rim has them one way only.
const MIN_EDGES: u32 = 4;
const MARGIN_TILES: f64 = 3.0;

/// The part of the picture that has any fine detail, or all of it when none has.
pub fn trim(picture: &RgbImage) -> Result<Rect, PageError> {
    let whole = area(picture);
    let scale = (THUMBNAIL_PIXELS / whole.area()).sqrt().min(1.0);
    let tiles = |side: f64| (side * scale / f64::from(TILE_PIXELS)).ceil() as u32;
    let (columns, rows) = (tiles(whole.width()), tiles(whole.height()));
    let thumbnail = resized(picture, whole, columns * TILE_PIXELS, rows * TILE_PIXELS)?;
    let detailed = |column, row| has_detail(&thumbnail, column, row);
    // A speck of dust fills one tile, and a word at least two that touch.
    let pairs = (1..rows).flat_map(|row| (1..columns).map(move |column| (column, row)));
    let print = pairs.filter(|&(x, y)| detailed(x, y) && (detailed(x - 1, y) || detailed(x, y - 1)));
    let boxes = print.map(|(x, y)| Rect::from_origin_size((f64::from(x), f64::from(y)), (1.0, 1.0)));
    let Some(found) = boxes.reduce(|a, b| a.union(b)) else { return Ok(whole) };
    let found = found.inflate(MARGIN_TILES, MARGIN_TILES);
    let (across, down) = (whole.width() / f64::from(columns), whole.height() / f64::from(rows));
    Ok(Rect::new(found.x0 * across, found.y0 * down, found.x1 * across, found.y1 * down).round().intersect(whole))
}

fn has_detail(thumbnail: &RgbImage, column: u32, row: u32) -> bool {
    let green = |x: u32, y: u32| thumbnail.get_pixel(column * TILE_PIXELS + x, row * TILE_PIXELS + y)[1];
    let (mut across, mut down) = (0, 0);
    for y in 1..TILE_PIXELS {
        for x in 1..TILE_PIXELS {
            across += u32::from(green(x, y).abs_diff(green(x - 1, y)) >= EDGE);
            down += u32::from(green(x, y).abs_diff(green(x, y - 1)) >= EDGE);
        }
    }
    across >= MIN_EDGES && down >= MIN_EDGES
}
