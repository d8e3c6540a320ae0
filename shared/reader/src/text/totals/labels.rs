//! Whether the page calls an amount its total.

use rust_decimal::Decimal;

use super::{MAX_STEPS, MAX_SUMS, STEPS, Totals, names_a_total};
use crate::text::figures::{self, Figure, Role};
use crate::text::words::Term;
use countersign_core::cash;

/// A net amount, two taxes and a gross amount, in any order.
const MAX_SUM_COLUMNS: usize = 4;

impl<'a> Totals<'a> {
    pub(super) fn is_called_total(&self, figure: &Figure) -> bool {
        let others = || self.sums.iter().filter(|other| other.is(&[Role::Total, Role::Due]) && !other.value.is_zero());
        let change = self.nonzero(Role::Change).next().map(Figure::size);
        let was_handed_over =
            others().any(|other| Some(figure.size() - other.size()) == change && self.is_settled(other.size()));
        names_a_total(figure)
            && !was_handed_over
            && !self.sums_a_middle_column(figure)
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
                        || figure.label.has(Term::Total)
                            && (self.holds_its_tax(figure) || self.ends_untaxed_pdf(figure))
                        || self.starts(figure).any(is_led_to) && !self.is_tax_added_to(figure)
                }
                _ => true,
            }
    }

    /// A wide table sums its quantities and meter readings too. Its money comes last, or has a currency's sign.
    pub(super) fn sums_a_middle_column(&self, figure: &Figure) -> bool {
        let in_row = figures::in_row(self.figures, figure.row());
        in_row.len() > MAX_SUM_COLUMNS
            && in_row.last().is_some_and(|last| last.size() != figure.size())
            && self.sheet.rows[figure.row()].sign_beside(&figure.span.range).is_none()
    }

    /// Nothing of a PDF's own text was missed or cut off.
    fn ends_untaxed_pdf(&self, figure: &Figure) -> bool {
        self.sheet.rows.iter().all(|row| row.exact) && self.after(figure).is_empty() && self.is_untaxed()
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

    /// Whether a table of taxes has it as a gross amount.
    fn has_taxed_sum(&self, figure: &Figure) -> bool {
        let rows = self.figures.chunk_by(|one, other| one.row() == other.row());
        rows.filter(|row| row.iter().all(|f| f.role == Role::TaxTable)).flatten().any(|f| f.size() == figure.size())
    }

    /// Whether the rows above come to it with their tax, and nothing follows. Or the payments come to it, and either
    /// the rows above do too, or the till went on to give change.
    pub(super) fn closes_the_sale(&self, figure: &Figure) -> bool {
        let is_reached = self.is_reached(figure);
        let last_step = figures::above(self.figures, figure.row()).last();
        let follows_tax = last_step.is_some_and(|f| f.role == Role::Tax && !f.value.is_zero());
        let is_last = self.after(figure).iter().all(|f| f.value.is_zero() || f.size() == figure.size())
            && self.unread(figure.row()..figure.row() + MAX_STEPS).is_none();
        // Cash may have been rounded, but a card takes the exact amount.
        if is_reached && follows_tax && is_last && figure.value > Decimal::ZERO && !figure.label.has(Term::Cash) {
            return true;
        }
        if self.is_met_from_both_sides(figure) {
            return true;
        }
        if figure.role == Role::Payment {
            return false;
        }
        let mut paid = self.after(figure).iter().filter(|f| !f.value.is_zero() || f.role == Role::Change);
        let is_paid_next = paid.next().is_some_and(|next| next.role == Role::Payment);
        let has_change = paid.next().is_some_and(|next| next.role == Role::Change);
        let mut above = figures::above(self.figures, figure.row()).iter().filter(|f| !f.value.is_zero());
        let is_repeat = above.next_back().is_some_and(|f| f.value == figure.value);
        let is_all_paid = self.nonzero(Role::Payment).all(|paid| paid.size() <= figure.size()) || has_change;
        self.is_settled(figure.size())
            && figure.value > Decimal::ZERO
            && is_paid_next
            && is_all_paid
            && (is_reached
                || has_change && (follows_tax || is_repeat || figure.role == Role::Subtotal)
                || is_last && self.has_taxed_sum(figure))
    }

    /// Whether the rows above come to it, and so do the payments less a printed change.
    fn is_met_from_both_sides(&self, figure: &Figure) -> bool {
        let has_change = self.figures.iter().any(|f| f.role == Role::Change);
        has_change
            && figure.value > Decimal::ZERO
            && self.is_settled(figure.size())
            && (self.is_reached(figure) || self.is_taxed_sum(figure))
    }

    fn is_reached(&self, figure: &Figure) -> bool {
        self.starts(figure).any(|start| start.size() != figure.size() && self.leads_to(start, figure))
    }

    /// Whether it is what the row over a tax comes to with that tax, or what the net amounts and taxes add up to.
    fn is_taxed_sum(&self, figure: &Figure) -> bool {
        let above = figures::above(self.figures, figure.row());
        let mut taxed = above.windows(2).rev().take(MAX_STEPS).filter(|pair| pair[1].role == Role::Tax);
        let in_table = self.nonzero(Role::TaxTable).take(MAX_SUMS).map(Figure::size);
        taxed.any(|pair| pair[0].size() != figure.size() && self.leads_to(&pair[0], figure))
            || in_table.sum::<Decimal>() == figure.size()
            || self.after(figure).first_chunk().is_some_and(|[net, tax]| {
                (net.role, tax.role) == (Role::Net, Role::Tax) && net.size() + tax.size() == figure.size()
            })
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
        let (mut paid, mut built) = (sums.clone().take(MAX_SUMS), sums.take(MAX_STEPS).chain(payments));
        let only = self
            .nonzero(Role::Subtotal)
            .last()
            .or(self.nonzero(Role::Net).last())
            .filter(|sum| !self.after(sum).iter().any(|f| f.is(&STEPS)));
        let met = self.nonzero(Role::Payment).take(MAX_STEPS).find(|paid| self.is_met_from_both_sides(paid));
        (paid.clone().find(|f| self.is_settled(f.size()) && self.closes_the_sale(f)))
            .or_else(|| paid.find(|f| self.is_settled(f.size())))
            .or(met)
            .or_else(|| built.find(|f| self.is_reached(f)))
            .or(only)
            .or(only_paid)
    }
}
