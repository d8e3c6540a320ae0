//! Whether the page calls an amount its total.

use super::{MAX_STEPS, MAX_SUMS, STEPS, Totals, names_a_total};
use crate::text::figures::{Figure, Role};
use crate::text::words::Term;
use countersign_core::cash;

impl<'a> Totals<'a> {
    pub(super) fn is_called_total(&self, figure: &Figure) -> bool {
        let others = || self.sums.iter().filter(|other| other.is(&[Role::Total, Role::Due]) && !other.value.is_zero());
        let change = self.nonzero(Role::Change).next().map(Figure::size);
        let was_handed_over =
            others().any(|other| Some(figure.size() - other.size()) == change && self.is_settled(other.size()));
        names_a_total(figure)
            && !was_handed_over
            && !others().any(|other| self.adds_cash_to(other, figure))
            && match figure.role {
                // What was handed over is the total only where nothing came back, and it is no part payment.
                Role::Payment => {
                    self.nonzero(Role::Change).next().is_none()
                        && (others().next().is_none() || others().any(|other| self.leads_to(other, figure)))
                }
                // "Nett total" ends some receipts. Before a tax, it is what the tax is added to.
                Role::Net => {
                    let is_led_to = |from: &Figure| {
                        let step = (from.size() - figure.size()).abs();
                        !step.is_zero() && (step < cash::COMMON_STEP || self.leads_to(from, figure))
                    };
                    self.is_settled(figure.size())
                        || figure.label.has(Term::Total) && self.holds_its_tax(figure)
                        || self.starts(figure).any(is_led_to) && !self.is_tax_added_to(figure)
                }
                _ => true,
            }
    }

    /// Whether a base and its tax in a table further down add up to it.
    fn holds_its_tax(&self, figure: &Figure) -> bool {
        let mut pairs = self
            .after(figure)
            .windows(2)
            .filter(|pair| pair.iter().all(|f| f.role == Role::TaxTable && !f.value.is_zero()));
        pairs.any(|pair| pair[0].size() + pair[1].size() == figure.size())
    }

    fn is_tax_added_to(&self, figure: &Figure) -> bool {
        let mut taxes = self.nonzero(Role::Tax).chain(self.nonzero(Role::TaxTable)).take(MAX_SUMS);
        self.after(figure).first().is_some_and(|next| next.role == Role::Tax && !next.value.is_zero())
            || taxes.any(|tax| self.figures.iter().any(|other| other.size() == figure.size() + tax.size()))
    }

    /// A reviewer is still best served with the likeliest amount.
    pub(super) fn unnamed(&self) -> Option<&'a Figure> {
        if self.sums.iter().any(|sum| sum.is(&[Role::Total, Role::Due]) && sum.label.is_plain() && !sum.value.is_zero())
        {
            return None;
        }
        let sums = self
            .figures
            .iter()
            .rev()
            .filter(|f| f.is(&[Role::Subtotal, Role::Net, Role::Unlabelled, Role::Charge]) && !f.value.is_zero());
        let payments = self.nonzero(Role::Payment).take(2);
        let only_paid = self.nonzero(Role::Payment).find(|paid| self.is_settled(paid.size()));
        let is_last_step =
            |f: &&Figure| self.starts(f).any(|start| start.size() != f.size() && self.leads_to(start, f));
        let (mut paid, mut built) = (sums.clone().take(MAX_SUMS), sums.take(MAX_STEPS).chain(payments));
        let only = self
            .nonzero(Role::Subtotal)
            .last()
            .or(self.nonzero(Role::Net).last())
            .filter(|sum| !self.after(sum).iter().any(|f| f.is(&STEPS)));
        paid.find(|f| self.is_settled(f.size())).or_else(|| built.find(is_last_step)).or(only).or(only_paid)
    }
}
