//! The tip within a total. A card slip repeats its bill but for the tip, so the page gives it whatever the reader says.

use rust_decimal::Decimal;

use crate::text::figures::{Figure, Role};
use crate::text::survey::Survey;
use crate::text::totals::Totals;
use crate::text::words::Term;

/// Zero where there is none.
pub fn within(survey: &Survey, total: Option<Decimal>) -> Decimal {
    let Some(size) = total.map(|total| total.abs()) else { return Decimal::ZERO };
    let Some(last_print) = survey.figures.iter().rfind(|figure| figure.size() == size) else { return Decimal::ZERO };
    let is_held = |tip: &Figure| {
        tip.row() < last_print.row()
            || tip.label.has_any(&[Term::Contained, Term::Including])
            || Totals::of(&survey.sheet, &survey.figures).is_itemised(last_print)
    };
    let mut tips = survey.figures.iter().filter(|figure| figure.role == Role::Tip && !figure.value.is_zero());
    tips.rfind(|tip| tip.size() < size && is_held(tip)).map_or(Decimal::ZERO, Figure::size)
}
