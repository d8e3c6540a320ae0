//! What a page shows as paid.

use rust_decimal::Decimal;

use super::figures::{Figure, Role};

const MAX_PAYMENTS: usize = 7;

/// What the payments come to, after change, in each way of reading them.
pub fn settlements(figures: &[Figure]) -> Vec<Decimal> {
    let sizes = |role| figures.iter().filter(move |f| f.role == role && !f.value.is_zero()).map(Figure::size);
    let mut paid: Vec<Decimal> = sizes(Role::Payment).take(MAX_PAYMENTS).collect();
    // Whatever its label, the row over the change is what was handed over.
    let before_change = figures.windows(2).find(|pair| pair[1].role == Role::Change && !pair[1].value.is_zero());
    if paid.is_empty() {
        paid.extend(before_change.map(|pair| pair[0].size()));
    }
    if paid.len() > 1 {
        paid.push(paid.iter().sum());
    }
    // Some tills call the change a balance.
    let first_payment = figures.iter().position(|figure| figure.role == Role::Payment).unwrap_or(figures.len());
    let balance = figures[first_payment..].iter().take(2).find(|figure| figure.role == Role::Due);
    match (sizes(Role::Change).next(), balance) {
        (Some(change), _) => paid.iter().map(|paid| paid - change).collect(),
        (None, Some(balance)) => paid.iter().flat_map(|paid| [paid - balance.size(), paid + balance.size()]).collect(),
        (None, None) => paid,
    }
}
