//! A line of text on the picture, as a band around a gently curved middle line.

use countersign_pages::{Point, Vec2};
use image::RgbImage;

/// What the recogniser was trained on.
const HEIGHT_PIXELS: u32 = 48;
/// The recogniser makes one step for this many pixels.
const STEP_PIXELS: u32 = 8;
const MAX_WIDTH_PIXELS: u32 = 3200;
const MAX_SAMPLES_PER_SIDE: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub struct Strip {
    pub centre: Point,
    /// The unit vector along which it is read.
    pub direction: Vec2,
    /// With a margin at both ends.
    pub length: f64,
    /// With a margin above and below.
    pub height: f64,
    /// At a distance `d` from the centre, the middle line lies `bend * d * d` lower.
    pub bend: f64,
}

impl Strip {
    /// The point on the middle line at a share of its length.
    pub fn point(&self, share: f64) -> Point {
        let along = (share - 0.5) * self.length;
        self.centre + self.direction * along + self.direction.turn_90() * self.bend * along * along
    }

    pub fn reversed(self) -> Self {
        Self { direction: -self.direction, bend: -self.bend, ..self }
    }

    /// The band, straightened for the recogniser. A `stretch` under 1 narrows its characters.
    pub fn cut(&self, picture: &RgbImage, stretch: f64) -> RgbImage {
        let steps = (stretch * self.length / self.height * f64::from(HEIGHT_PIXELS / STEP_PIXELS)).round() as u32;
        let width = steps.saturating_mul(STEP_PIXELS).clamp(2 * STEP_PIXELS, MAX_WIDTH_PIXELS);
        // Large print is averaged, since single samples would fall between the dots of a dot-matrix letter.
        let samples = |source: f64, target: u32| (source / f64::from(target)).round().clamp(1.0, MAX_SAMPLES_PER_SIDE);
        let (across, down) = (samples(self.length, width) as u32, samples(self.height, HEIGHT_PIXELS) as u32);
        let step_down = self.direction.turn_90() * self.height / f64::from(HEIGHT_PIXELS * down);
        let mut sums = vec![[0.0_f32; 3]; (width * HEIGHT_PIXELS) as usize];
        for column in 0..width * across {
            let middle = self.point((f64::from(column) + 0.5) / f64::from(width * across));
            for row in 0..HEIGHT_PIXELS * down {
                let colour = sample(
                    picture,
                    middle + step_down * (f64::from(row) + 0.5 - f64::from(HEIGHT_PIXELS * down) / 2.0),
                );
                let sum = &mut sums[(row / down * width + column / across) as usize];
                *sum = [0, 1, 2].map(|channel| sum[channel] + colour[channel]);
            }
        }
        RgbImage::from_fn(width, HEIGHT_PIXELS, |x, y| {
            sums[(y * width + x) as usize].map(|sum| (sum / (across * down) as f32 + 0.5) as u8).into()
        })
    }
}

/// Interpolates between the four nearest pixels; outside the picture its edge goes on.
fn sample(picture: &RgbImage, point: Point) -> [f32; 3] {
    let (last_x, last_y) = (picture.width() - 1, picture.height() - 1);
    let (x, y) = ((point.x as f32 - 0.5).clamp(0.0, last_x as f32), (point.y as f32 - 0.5).clamp(0.0, last_y as f32));
    let (left, top) = (x as u32, y as u32);
    let (right, bottom) = ((left + 1).min(last_x), (top + 1).min(last_y));
    let corners = [(left, top), (right, top), (left, bottom), (right, bottom)].map(|(x, y)| picture.get_pixel(x, y).0);
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    [0, 1, 2].map(|channel| {
        let [a, b, c, d] = corners.map(|corner| f32::from(corner[channel]));
        mix(mix(a, b, x - left as f32), mix(c, d, x - left as f32), y - top as f32)
    })
}
