//! Receipts as tills print them around the world.

use crate::page::scanned;

#[test]
fn receipts_of_many_countries_are_read() {
    crate::assert_outcomes(include_str!("pages/countries.txt"), scanned);
}
