//! Rows from lines whose places are known.

use countersign_core::page::Witness;
use countersign_pages::{Line, Point, Vec2, extract};
use image::{ImageFormat, RgbImage};

use crate::support::{CHARACTER_WIDTH, Canned, encoded, line, texts};

const SIDE: f64 = 600.0;
const ROWS: [(&str, &str); 7] = [
    ("Oat porridge", "4.20"),
    ("Pot of tea", "2.80"),
    ("Subtotal", "7.00"),
    ("Sales tax", "0.56"),
    ("TOTAL", "7.56"),
    ("Cash", "10.00"),
    ("Change", "2.44"),
];

/// Labels at the far left and amounts at the far right, on paper that `warp` bends.
fn receipt(warp: impl Fn(Point) -> Point) -> Witness {
    let mut lines: Vec<Line> = Vec::new();
    for (y, (label, amount)) in (200..).step_by(24).map(f64::from).zip(ROWS) {
        lines.insert(0, line(amount, 500.0 - amount.len() as f64 * CHARACTER_WIDTH, y));
        lines.push(line(label, 100.0, y));
    }
    for word in lines.iter_mut().flat_map(|line| &mut line.words) {
        (word.start, word.end) = (warp(word.start), warp(word.end));
    }
    extract(&encoded(RgbImage::new(SIDE as u32, SIDE as u32), ImageFormat::Png), &Canned::new(lines)).unwrap()
}

fn turned(degrees: f64) -> impl Fn(Point) -> Point {
    let (centre, across) = (Point::new(SIDE / 2.0, SIDE / 2.0), Vec2::from_angle(degrees.to_radians()));
    move |point| centre + across * (point.x - centre.x) + across.turn_90() * (point.y - centre.y)
}

fn expected() -> Vec<String> {
    ROWS.iter().map(|(label, amount)| format!("{label} {amount}")).collect()
}

#[test]
fn a_label_meets_its_amount_on_a_skewed_page() {
    for degrees in [0.0, 3.0, -8.0, 25.0, -40.0] {
        assert_eq!(texts(&receipt(turned(degrees))), expected(), "{degrees}");
    }
}

#[test]
fn a_page_that_lies_sideways_or_upside_down_is_set_upright() {
    let upright = receipt(turned(0.0)).pages.remove(0);
    for (degrees, quarter_turns) in [(90.0, 3), (180.0, 2), (270.0, 1)] {
        let page = receipt(turned(degrees)).pages.remove(0);
        assert_eq!((page.quarter_turns, &page.rows), (quarter_turns, &upright.rows));
    }
}

#[test]
fn a_label_meets_its_amount_on_curled_paper() {
    let curled = |point: Point| Point::new(point.x, point.y + (point.x - 100.0).powi(2) / 4000.0);
    let fanned = |point: Point| Point::new(point.x, point.y + (point.x - 100.0) * (point.y - 200.0) / 1500.0);
    assert_eq!(texts(&receipt(curled)), expected());
    assert_eq!(texts(&receipt(fanned)), expected());
}

#[test]
fn a_crease_in_the_gap_does_not_give_each_label_its_neighbours_amount() {
    let creased = |point: Point| {
        let rise = if point.x < 300.0 { -0.08 * (point.x - 100.0) } else { 0.08 * (point.x - 450.0) + 8.0 };
        Point::new(point.x, point.y + rise)
    };
    assert_eq!(texts(&receipt(creased)), expected());
}

#[test]
fn on_flat_paper_an_amount_below_its_label_keeps_its_own_row() {
    let lines = vec![line("Oat porridge", 100.0, 200.0), line("4.20", 460.0, 224.0), line("Tea", 100.0, 248.0)];
    let witness = extract(&encoded(RgbImage::new(600, 600), ImageFormat::Png), &Canned::new(lines)).unwrap();
    assert_eq!(texts(&witness), ["Oat porridge", "4.20", "Tea"]);
}
