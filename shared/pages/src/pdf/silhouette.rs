//! What an outline encloses, asked one vertical line at a time, since a glyph is probed at many points of each.

use hayro::kurbo::{self, BezPath, Line, PathEl, Point, Rect, Shape as _};

/// As a share of the outline's size.
const TOLERANCE: f64 = 0.005;

pub struct Silhouette {
    pub bounds: Rect,
    pub contours: usize,
    edges: Vec<Line>,
}

impl Silhouette {
    pub fn of(outline: &BezPath) -> Self {
        let (bounds, mut edges, mut contours) = (outline.bounding_box(), Vec::<Line>::new(), 0);
        // The last edge always closes the contour so far.
        kurbo::flatten(outline, bounds.size().max_side() * TOLERANCE, |element| match (element, edges.last_mut()) {
            (PathEl::MoveTo(start), _) => {
                contours += 1;
                edges.push(Line::new(start, start));
            }
            (PathEl::LineTo(next), Some(closing)) => {
                let start = std::mem::replace(&mut closing.p1, next);
                edges.push(Line::new(next, start));
            }
            _ => {}
        });
        Self { bounds, contours, edges }
    }

    /// The middles of a grid's cells, by columns from the left and each from its lowest `y`, with whether they are ink.
    pub fn grid(&self, area: Rect, columns: usize, rows: usize) -> Vec<(Point, bool)> {
        let share = |step: usize, steps: usize| (step as f64 + 0.5) / steps as f64;
        let column = |column| {
            let x = area.x0 + share(column, columns) * area.width();
            let crossings = self.crossings(x);
            (0..rows).map(move |row| {
                let y = area.y0 + share(row, rows) * area.height();
                let winding: i32 = crossings.iter().filter(|(at, _)| *at < y).map(|(_, turn)| turn).sum();
                (Point::new(x, y), winding != 0)
            })
        };
        (0..columns).flat_map(column).collect()
    }

    /// The height of each edge at `x`, and which way it runs.
    fn crossings(&self, x: f64) -> Vec<(f64, i32)> {
        let crossing = |Line { p0, p1 }: &Line| {
            (p0.y + (p1.y - p0.y) * (x - p0.x) / (p1.x - p0.x), if p0.x < p1.x { 1 } else { -1 })
        };
        self.edges.iter().filter(|edge| (edge.p0.x <= x) != (edge.p1.x <= x)).map(crossing).collect()
    }
}
