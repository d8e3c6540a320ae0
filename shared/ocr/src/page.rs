//! Reads one page: find its lines, decide once which way is up, and read each line at its own width.

use countersign_pages::limits::MAX_SCANNED_LINES;
use countersign_pages::{Line, PageError, PlacedWord, Vec2};
use image::RgbImage;
use rayon::prelude::*;

use crate::decode::{self, Symbol};
use crate::detect;
use crate::network::Networks;
use crate::strip::Strip;

/// The lines that decide which way is up.
const TRIAL_LINES: usize = 5;
/// In strip heights. A trial line of about this length is telling, and cheap.
const TRIAL_LENGTH: f64 = 8.0;
/// The mean probability of a line's characters above which it is print, read the right way up.
const CLEAR: f32 = 0.95;
/// Below this it is a pattern, a logo or a crease.
const NOISE: f32 = 0.5;
/// The share of a strip's height that is the font size.
const TEXT_SHARE: f64 = 0.75;

struct Reading {
    strip: Strip,
    symbols: Vec<Symbol>,
}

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
    let (along, across): (Vec<Strip>, Vec<Strip>) =
        strips.into_iter().partition(|strip| strip.direction.dot(axis).abs() > strip.direction.cross(axis).abs());
    let aligned = |strips: Vec<Strip>, axis: Vec2| -> Vec<Strip> {
        strips.into_iter().map(|strip| if strip.direction.dot(axis) < 0.0 { strip.reversed() } else { strip }).collect()
    };
    let mut readings = reader.read_upright(aligned(along, axis))?;
    readings.extend(reader.read_upright(aligned(across, axis.turn_90()))?);
    Ok(readings.iter().filter(|reading| reading.certainty() >= NOISE).map(Reading::line).collect())
}

/// The way that most of the text runs, or its opposite.
fn main_axis(strips: &[Strip]) -> Vec2 {
    let doubled = strips.iter().map(|strip| Vec2::from_angle(2.0 * strip.direction.angle()) * strip.length);
    Vec2::from_angle(doubled.fold(Vec2::ZERO, |sum, pull| sum + pull).angle() / 2.0)
}

impl Reader<'_> {
    /// The strips all run one way, which may be backwards.
    fn read_upright(&self, mut strips: Vec<Strip>) -> Result<Vec<Reading>, PageError> {
        let misfit = |strip: &Strip| (strip.length / strip.height - TRIAL_LENGTH).abs();
        strips.sort_by(|a, b| misfit(a).total_cmp(&misfit(b)));
        let reversed = |strips: &[Strip]| strips.iter().map(|strip| strip.reversed()).collect::<Vec<_>>();
        let (trial, rest) = strips.split_at(TRIAL_LINES.min(strips.len()));
        let (mut readings, mut rest) = (self.read_all(trial)?, rest.to_vec());
        let certainty = |readings: &[Reading]| readings.iter().map(Reading::certainty).sum::<f32>();
        if std::env::var("DBG").is_ok() {
            eprintln!("trial {} of {}", certainty(&readings), trial.len());
        }
        if certainty(&readings) < CLEAR * trial.len() as f32 {
            let turned = self.read_all(&reversed(trial))?;
            if certainty(&turned) > certainty(&readings) {
                (readings, rest) = (turned, reversed(&rest));
            }
        }
        readings.extend(self.read_all(&rest)?);
        Ok(readings)
    }

    fn read_all(&self, strips: &[Strip]) -> Result<Vec<Reading>, PageError> {
        strips.par_iter().map(|strip| self.read_one(*strip)).collect()
    }

    fn read_one(&self, strip: Strip) -> Result<Reading, PageError> {
        let cut = strip.cut(self.picture, crate::knob("STRETCH", 1.0));
        let reading = Reading { strip, symbols: self.networks.symbols(&cut)? };
        if let Ok(d) = std::env::var("CUTS") {
            let _ = cut.save(format!("{d}/{:05}_{:05}.png", strip.centre.y as i32, strip.centre.x as i32));
        }
        Ok(reading)
    }
}

impl Reading {
    fn certainty(&self) -> f32 {
        self.symbols.iter().map(|symbol| symbol.probability).sum::<f32>() / self.symbols.len().max(1) as f32
    }

    fn line(&self) -> Line {
        let height = TEXT_SHARE * self.strip.height;
        let tokens = decode::tokens(&self.symbols, height / 2.0 / self.strip.length);
        let words = tokens.into_iter().map(|token| PlacedWord {
            text: token.text,
            start: self.strip.point(token.span.start),
            end: self.strip.point(token.span.end),
            confidence: (token.probability * 100.0).round() as u8,
        });
        Line { words: words.collect(), height }
    }
}
