//! What a page shows as paid.

use rust_decimal::Decimal;

use super::figures::{Figure, Role};
use super::words::Term;

const MAX_PAYMENTS: usize = 7;
const MAX_TOTALS: usize = 40;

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

/// The labels around a payment mean little without the amounts: "return" and "chg" can be change, and "charge" a card.
pub fn correct(figures: &mut [Figure]) {
    let is_total = |figure: &&Figure| figure.is(&[Role::Total, Role::Due, Role::Net]);
    let totals: Vec<(usize, Decimal)> =
        figures.iter().filter(is_total).map(|f| (f.row(), f.size())).take(MAX_TOTALS).collect();
    for at in 1..figures.len() {
        let (before, figure) = (&figures[at - 1], &figures[at]);
        let is_total = |size: Decimal| totals.iter().any(|(row, total)| *row < figure.row() && *total == size);
        let is_tax =
            figures[..at].iter().rev().take(MAX_TOTALS).any(|f| f.role == Role::Tax && f.size() == figure.size());
        let is_next = figure.row() <= before.row() + 2;
        let may_be_change = match figure.role {
            Role::Payment => {
                figure.label.has(Term::Refund) || figure.value < Decimal::ZERO && before.value > Decimal::ZERO
            }
            Role::Charge => figure.label.has_only(&[Term::Charge]) && figure.label.is_plain(),
            role => role == Role::Unlabelled && before.label.has_any(&[Term::Cash, Term::Paid]) && is_next && !is_tax,
        };
        let is_paid_back = !before.label.has(Term::Card) || figure.label.has(Term::Refund);
        let is_handed_over = before.role == Role::Payment && is_paid_back && before.row() < figure.row();
        let owed =
            |reach: usize| figures[..at].iter().rev().take(reach).any(|f| f.size() + figure.size() == before.size());
        let is_returned = owed(if figure.label.has(Term::Refund) { MAX_TOTALS } else { 2 });
        let is_withdrawn =
            figure.role == Role::Payment && before.label.has(Term::Refund) && is_total(figure.size() - before.size());
        if is_withdrawn {
            figures[at - 1].role = Role::Change;
        } else if may_be_change && is_handed_over && (is_total(before.size() - figure.size()) || is_returned) {
            figures[at].role = Role::Change;
        } else if figure.role == Role::Charge && before.role == Role::Total && before.size() == figure.size() {
            figures[at].role = Role::Payment;
        }
    }
    find_total(figures);
    find_cash_and_change(figures);
}

/// Under illegible labels, a round amount and the next one differ by the sum above them.
fn find_cash_and_change(figures: &mut [Figure]) {
    if figures.iter().any(|figure| figure.is(&[Role::Payment, Role::Change])) {
        return;
    }
    let last_sum = figures.iter().rposition(|figure| figure.is(&[Role::Subtotal, Role::Total]));
    if let Some([sum, cash, change, ..]) = last_sum.map(|at| &mut figures[at..])
        && cash.role == Role::Unlabelled
        && change.role == Role::Unlabelled
        && cash.row() + 1 == change.row()
        && (cash.value % Decimal::TEN).is_zero()
        && change.value > Decimal::ZERO
        && cash.value - change.value == sum.value
    {
        (cash.role, change.role) = (Role::Payment, Role::Change);
    }
}

/// "Total payment" is the total where it is then paid.
fn find_total(figures: &mut [Figure]) {
    let has_total = figures.iter().any(|figure| figure.is(&[Role::Total, Role::Due]) && !figure.value.is_zero());
    if let Some(at) = figures.iter().position(|figure| figure.role == Role::Payment).filter(|_| !has_total) {
        let label = &figures[at].label;
        let is_sum =
            label.has_any(&[Term::Total, Term::Amount, Term::Net]) && !label.has_any(&[Term::Cash, Term::Card]);
        let is_paid_again = figures[at + 1..].iter().any(|figure| figure.role == Role::Payment);
        if is_sum && is_paid_again && settlements(&figures[at + 1..]).contains(&figures[at].size()) {
            figures[at].role = Role::Total;
            return;
        }
        // "5 items total" and "total fee" are sums of a part, unless they are all that was paid.
        let settled = settlements(figures);
        let is_whole = |figure: &&mut Figure| {
            let is_called_so =
                figure.label.has_any(&[Term::Total, Term::Including]) && !figure.label.has(Term::Subtotal);
            figure.is(&[Role::Subtotal, Role::Charge, Role::TaxBase]) && is_called_so && figure.label.is_plain()
        };
        if let Some(sum) = figures[..at].iter_mut().rfind(is_whole).filter(|sum| settled.contains(&sum.size())) {
            sum.role = Role::Total;
        }
    }
}
