//! Two bars for each phone line, data and minutes, against a track that is the allowance.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::pages::{Colour, GREY, Pages, SHADE, Style, WIDTH};
use crate::letters::blocks::Chart;

const LABEL: Style = Style::regular(8.5);
const LABEL_WIDTH: f32 = 96.0;
const PANEL_WIDTH: f32 = (WIDTH - LABEL_WIDTH) / 2.0;
const ALLOWANCE_WIDTH: f32 = 110.0;
/// A longer bar is cut here. Its figure says how far it goes.
const MAX_SHARE: f32 = 1.3;
const ROW_HEIGHT: f32 = 15.0;
const BAR_HEIGHT: f32 = 9.0;
const WITHIN: Colour = (0.22, 0.45, 0.70);
const BEYOND: Colour = (0.85, 0.37, 0.10);

pub fn set(pages: &mut Pages, chart: &Chart) {
    super::heading(pages, &chart.title, (chart.rows.len() + 5) as f32 * ROW_HEIGHT);
    pages.y += ROW_HEIGHT / 2.0;
    let panels = [LABEL_WIDTH, LABEL_WIDTH + PANEL_WIDTH];
    for (left, name) in panels.into_iter().zip(["Data", "Minutes"]) {
        pages.text(left, pages.y, name, Style::bold(8.5));
    }
    for (number, shares) in &chart.rows {
        pages.y += ROW_HEIGHT;
        let number = pages.wrap(number, LABEL, LABEL_WIDTH).swap_remove(0);
        pages.text(0.0, pages.y, &number, LABEL);
        for (left, share) in panels.into_iter().zip(shares) {
            share.iter().for_each(|share| bar(pages, left, *share));
        }
    }
    pages.y += ROW_HEIGHT + 3.0;
    pages.text(LABEL_WIDTH, pages.y, "This period. The mark is the plan's allowance.", Style::grey(8.0));
}

fn bar(pages: &mut Pages, left: f32, share: Decimal) {
    let (top, drawn) = (pages.y + 1.0, share.to_f32().unwrap_or_default().min(MAX_SHARE));
    pages.fill(left, top, (ALLOWANCE_WIDTH, BAR_HEIGHT), SHADE);
    pages.fill(left, top, (ALLOWANCE_WIDTH * drawn, BAR_HEIGHT), if share > Decimal::ONE { BEYOND } else { WITHIN });
    pages.fill(left + ALLOWANCE_WIDTH, top - 1.5, (0.7, BAR_HEIGHT + 3.0), GREY);
    let percent = format!("{}%", share.saturating_mul(Decimal::ONE_HUNDRED).round());
    pages.text(left + ALLOWANCE_WIDTH * drawn.max(1.0) + 5.0, pages.y, &percent, LABEL);
}
