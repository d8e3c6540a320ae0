//! From lines, which may lie any way up, to the upright page of rows.

mod rows;
mod slope;
mod tilt;

use countersign_core::page::{Page, Region, Row, TextSource, Word};
use hayro::kurbo::{Affine, Rect, Vec2};

use crate::line::{Line, PlacedWord};

/// In line heights. Two spaces of a fixed-width font are wider, and one is not.
const COLUMN_GAP: f64 = 0.9;

pub fn page(index: u32, (width, height): (u32, u32), mut lines: Vec<Line>, source: TextSource) -> Page {
    lines.retain(|line| !line.words.is_empty());
    let quarter_turns = turns_to_upright(&lines);
    let turn = turn(quarter_turns, width.into(), height.into());
    for word in lines.iter_mut().flat_map(|line| &mut line.words) {
        (word.start, word.end) = (turn * word.start, turn * word.end);
    }
    // Text that runs up a margin or across a stamp belongs to no row, and follows them all.
    let skew = slope::median_angle(&lines);
    let (level, aslant): (Vec<_>, Vec<_>) = lines.iter().partition(|line| slope::runs_along(line, skew));
    let rows = rows::group(&level, skew).into_iter().chain(aslant.into_iter().map(|line| vec![line]));
    let (width, height) = if quarter_turns % 2 == 1 { (height, width) } else { (width, height) };
    let rows = rows.map(|lines| row(index, &lines)).collect();
    Page { width, height, quarter_turns, source, rows, artwork: None, codes: Vec::new() }
}

/// The way that most characters run decides.
fn turns_to_upright(lines: &[Line]) -> u8 {
    let mut characters = [0; 4];
    for line in lines {
        let turns = (-line.span().angle() / std::f64::consts::FRAC_PI_2).round().rem_euclid(4.0) as usize;
        characters[turns % 4] += line.words.iter().map(|word| word.text.chars().count()).sum::<usize>();
    }
    (0..4).rev().max_by_key(|turns| characters[usize::from(*turns)]).unwrap_or(0)
}

fn turn(quarter_turns: u8, width: f64, height: f64) -> Affine {
    match quarter_turns {
        1 => Affine::new([0.0, 1.0, -1.0, 0.0, height, 0.0]),
        2 => Affine::new([-1.0, 0.0, 0.0, -1.0, width, height]),
        3 => Affine::new([0.0, -1.0, 1.0, 0.0, 0.0, width]),
        _ => Affine::IDENTITY,
    }
}

fn row(page: u32, lines: &[&Line]) -> Row {
    let mut words = Vec::new();
    let mut before: Option<(&PlacedWord, f64)> = None;
    for line in lines {
        for word in &line.words {
            let continues = before.is_some_and(|(before, height)| {
                let gap = (word.start - before.end).dot(direction(word));
                gap < COLUMN_GAP * height.min(line.height)
            });
            let region = region(page, word, line.height);
            let PlacedWord { text, confidence, rivals, .. } = word.clone();
            words.push(Word { text, region, confidence, continues, rivals });
            before = Some((word, line.height));
        }
    }
    Row { words }
}

fn direction(word: &PlacedWord) -> Vec2 {
    Vec2::from_angle((word.end - word.start).angle())
}

fn region(page: u32, word: &PlacedWord, height: f64) -> Region {
    let half = direction(word).turn_90() * height / 2.0;
    let bounds = Rect::from_points(word.start, word.end).inflate(half.x.abs(), half.y.abs()).round();
    Region { page, left: bounds.x0 as i32, top: bounds.y0 as i32, right: bounds.x1 as i32, bottom: bounds.y1 as i32 }
}
