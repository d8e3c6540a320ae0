//! Rows under a total that add to it or replace it.

use countersign_core::cash;
use rust_decimal::Decimal;

use super::{MAX_STEPS, MAX_SUMS, STEPS, Totals};
use crate::text::figures::{Figure, Role};
use crate::text::words::Term;

impl<'a> Totals<'a> {
    pub(super) fn successor(&self, total: &Figure) -> Option<&'a Figure> {
        let later = self.sums.iter().copied().filter(|later| later.size() != total.size());
        let payments = self.after(total).iter().filter(|f| f.role == Role::Payment && f.size() != total.size());
        let paid = payments.take(MAX_STEPS).filter(|paid| self.is_settled(paid.size()));
        let unlabelled =
            self.after(total).iter().take(MAX_STEPS).filter(|f| f.is(&[Role::Unlabelled, Role::Subtotal, Role::Net]));
        let unlabelled = unlabelled.filter(|f| f.size() != total.size() && !self.is_settled(total.size()));
        let replaced = later.chain(paid).chain(unlabelled).find(|later| {
            let net_of_tax = later.role == Role::Net && later.size() < total.size() && self.is_settled(total.size());
            !net_of_tax && !self.differ_by_withheld(total, later) && self.leads_to(total, later)
        });
        let is_counted =
            |tip: &Figure| self.nonzero(Role::Tip).any(|it| it.row() < total.row() && it.size() == tip.size());
        let added = self.after(total).iter().filter(|f| f.label.is_plain() && !f.value.is_zero()).find(|f| {
            let is_repeated = || self.sums.iter().any(|again| again.row() > f.row() && again.size() == total.size());
            f.role == Role::Tip
                && !f.label.has_any(&[Term::Contained, Term::Including])
                && !self.is_itemised(total)
                && !is_counted(f)
                || f.role == Role::Rounding
                    && f.size() != total.size()
                    && !self.is_settled(total.size())
                    && !is_repeated()
        });
        let is_paid_with = |tax: &&Figure| !self.is_settled(total.size()) && self.is_settled(total.size() + tax.size());
        let paid_with_tax = self.nonzero(Role::Tax).take(MAX_SUMS).find(is_paid_with);
        replaced
            .or(added)
            .or(paid_with_tax)
            .or_else(|| self.loose_end(total))
            .or_else(|| self.unlabelled_rounding(total))
    }

    /// Whether the total comes first, and a smaller subtotal under it with all its steps adds up to it.
    pub fn is_itemised(&self, total: &Figure) -> bool {
        let mut rest = self.after(total).iter().take(MAX_SUMS).skip_while(|f| f.role != Role::Subtotal);
        let Some(subtotal) = rest.next() else { return false };
        let steps =
            rest.take_while(|f| f.is(&STEPS)).map(|f| if f.role == Role::Discount { -f.size() } else { f.size() });
        subtotal.size() != total.size() && subtotal.size() + steps.sum::<Decimal>() == total.size()
    }

    /// A row of a few cents, or a rounder sum, after a total that no payment confirms.
    fn unlabelled_rounding(&self, total: &Figure) -> Option<&'a Figure> {
        let is_round = |size: Decimal| (size % cash::COMMON_STEP).is_zero();
        let mut next = self.after(total).iter().take(3).filter(|f| f.is(&[Role::Unlabelled, Role::Total, Role::Net]));
        let rounds = |f: &&Figure| match f.size() {
            size if size < cash::COMMON_STEP => is_round(total.size() + size) || is_round(total.size() - size),
            size => is_round(size) && (size - total.size()).abs() < cash::COMMON_STEP,
        };
        let is_open = !(self.sheet.rows[total.row()].exact || is_round(total.size()) || self.is_settled(total.size()));
        next.find(rounds).filter(|_| is_open)
    }

    /// A tax, a charge or a discount right after a total, where nothing shows that the total already holds it.
    fn loose_end(&self, total: &Figure) -> Option<&'a Figure> {
        let next = self
            .after(total)
            .iter()
            .find(|f| !f.value.is_zero())
            .filter(|f| f.is(&[Role::Tax, Role::Charge, Role::Discount]))?;
        let has_rate = next.role == Role::Tax && self.sheet.rows[next.row()].has_percent();
        let change = if next.role == Role::Discount { -next.size() } else { next.size() };
        let is_in_brackets = next.value > Decimal::ZERO && self.sheet.rows[next.row()].text.ends_with(')');
        let is_held = next.role == Role::Tax && is_in_brackets
            || next.label.has_any(&[Term::Contained, Term::Including])
            || self.is_settled(total.size())
            || self.is_built_up(total) && self.starts(total).all(|start| start.size() != total.size())
            || self
                .figures
                .iter()
                .any(|f| f.size() + change == total.size() || f.row() > next.row() && f.size() == total.size());
        (next.label.is_plain() && next.row() <= total.row() + 2 && !has_rate && !is_held).then_some(next)
    }
}
