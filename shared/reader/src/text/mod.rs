//! What printed text means: amounts, dates and labels.

pub mod amount;
mod blocks;
pub mod cards;
pub mod codes;
pub mod conversions;
pub mod currency;
pub mod date;
pub mod date_captions;
pub mod dating;
pub mod deadlines;
pub mod figures;
pub mod kinds;
mod labelling;
pub mod locale;
pub mod marks;
pub mod naming;
pub mod parties;
mod payments;
pub mod places;
mod placing;
pub mod references;
pub mod remarks;
mod repair;
mod roles;
pub mod sellers;
pub mod sentences;
mod several;
pub mod sheet;
pub mod shops;
mod signs;
pub mod survey;
pub mod tax_columns;
pub mod tax_numbers;
pub mod taxes;
pub mod time;
pub mod totals;
mod towns;
pub mod words;

use regex::Regex;

/// Compiles a pattern that is written in our own source or tables.
#[expect(clippy::expect_used, reason = "no input reaches a pattern, and every test of a page compiles them")]
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The `key: value` lines of a file in `tables/`, each with the `[section]` that it stands in.
fn table(source: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    let mut section = "";
    source.lines().filter(|line| !line.starts_with('#')).filter_map(move |line| {
        if let Some(name) = line.strip_prefix('[') {
            section = name.trim_end_matches(']');
            return None;
        }
        line.split_once(": ").map(|(key, value)| (section, key, value))
    })
}
