//! From the detector's map to strips. The map marks only the core of each line, so that neighbours stay apart.

use countersign_pages::{Point, Vec2};

use crate::strip::Strip;

const CORE_PROBABILITY: f32 = 0.3;
const MIN_MEAN_PROBABILITY: f32 = 0.5;
const MIN_CORE_PIXELS: usize = 6;
/// The detector was trained on boxes shrunk by their area over their perimeter, times about this.
const GROWTH: f64 = 1.6;
/// What the threshold takes off a core's thickness.
const EDGE_PIXELS: f64 = 0.5;
/// Length over thickness from which a core shows its own direction, and its own bend.
const DIRECTED: f64 = 4.0;
const BENDABLE: f64 = 12.0;

/// The pixels of one line's core.
struct Core {
    pixels: Vec<Point>,
    centre: Point,
    /// The angle of its long axis, within a quarter turn of level.
    angle: f64,
    elongation: f64,
}

/// In the map's pixels. Each strip runs to the right, or down.
pub fn strips(map: Vec<f32>, width: usize) -> Vec<Strip> {
    let cores = cores(map, width);
    let directed: Vec<&Core> = cores.iter().filter(|core| core.elongation >= DIRECTED).collect();
    let strip = |core: &Core| match core.elongation >= DIRECTED {
        true => core.strip(core.angle),
        false => core.strip(angle_near(core.centre, &directed)),
    };
    cores.iter().map(strip).collect()
}

/// The mean angle of the cores around a point. Angles are doubled, since an axis has no front and back.
fn angle_near(point: Point, cores: &[&Core]) -> f64 {
    let pull = |core: &&Core| {
        Vec2::from_angle(2.0 * core.angle) * core.elongation.powi(2) / (1.0 + core.centre.distance(point))
    };
    cores.iter().map(pull).fold(Vec2::ZERO, |sum, pull| sum + pull).angle() / 2.0
}

fn cores(mut map: Vec<f32>, width: usize) -> Vec<Core> {
    let mut cores = Vec::new();
    for seed in 0..map.len() {
        if map[seed] <= CORE_PROBABILITY {
            continue;
        }
        let (mut pixels, mut sum) = (Vec::new(), std::mem::take(&mut map[seed]));
        let mut open = vec![seed];
        while let Some(index) = open.pop() {
            let (x, y) = (index % width, index / width);
            pixels.push(Point::new(x as f64 + 0.5, y as f64 + 0.5));
            let sideways = [(x > 0).then(|| index - 1), (x + 1 < width).then_some(index + 1)];
            for next in sideways.into_iter().chain([index.checked_sub(width), Some(index + width)]).flatten() {
                if let Some(probability) = map.get_mut(next).filter(|probability| **probability > CORE_PROBABILITY) {
                    sum += std::mem::take(probability);
                    open.push(next);
                }
            }
        }
        if pixels.len() >= MIN_CORE_PIXELS && sum / pixels.len() as f32 >= MIN_MEAN_PROBABILITY {
            cores.push(Core::new(pixels));
        }
    }
    cores
}

impl Core {
    fn new(pixels: Vec<Point>) -> Self {
        let centre = Point::new(mean(&pixels, |pixel| pixel.x), mean(&pixels, |pixel| pixel.y));
        let xx = mean(&pixels, |pixel| (pixel.x - centre.x).powi(2)) + 1.0 / 12.0;
        let yy = mean(&pixels, |pixel| (pixel.y - centre.y).powi(2)) + 1.0 / 12.0;
        let xy = mean(&pixels, |pixel| (pixel.x - centre.x) * (pixel.y - centre.y));
        let axis = Vec2::new(xx - yy, 2.0 * xy);
        let elongation = ((xx + yy + axis.length()) / (xx + yy - axis.length())).sqrt();
        Self { pixels, centre, angle: axis.angle() / 2.0, elongation }
    }

    fn strip(&self, angle: f64) -> Strip {
        let direction = Vec2::from_angle(angle);
        let local =
            |pixel: &Point| Point::new((*pixel - self.centre).dot(direction), direction.cross(*pixel - self.centre));
        let points: Vec<Point> = self.pixels.iter().map(local).collect();
        let (first, last) = points.iter().fold((0.0_f64, 0.0_f64), |(first, last), p| (first.min(p.x), last.max(p.x)));
        let middle = first.midpoint(last);
        // A least-squares parabola about the middle; the slope is already in the direction.
        let square = |point: &Point| (point.x - middle).powi(2);
        let mean_square = mean(&points, square);
        let bend = match self.elongation >= BENDABLE {
            true => {
                mean(&points, |point| (square(point) - mean_square) * point.y)
                    / mean(&points, |point| (square(point) - mean_square).powi(2))
            }
            false => 0.0,
        };
        // An even band of thickness t has a variance of t * t / 12.
        let variance = mean(&points, |point| (point.y - bend * (square(point) - mean_square)).powi(2));
        let (length, thickness) = (last - first + 1.0, (12.0 * variance + 1.0).sqrt() + EDGE_PIXELS);
        let margin = GROWTH * length * thickness / (2.0 * (length + thickness));
        Strip {
            centre: self.centre + direction * middle - direction.turn_90() * bend * mean_square,
            direction,
            length: length + 2.0 * margin,
            height: thickness + 2.0 * margin,
            bend,
        }
    }
}

fn mean(points: &[Point], value: impl Fn(&Point) -> f64) -> f64 {
    points.iter().map(value).sum::<f64>() / points.len() as f64
}
