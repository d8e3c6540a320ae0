//! Reads one page: find its lines, decide once which way is up, and read each line at its own width.

use countersign_pages::limits::MAX_SCANNED_LINES;
use countersign_pages::{Line, PageError, Vec2};
use image::RgbImage;
use rayon::prelude::*;

use crate::detect;
use crate::network::Networks;
use crate::reading::{Reading, Spacing};
use crate::strip::Strip;

/// The lines that decide which way is up, and how wide the print is.
const TRIAL_LINES: usize = 5;
/// In strip heights. A trial line of about this length is telling, and cheap.
const TRIAL_LENGTH: f64 = 8.0;
/// The mean probability of a line's characters above which it is print, read the right way up.
const CLEAR: f32 = 0.95;
/// Below this it is a pattern, a logo or a crease.
const NOISE: f32 = 0.5;
/// How a line with a doubtful figure is cut again, as factors of its height and of its width:
/// closer and wider, and then with more room above and below.
const OTHER_CUTS: [(f64, f64); 2] = [(0.85, 1.3), (1.15, 1.0)];

struct Reader<'a> {
    networks: &'a Networks,
    picture: &'a RgbImage,
}

pub fn read(networks: &Networks, picture: &RgbImage) -> Result<Vec<Line>, PageError> {
    let strips = detect::strips(networks, picture)?;
    if strips.len() > MAX_SCANNED_LINES {
        return Err(PageError::past_limit("A page has more than", MAX_SCANNED_LINES, "lines of text"));
    }
    let reader = Reader { networks, picture };
    let axis = main_axis(&strips);
    // What lies across the page may be a second receipt, so it is read too, with its own way up.
    let (along, across): (Vec<Strip>, Vec<Strip>) =
        strips.into_iter().partition(|strip| strip.direction.dot(axis).abs() > strip.direction.cross(axis).abs());
    let mut readings = reader.read_upright(aligned(along, axis))?;
    readings.extend(reader.read_upright(aligned(across, axis.turn_90()))?);
    Ok(readings.iter().filter(|reading| reading.certainty() >= NOISE).map(Reading::line).collect())
}

/// The way that most of the text runs, or its opposite.
fn main_axis(strips: &[Strip]) -> Vec2 {
    let doubled = strips.iter().map(|strip| Vec2::from_angle(2.0 * strip.direction.angle()) * strip.length);
    Vec2::from_angle(doubled.fold(Vec2::ZERO, |sum, pull| sum + pull).angle() / 2.0)
}

fn aligned(strips: Vec<Strip>, axis: Vec2) -> Vec<Strip> {
    strips.into_iter().map(|strip| if strip.direction.dot(axis) < 0.0 { strip.reversed() } else { strip }).collect()
}

impl Reader<'_> {
    /// The strips all run one way, which may be backwards.
    fn read_upright(&self, mut strips: Vec<Strip>) -> Result<Vec<Reading>, PageError> {
        let misfit = |strip: &Strip| (strip.length / strip.height - TRIAL_LENGTH).abs();
        strips.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let reversed = |strips: &[Strip]| strips.iter().map(|strip| strip.reversed()).collect::<Vec<_>>();
        let (trial, rest) = strips.split_at(TRIAL_LINES.min(strips.len()));
        let (mut readings, mut rest) = (self.read_all(trial, None)?, rest.to_vec());
        let certainty = |readings: &[Reading]| readings.iter().map(Reading::certainty).sum::<f32>();
        if certainty(&readings) < CLEAR * trial.len() as f32 {
            let turned = self.read_all(&reversed(trial), None)?;
            if certainty(&turned) > certainty(&readings) {
                (readings, rest) = (turned, reversed(&rest));
            }
        }
        let spacing = Spacing::of(&readings);
        // A trial line that turns out to be tall print was read too narrow.
        let too_narrow = |reading: &mut Reading| spacing.is_some_and(|it| it.is_tall(&reading.strip));
        rest.extend(readings.extract_if(.., too_narrow).map(|reading| reading.strip));
        readings.extend(self.read_all(&rest, spacing)?);
        readings.into_par_iter().map(|reading| self.reconsider(reading)).collect()
    }

    fn reconsider(&self, mut best: Reading) -> Result<Reading, PageError> {
        let (strip, stretch) = (best.strip, best.stretch);
        for (height, width) in OTHER_CUTS {
            if best.has_doubtful_figure() {
                best.weigh(self.read_one(Strip { height: strip.height * height, ..strip }, stretch * width * height)?);
            }
        }
        Ok(best)
    }

    fn read_all(&self, strips: &[Strip], spacing: Option<Spacing>) -> Result<Vec<Reading>, PageError> {
        strips.par_iter().map(|strip| self.read_one(*strip, spacing.map_or(1.0, |it| it.stretch(strip)))).collect()
    }

    fn read_one(&self, strip: Strip, stretch: f64) -> Result<Reading, PageError> {
        Ok(Reading { strip, stretch, symbols: self.networks.symbols(&strip.cut(self.picture, stretch))? })
    }
}
