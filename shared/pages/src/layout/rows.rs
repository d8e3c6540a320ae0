//! Which lines a person would read as one row: a label at the far left and its amount at the far right.

use hayro::kurbo::{Affine, Point};

use super::slope::SlopeField;
use super::tilt::{self, Arrival, Meeting};
use crate::line::Line;

/// How far, in line heights, a line may lie above or below the row that it joins.
const MAX_MISS: f64 = 0.65;
/// How far, in line heights, two lines of one row may overlap sideways.
const MAX_OVERLAP: f64 = 0.8;
/// A gap of one line height costs as much as a miss of this many, so that near neighbours join first.
const GAP_COST: f64 = 0.005;
/// How far up and down the page a line's neighbour is looked for, in line heights and in lines.
const SEARCH_HEIGHTS: f64 = 3.0;
const SEARCH_LINES: usize = 60;
/// Characters whose widths are in this ratio may be of one font.
const SAME_FONT: f64 = 0.7;

/// A line on the page with its skew taken out.
struct Piece<'a> {
    line: &'a Line,
    start: Point,
    end: Point,
    /// The height at which its row crosses the middle of the text.
    level: f64,
    /// What is added to the slope on the way to it from the left.
    tilt: f64,
    /// The width of one of its characters.
    pitch: f64,
}

struct Sheet<'a> {
    /// Top to bottom.
    pieces: Vec<Piece<'a>>,
    field: SlopeField,
}

/// The rows top to bottom, each left to right.
pub fn group<'a>(lines: &[&'a Line], skew: f64) -> Vec<Vec<&'a Line>> {
    let line_height = median(lines.iter().map(|line| line.height));
    let mut sheet = Sheet::new(lines, Affine::rotate(-skew), line_height);
    sheet.correct_tilts(line_height);
    let mut rows = sheet.rows();
    let level = |row: &[usize]| row.iter().map(|index| sheet.pieces[*index].level).sum::<f64>() / row.len() as f64;
    rows.sort_by(|a, b| level(a).total_cmp(&level(b)));
    rows.iter().map(|row| row.iter().map(|index| sheet.pieces[*index].line).collect()).collect()
}

impl<'a> Sheet<'a> {
    fn new(lines: &[&'a Line], deskew: Affine, line_height: f64) -> Self {
        let field = SlopeField::new(lines, deskew, line_height);
        let middle = median(lines.iter().map(|line| (deskew * line.start().midpoint(line.end())).x));
        let piece = |&line: &&'a Line| {
            let (start, end) = (deskew * line.start(), deskew * line.end());
            let centres = line.words.iter().map(|word| deskew * word.start.midpoint(word.end));
            let nearest = centres.min_by(|a, b| (a.x - middle).abs().total_cmp(&(b.x - middle).abs()));
            let characters: usize = line.words.iter().map(|word| word.text.chars().count()).sum();
            let pitch = line.words.iter().map(|word| word.start.distance(word.end)).sum::<f64>() / characters as f64;
            Piece { line, start, end, pitch, level: field.follow(nearest.unwrap_or(start), middle), tilt: 0.0 }
        };
        let mut pieces: Vec<Piece> = lines.iter().map(piece).collect();
        pieces.sort_by(|a, b| a.level.total_cmp(&b.level));
        Self { pieces, field }
    }

    fn correct_tilts(&mut self, line_height: f64) {
        let roughness = self.field.roughness();
        if roughness == 0.0 {
            return;
        }
        // A line cannot be the neighbour of one that lies beyond its next.
        let mut end_of_next = vec![f64::INFINITY; self.pieces.len()];
        for (left, right) in self.links() {
            end_of_next[left] = end_of_next[left].min(self.pieces[right].end.x);
        }
        let arrival = |right: usize| Arrival {
            level: self.pieces[right].level / line_height,
            meetings: self
                .meetings(right)
                .filter(|(left, _)| end_of_next[*left] > self.pieces[right].start.x)
                .map(|(_, meeting)| meeting)
                .collect(),
        };
        let (indices, arrivals): (Vec<usize>, Vec<Arrival>) = (0..self.pieces.len())
            .map(|index| (index, arrival(index)))
            .filter(|(_, it)| !it.meetings.is_empty())
            .unzip();
        for (index, tilt) in indices.into_iter().zip(tilt::tilts(&arrivals, roughness)) {
            self.pieces[index].tilt = tilt;
        }
    }

    /// The pieces to the left that this one might follow.
    fn meetings(&self, right: usize) -> impl Iterator<Item = (usize, Meeting)> {
        let Piece { level, line, .. } = self.pieces[right];
        (right.saturating_sub(SEARCH_LINES)..(right + SEARCH_LINES).min(self.pieces.len()))
            .filter(move |left| (self.pieces[*left].level - level).abs() < SEARCH_HEIGHTS * line.height)
            .filter_map(move |left| Some((left, self.meeting(left, right)?)))
    }

    /// `None` unless the one lies to the left of the other.
    fn meeting(&self, left: usize, right: usize) -> Option<Meeting> {
        let (left, right) = (&self.pieces[left], &self.pieces[right]);
        let height = left.line.height.midpoint(right.line.height);
        let gap = (right.start.x - left.end.x) / height;
        let shorter = (right.end.x - right.start.x).min(left.end.x - left.start.x) / height;
        (gap > -MAX_OVERLAP.min(shorter / 2.0)).then(|| {
            let miss = (right.start.y - self.field.follow(left.end, right.start.x)) / height - right.tilt * gap;
            let likeness = (left.pitch.min(right.pitch) / left.pitch.max(right.pitch) / SAME_FONT).min(1.0);
            Meeting { gap, miss, likeness }
        })
    }

    /// Follows the likeliest links first, and none that would put one line above another in the same row.
    fn rows(&self) -> Vec<Vec<usize>> {
        let mut rows: Vec<Vec<usize>> = (0..self.pieces.len()).map(|index| vec![index]).collect();
        let mut row_of: Vec<usize> = (0..self.pieces.len()).collect();
        for (left, right) in self.links() {
            let (kept, emptied) = (row_of[left], row_of[right]);
            if kept == emptied || rows[kept].len() + rows[emptied].len() > SEARCH_LINES {
                continue;
            }
            let mut joined = [rows[kept].as_slice(), &rows[emptied]].concat();
            joined.sort_by(|a, b| self.pieces[*a].start.x.total_cmp(&self.pieces[*b].start.x));
            let fits = |pair: &[usize]| {
                row_of[pair[0]] == row_of[pair[1]] || self.meeting(pair[0], pair[1]).is_some_and(|it| is_close(&it))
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

    fn links(&self) -> impl Iterator<Item = (usize, usize)> {
        let mut links = Vec::new();
        for right in 0..self.pieces.len() {
            let close = self.meetings(right).filter(|(_, meeting)| is_close(meeting));
            links.extend(
                close.map(|(left, Meeting { gap, miss, .. })| (miss.abs() + GAP_COST * gap.max(0.0), left, right)),
            );
        }
        links.sort_by(|a, b| a.0.total_cmp(&b.0));
        links.into_iter().map(|(_, left, right)| (left, right))
    }
}

fn is_close(meeting: &Meeting) -> bool {
    meeting.miss.abs() < MAX_MISS
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(1.0)
}
