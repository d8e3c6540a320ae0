//! Which digits an outline can be. Whatever the typeface, a digit has its holes, and its bays that open left or right.

use super::silhouette::Silhouette;

const COLUMNS: usize = 32;
const ROWS: usize = 48;
/// Shares of the outline's box. Smaller gaps lie under serifs and in joints.
const MIN_HOLE: f64 = 0.008;
const MIN_BAY: f64 = 0.05;
/// The 8's. A glyph with more is made of dots or pieces.
const MAX_CONTOURS: usize = 3;
const ANY: &str = "0123456789";

#[derive(Clone, Copy, PartialEq)]
enum Opens {
    Nowhere,
    Left,
    Right,
}

/// Paper with ink above and below it.
struct Gap {
    opens: Opens,
    /// From 0 at the foot to 1 at the top.
    middle: f64,
    height: f64,
}

/// Columns from the left, each from the foot up.
struct Grid([[bool; ROWS]; COLUMNS]);

pub fn candidates(outline: &Silhouette) -> &'static str {
    if outline.contours > MAX_CONTOURS {
        return ANY;
    }
    let grid = Grid::of(outline);
    let (holes, bays): (Vec<Gap>, Vec<Gap>) = grid.gaps().into_iter().partition(|gap| gap.opens == Opens::Nowhere);
    let bay = |side: Opens| bays.iter().find(|bay| bay.opens == side).map(|bay| bay.middle);
    match (holes.as_slice(), bay(Opens::Left), bay(Opens::Right)) {
        // A slash leaves two holes side by side.
        ([one, other], _, _) if one.height + other.height > 1.0 => "0",
        ([_, _], _, _) if grid.has_a_waist() => "8",
        ([_, _, ..], _, _) => "80",
        ([hole], _, _) if hole.height > 0.55 && !grid.has_a_crossbar() => "0",
        ([hole], Some(left), _) if hole.middle > 0.58 && left < hole.middle => "9",
        ([hole], _, Some(right)) if hole.middle < 0.42 && right > hole.middle => "6",
        ([_], _, _) => "4690",
        ([], None, _) if grid.has_a_crossbar() => "14",
        ([], None, _) => "1",
        ([], Some(_), _) if grid.most_strokes() < 3 && grid.has_a_roof_and_leans() => "7",
        ([], Some(_), _) if grid.most_strokes() < 3 => "1",
        ([], Some(left), Some(right)) if left > right && grid.reaches_the_lower_left() => "2",
        ([], Some(left), Some(right)) if left > right => "12",
        ([], Some(left), Some(_)) if left < 0.42 => "5",
        ([], Some(_), Some(_)) => "35",
        ([], Some(_), None) => "3",
    }
}

impl Grid {
    fn of(outline: &Silhouette) -> Self {
        let cells = outline.grid(outline.bounds, COLUMNS, ROWS);
        Self(std::array::from_fn(|column| std::array::from_fn(|row| cells[column * ROWS + row].1)))
    }

    /// The most strokes that one vertical line crosses.
    fn most_strokes(&self) -> usize {
        let strokes = |column: &[bool; ROWS]| column.chunk_by(PartialEq::eq).filter(|run| run[0]).count();
        self.0.iter().map(strokes).max().unwrap_or(0)
    }

    fn has_a_roof_and_leans(&self) -> bool {
        let roofed = self.0.iter().filter(|column| column[ROWS - 4..].contains(&true)).count();
        roofed > COLUMNS * 7 / 10 && !self.0[COLUMNS * 5 / 6..].iter().any(|column| column[1])
    }

    /// As an open 4 has, and a 1 that is a plain bar.
    fn has_a_crossbar(&self) -> bool {
        (ROWS / 7..ROWS / 2).any(|row| self.0.iter().filter(|column| column[row]).count() > COLUMNS * 4 / 5)
    }

    fn has_a_waist(&self) -> bool {
        (ROWS * 2 / 5..ROWS * 2 / 3).any(|row| self.0[..COLUMNS / 10].iter().all(|column| !column[row]))
    }

    /// Above the foot, where a 2 does and a slanted 1 does not.
    fn reaches_the_lower_left(&self) -> bool {
        self.0[..COLUMNS / 4].iter().any(|column| column[ROWS / 4])
    }

    fn is_between_strokes(&self, column: usize, row: usize) -> bool {
        let (below, above) = self.0[column].split_at(row);
        !above[0] && below.contains(&true) && above.contains(&true)
    }

    fn gaps(&self) -> Vec<Gap> {
        let mut seen = [[false; ROWS]; COLUMNS];
        let cells = (0..COLUMNS).flat_map(|column| (0..ROWS).map(move |row| (column, row)));
        cells.filter_map(|cell| self.gap_from(cell, &mut seen)).collect()
    }

    fn gap_from(&self, start: (usize, usize), seen: &mut [[bool; ROWS]; COLUMNS]) -> Option<Gap> {
        let (mut waiting, mut rows, mut opens) = (vec![start], Vec::new(), Opens::Nowhere);
        while let Some((column, row)) = waiting.pop() {
            if std::mem::replace(&mut seen[column][row], true) || !self.is_between_strokes(column, row) {
                continue;
            }
            rows.push(row);
            waiting.extend([(column, row - 1), (column, row + 1)]);
            for (side, next) in [(Opens::Left, column.wrapping_sub(1)), (Opens::Right, column + 1)] {
                if next < COLUMNS && self.is_between_strokes(next, row) {
                    waiting.push((next, row));
                } else if next >= COLUMNS || !self.0[next][row] {
                    opens = side;
                }
            }
        }
        let (low, high) = (*rows.iter().min()?, *rows.iter().max()?);
        let middle = rows.iter().sum::<usize>() as f64 / (rows.len() * ROWS) as f64;
        let smallest = if opens == Opens::Nowhere { MIN_HOLE } else { MIN_BAY };
        let gap = Gap { opens, middle, height: (high - low + 1) as f64 / ROWS as f64 };
        (rows.len() as f64 > smallest * (COLUMNS * ROWS) as f64).then_some(gap)
    }
}
