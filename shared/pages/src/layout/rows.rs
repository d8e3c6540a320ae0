//! Which lines a person would read as one row: a label at the far left and its amount at the far right.

use hayro::kurbo::{Affine, Point};

use super::slope::SlopeField;
use crate::Line;

/// How far, in line heights, a line may lie above or below the row that it joins.
const MAX_MISS: f64 = 0.6;
/// How far, in line heights, two lines of one row may overlap sideways.
const MAX_OVERLAP: f64 = 0.8;
/// A gap of one line height costs as much as a miss of this many, so that near neighbours join first.
const GAP_COST: f64 = 0.005;
/// How many of the next lines down the page are tried as a line's neighbour.
const MAX_CANDIDATES: usize = 40;

/// A line on the page with its skew taken out.
struct Piece {
    start: Point,
    end: Point,
    height: f64,
    /// The height at which its row crosses the middle of the text.
    level: f64,
}

/// The rows top to bottom, each left to right.
pub fn group<'a>(lines: &[&'a Line], skew: f64) -> Vec<Vec<&'a Line>> {
    let deskew = Affine::rotate(-skew);
    let field = SlopeField::new(lines, deskew, median(lines.iter().map(|line| line.height)));
    let middle = median(lines.iter().map(|line| (deskew * line.start().midpoint(line.end())).x));
    let piece = |line: &&Line| {
        let (start, end) = (deskew * line.start(), deskew * line.end());
        let nearest = line.words.iter().map(|word| deskew * word.start.midpoint(word.end));
        let nearest = nearest.min_by(|a, b| (a.x - middle).abs().total_cmp(&(b.x - middle).abs()));
        Piece { start, end, height: line.height, level: field.follow(nearest.unwrap_or(start), middle) }
    };
    let pieces: Vec<Piece> = lines.iter().map(piece).collect();

    let mut rows = join(&pieces, &links(&pieces, &field), &field);
    let level = |row: &[usize]| row.iter().map(|index| pieces[*index].level).sum::<f64>() / row.len() as f64;
    rows.sort_by(|a, b| level(a).total_cmp(&level(b)));
    rows.iter().map(|row| row.iter().map(|index| lines[*index]).collect()).collect()
}

/// The pairs that could share a row, likeliest first.
fn links(pieces: &[Piece], field: &SlopeField) -> Vec<(usize, usize)> {
    let mut order: Vec<usize> = (0..pieces.len()).collect();
    order.sort_by(|a, b| pieces[*a].level.total_cmp(&pieces[*b].level));
    let mut links = Vec::new();
    for (position, &one) in order.iter().enumerate() {
        let near = |other: &&usize| pieces[**other].level - pieces[one].level < 2.0 * pieces[one].height;
        for &other in order[position + 1..].iter().take(MAX_CANDIDATES).take_while(near) {
            let (left, right) = if pieces[one].start.x <= pieces[other].start.x { (one, other) } else { (other, one) };
            links.extend(link_cost(&pieces[left], &pieces[right], field).map(|cost| (cost, left, right)));
        }
    }
    links.sort_by(|a, b| a.0.total_cmp(&b.0));
    links.into_iter().map(|(_, left, right)| (left, right)).collect()
}

fn link_cost(left: &Piece, right: &Piece, field: &SlopeField) -> Option<f64> {
    let height = left.height.midpoint(right.height);
    let gap = (right.start.x - left.end.x) / height;
    let miss = (field.follow(left.end, right.start.x) - right.start.y).abs() / height;
    let overlap = MAX_OVERLAP.min((right.end.x - right.start.x).min(left.end.x - left.start.x) / height / 2.0);
    (gap > -overlap && miss < MAX_MISS).then_some(miss + GAP_COST * gap.max(0.0))
}

/// Follows each link unless it would put one line above another in the same row.
fn join(pieces: &[Piece], links: &[(usize, usize)], field: &SlopeField) -> Vec<Vec<usize>> {
    let mut rows: Vec<Vec<usize>> = (0..pieces.len()).map(|index| vec![index]).collect();
    let mut row_of: Vec<usize> = (0..pieces.len()).collect();
    for &(left, right) in links {
        let (kept, emptied) = (row_of[left], row_of[right]);
        if kept == emptied || rows[kept].len() + rows[emptied].len() > MAX_CANDIDATES {
            continue;
        }
        let mut joined = [rows[kept].as_slice(), &rows[emptied]].concat();
        joined.sort_by(|a, b| pieces[*a].start.x.total_cmp(&pieces[*b].start.x));
        let fits = |pair: &[usize]| {
            row_of[pair[0]] == row_of[pair[1]] || link_cost(&pieces[pair[0]], &pieces[pair[1]], field).is_some()
        };
        if joined.windows(2).all(fits) {
            for index in std::mem::take(&mut rows[emptied]) {
                row_of[index] = kept;
            }
            rows[kept] = joined;
        }
    }
    rows.retain(|row| !row.is_empty());
    rows
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(1.0)
}
