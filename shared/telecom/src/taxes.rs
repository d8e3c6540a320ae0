//! A bill may print its taxes in several rows, and their sum again.

use rust_decimal::Decimal;

const MAX_TAX_ROWS: usize = 20;

/// What the tax may come to: nothing, or the sum of any run of these rows.
pub fn possible_sums(rows: &[Decimal]) -> impl Iterator<Item = Decimal> {
    let runs = (0..rows.len()).flat_map(|first| (first..rows.len()).take(MAX_TAX_ROWS).map(move |last| first..=last));
    runs.map(|run| rows[run].iter().sum()).chain([Decimal::ZERO])
}
