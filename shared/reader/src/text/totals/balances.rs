//! Amounts that hold an earlier bill, or lack what was already paid.

use rust_decimal::Decimal;

use super::{MAX_SUMS, Totals};
use crate::text::figures::{self, Figure, Role};
use crate::text::words::Term;

impl Totals<'_> {
    pub(super) fn is_balance(&self, total: &Figure) -> bool {
        let above = |figure: &&Figure| figure.row() < total.row();
        if total.label.has(Term::Current) {
            return false;
        }
        if self.is_settled_in_part(total) {
            return true;
        }
        if self.is_built_up(total) {
            return false;
        }
        let is_due = total.role == Role::Due;
        let was_paid = |earlier: &Figure| self.nonzero(Role::Payment).any(|paid| paid.size() == earlier.size());
        let repeats = self.sums.iter().copied().filter(above).any(|f| f.role == Role::Total && f.value == total.value);
        let has_previous = self.nonzero(Role::Previous).next().is_some();
        self.nonzero(Role::Previous).take(MAX_SUMS).any(|earlier| !was_paid(earlier) && (is_due || above(&earlier)))
            || !repeats && self.nonzero(Role::Deposit).any(|f| f.label.is_plain() && above(&f) || is_due)
            || !repeats
                && is_due
                && !has_previous
                && self.nonzero(Role::Payment).filter(above).any(|f| f.label.is_plain())
    }

    /// Whether a deposit or a gift card was taken off above it, or cash back was added.
    fn is_settled_in_part(&self, total: &Figure) -> bool {
        let above = figures::above(self.figures, total.row());
        let is_whole = |paid: &Figure| self.sums.iter().any(|sum| sum.role == Role::Total && sum.size() == paid.size());
        let is_taken_off =
            |f: &&Figure| f.is(&[Role::Deposit, Role::Payment]) && f.value < Decimal::ZERO && !is_whole(f);
        let first_paid = above.iter().find(|f| f.is(&[Role::Payment, Role::Change]) && !f.value.is_zero());
        let is_of_account = above.iter().any(|f| f.is(&[Role::Previous, Role::Carried]));
        let is_repeat = above.iter().any(|f| f.role == Role::Total && f.value == total.value);
        let is_changed = above.iter().any(|f| is_taken_off(&f)) || first_paid.is_some_and(|f| f.role == Role::Change);
        is_changed && total.value > Decimal::ZERO && !is_of_account && !is_repeat
    }
}
