//! How the rows of a page slope, which on a curved receipt differs from place to place.

use hayro::kurbo::{Affine, Point, Vec2};

use crate::line::Line;

/// In radians, off the page's own skew.
const MAX_SLANT: f64 = 0.5;
/// How far a measured slope carries, in line heights. Creases mostly run down a receipt.
const REACH_ACROSS: f64 = 3.0;
const REACH_DOWN: f64 = 5.0;
/// Farther up or down than this many reaches, a sample counts for nothing.
const CUTOFF: f64 = 4.0;
/// Bounds the work on a page that is dense with words.
const MAX_SAMPLES_EACH_WAY: usize = 100;
/// In line heights. A longer line shows its slope no better.
const TELLING_LENGTH: f64 = 12.0;
/// The weight of "level", which decides where no long line is near.
const PRIOR_WEIGHT: f64 = 0.1;
/// A slope beyond this is more likely a stamp or handwriting than bent paper, and counts for little.
const STEEP: f64 = 0.2;
const STEPS_ACROSS_A_GAP: u32 = 3;

/// The angle of the median character, among the lines that run left to right.
pub fn median_angle(lines: &[Line]) -> f64 {
    let mut spans: Vec<Vec2> = lines.iter().map(Line::span).filter(|span| span.x > span.y.abs()).collect();
    spans.sort_by(|a, b| a.angle().total_cmp(&b.angle()));
    let mut left = spans.iter().map(|span| span.length()).sum::<f64>() / 2.0;
    let median = spans.iter().find(|span| {
        left -= span.length();
        left <= 0.0
    });
    median.map_or(0.0, |span| span.angle())
}

pub fn runs_along(line: &Line, angle: f64) -> bool {
    (line.span().angle() - angle).abs() < MAX_SLANT
}

struct Sample {
    at: Point,
    slope: f64,
    weight: f64,
}

/// The slope at any point, from the words of the long lines around it.
pub struct SlopeField {
    /// Top to bottom.
    samples: Vec<Sample>,
    line_height: f64,
}

impl SlopeField {
    pub fn new(lines: &[&Line], deskew: Affine, line_height: f64) -> Self {
        let mut samples = Vec::new();
        for line in lines {
            let trust = (line.span().length() / line.height / TELLING_LENGTH).min(1.0);
            for word in &line.words {
                let (start, end) = (deskew * word.start, deskew * word.end);
                let span = end - start;
                if span.x > span.y.abs() {
                    let weight = trust * span.x / line_height / (1.0 + (span.y / span.x / STEEP).powi(4));
                    samples.push(Sample { at: start.midpoint(end), slope: span.y / span.x, weight });
                }
            }
        }
        if samples.iter().all(|sample| sample.slope == 0.0) {
            samples.clear();
        }
        samples.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
        Self { samples, line_height }
    }

    /// How far the slopes range, as twice their mean size: about nothing on a flat scan.
    pub fn roughness(&self) -> f64 {
        let weight: f64 = self.samples.iter().map(|sample| sample.weight).sum();
        let sum: f64 = self.samples.iter().map(|sample| sample.weight * sample.slope.abs().min(STEEP)).sum();
        2.0 * sum / (weight + PRIOR_WEIGHT)
    }

    /// The height at which the row through `from` reaches `x`.
    pub fn follow(&self, from: Point, x: f64) -> f64 {
        let step = (x - from.x) / f64::from(STEPS_ACROSS_A_GAP);
        (0..STEPS_ACROSS_A_GAP)
            .fold(from.y, |y, index| y + step * self.slope_at(Point::new(from.x + step * (f64::from(index) + 0.5), y)))
    }

    fn slope_at(&self, point: Point) -> f64 {
        let (across, down) = (REACH_ACROSS * self.line_height, REACH_DOWN * self.line_height);
        let (above, below) = self.samples.split_at(self.samples.partition_point(|sample| sample.at.y < point.y));
        let near = |sample: &&Sample| (sample.at.y - point.y).abs() < CUTOFF * down;
        let above = above.iter().rev().take(MAX_SAMPLES_EACH_WAY).take_while(near);
        let below = below.iter().take(MAX_SAMPLES_EACH_WAY).take_while(near);
        let (mut sum, mut total) = (0.0, PRIOR_WEIGHT);
        for sample in above.chain(below) {
            let offset = sample.at - point;
            let distance_squared = (offset.x / across).powi(2) + (offset.y / down).powi(2);
            let weight = sample.weight / (1.0 + distance_squared).powi(2);
            sum += weight * sample.slope;
            total += weight;
        }
        sum / total
    }
}
