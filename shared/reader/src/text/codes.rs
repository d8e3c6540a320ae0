//! The day and the amount in a page's QR codes, by the forms in `tables/codes.txt`.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};
use rust_decimal::Decimal;

use super::figures::Figure;
use super::{pattern, table};
use countersign_core::page::Witness;

static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    table(include_str!("tables/codes.txt")).map(|(.., form)| pattern(&form.replace(r"\d", "[0-9]"))).collect()
});

#[derive(Clone, Copy, Debug)]
pub struct Coded {
    pub day: Option<Date>,
    /// Without its sign.
    pub amount: Decimal,
}

/// A code whose amount is not printed may belong to another paper in the picture.
pub fn find(witness: &Witness, figures: &[Figure]) -> Vec<Coded> {
    let texts = witness.pages.iter().flat_map(|page| &page.codes);
    let coded = texts.filter_map(|text| FORMS.iter().find_map(|form| read(&form.captures(text)?)));
    coded.filter(|coded| figures.iter().any(|figure| figure.size() == coded.amount)).collect()
}

fn read(parts: &Captures) -> Option<Coded> {
    let part = |name| parts.name(name).map(|part| part.as_str());
    let amount = match part("amounts") {
        Some(amounts) => (amounts.trim_start_matches('_').split('_'))
            .try_fold(Decimal::ZERO, |sum, amount| sum.checked_add(amount.replace(',', ".").parse().ok()?))?,
        None => Decimal::new(part("cents")?.parse().ok()?, 2),
    };
    let day = || format!("{}-{}-{}", part("year")?, part("month")?, part("day")?).parse().ok();
    Some(Coded { day: day(), amount: amount.abs() })
}
