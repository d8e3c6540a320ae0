//! Which of a page's amounts can be what the document costs.

use rust_decimal::{Decimal, dec};

use super::figures::{Figure, Role};
use super::payments::settlements;
use super::roles::role_of;
use super::sheet::Sheet;
use super::words::Term;

/// Bounds the search for the rows that lead from one sum to another.
const MAX_STEPS: usize = 7;
pub(super) const MAX_UNKNOWN_STEPS: usize = 2;
/// A document's own totals are among its first and its last ones.
const MAX_SUMS: usize = 40;
/// A few letters of a misread amount may stand beside its label.
const MAX_MISREAD_LETTERS: usize = 4;
/// More are a sentence.
const MAX_LABEL_WORDS: usize = 6;
const MAX_MISREAD_DIGITS: usize = 7;
pub const COMMON_CASH_STEP: Decimal = dec!(0.05);
const STEPS: [Role; 5] = [Role::Tax, Role::Tip, Role::Charge, Role::Discount, Role::Rounding];

/// What the rest of the page says of an amount as its total.
#[derive(Clone, Copy, Debug)]
pub enum Standing<'a> {
    Sound,
    /// Its label does not call it the total.
    NoTotal,
    /// It is what was paid or what the rows above come to, but no label calls it the total.
    Unnamed,
    /// It holds an earlier balance, or lacks a deposit or a payment.
    Balance,
    /// This later row adds to it or replaces it.
    Superseded(&'a Figure),
    /// This is called the total too, or may change it, and nothing explains the difference.
    Rivalled(&'a Figure),
    /// This later row could change it, and its amount was not read.
    Unfinished(usize),
}

pub struct Totals<'a> {
    sheet: &'a Sheet,
    figures: &'a [Figure],
    /// Those with a label that could name the total.
    sums: Vec<&'a Figure>,
    settled: Vec<Decimal>,
}

impl<'a> Totals<'a> {
    pub fn of(sheet: &'a Sheet, figures: &'a [Figure]) -> Self {
        let mut sums: Vec<&Figure> = figures.iter().filter(|figure| names_a_total(figure)).collect();
        if sums.len() > MAX_SUMS {
            sums.drain(MAX_SUMS / 2..sums.len() - MAX_SUMS / 2);
        }
        Self { sheet, figures, sums, settled: settlements(figures) }
    }

    /// The amounts that a label calls a total, and their cash roundings.
    pub fn candidates(&self) -> Vec<&'a Figure> {
        let rounded = self.sums.iter().filter_map(|sum| self.rounding_of(sum)).filter(|f| !names_a_total(f));
        self.sums.iter().copied().chain(rounded).chain(self.unnamed()).collect()
    }

    /// A reviewer is still best served with the likeliest amount.
    fn unnamed(&self) -> Option<&'a Figure> {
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

    pub fn is_settled(&self, size: Decimal) -> bool {
        self.settled.contains(&size)
    }

    pub fn standing(&self, total: &Figure) -> Standing<'a> {
        let is_rounding = self.sums.iter().filter_map(|sum| self.rounding_of(sum)).any(|f| f.span == total.span);
        if !is_rounding && !self.is_called_total(total) {
            return if self.unnamed().is_some_and(|f| f.span == total.span) {
                Standing::Unnamed
            } else {
                Standing::NoTotal
            };
        }
        if self.is_balance(total) {
            return Standing::Balance;
        }
        if let Some(later) = self.successor(total) {
            return Standing::Superseded(later);
        }
        if let Some(step) = self.unknown_step(total) {
            return Standing::Rivalled(step);
        }
        let rival = self.sums.iter().find(|other| self.rivals(other, total));
        let doubt =
            rival.map(|rival| Standing::Rivalled(rival)).or_else(|| self.unread_after(total).map(Standing::Unfinished));
        let is_also_paid = rival.is_some_and(|rival| {
            rival.row() > total.row() && self.is_settled(rival.size()) && rival.size() > total.size()
        });
        doubt.filter(|_| is_also_paid || !self.is_settled(total.size())).unwrap_or(Standing::Sound)
    }

    /// The first of `rows` that has the label of a step or a sum, but no amount.
    pub fn unread(&self, rows: std::ops::Range<usize>) -> Option<usize> {
        rows.into_iter().find(|row| {
            let Some(text) = self.sheet.rows.get(*row) else { return false };
            let role = role_of(&text.phrase);
            let has_amount = |row: usize| self.figures.binary_search_by_key(&row, Figure::row).is_ok();
            let is_heading = text.phrase.has_any(&[
                Term::Summary,
                Term::Invoice,
                Term::Receipt,
                Term::Number,
                Term::Date,
                Term::Registration,
                Term::Till,
            ]);
            (STEPS.contains(&role)
                || role == Role::Total && !text.phrase.has_only(&[Term::Current, Term::Occasion])
                || role == Role::Net)
                && text.phrase.unknown_letters <= MAX_MISREAD_LETTERS
                && !is_heading
                && text.dates.is_empty()
                && !(text.phrase.has(Term::Tip) && text.phrase.has(Term::Total))
                && text.text.split_whitespace().count() <= MAX_LABEL_WORDS
                && text.numerals.iter().filter(|n| !n.percent).map(|n| n.range.len()).sum::<usize>()
                    <= MAX_MISREAD_DIGITS
                && !has_amount(*row)
        })
    }

    fn unread_after(&self, total: &Figure) -> Option<usize> {
        let end = self
            .after(total)
            .iter()
            .find(|f| f.is(&[Role::Payment, Role::TaxTable, Role::Deposit]))
            .map_or(usize::MAX, Figure::row);
        let rows = total.row() + 1..end.min(total.row() + MAX_STEPS);
        let could_change = |row: &usize| {
            let text = &self.sheet.rows[*row];
            let is_repeated =
                self.after(total).iter().any(|f| f.row() > *row && names_a_total(f) && f.size() == total.size());
            let is_included = text.phrase.has_any(&[Term::Contained, Term::Including, Term::Gross]);
            let heads_taxes = text.phrase.has(Term::Tax) && text.phrase.has_any(&[Term::Amount, Term::Net]);
            !(text.exact || is_repeated || is_included || heads_taxes)
        };
        rows.filter_map(|row| self.unread(row..row + 1)).find(could_change)
    }

    /// Whether the taxes, charges and discounts between two rows, or some of them, lead from one to the other.
    pub fn leads_to(&self, from: &Figure, to: &Figure) -> bool {
        let between = self.between(from, to);
        let taxes = between.iter().filter(|f| f.role == Role::TaxTable && f.size() * Decimal::TWO < from.size());
        // One or two rows under labels that we do not know are steps too. More are items.
        let unknown =
            between.iter().filter(|f| f.role == Role::Unlabelled || f.role == Role::Aside && f.value < Decimal::ZERO);
        let unknown = unknown.filter(|_| from.role != Role::Total).filter(|f| f.size() < from.size());
        let is_short = unknown.clone().nth(MAX_UNKNOWN_STEPS).is_none();
        let steps = between.iter().filter(|f| f.is(&STEPS)).chain(taxes).chain(unknown.filter(|_| is_short));
        let steps = steps.filter(|f| !f.value.is_zero());
        let mut reached = vec![from.size()];
        for step in steps.take(MAX_STEPS) {
            let moves = match step.role {
                Role::Discount => vec![-step.size()],
                Role::Rounding => vec![step.size(), -step.size()],
                Role::Unlabelled | Role::Aside => vec![step.value],
                _ => vec![step.size()],
            };
            reached.extend(moves.iter().flat_map(|by| reached.iter().map(move |sum| sum + by)).collect::<Vec<_>>());
        }
        from.row() < to.row() && reached.contains(&to.size())
    }

    fn between(&self, from: &Figure, to: &Figure) -> &'a [Figure] {
        let start = self.figures.partition_point(|figure| figure.row() <= from.row());
        let end = self.figures.partition_point(|figure| figure.row() < to.row());
        self.figures.get(start..end).unwrap_or_default()
    }

    fn after(&self, figure: &Figure) -> &'a [Figure] {
        &self.figures[self.figures.partition_point(|other| other.row() <= figure.row())..]
    }

    fn nonzero(&self, role: Role) -> impl Iterator<Item = &'a Figure> {
        self.figures.iter().filter(move |figure| figure.role == role && !figure.value.is_zero())
    }

    fn is_called_total(&self, figure: &Figure) -> bool {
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
                        !step.is_zero() && (step < COMMON_CASH_STEP || self.leads_to(from, figure))
                    };
                    self.is_settled(figure.size())
                        || figure.label.has(Term::Total) && self.holds_its_tax(figure)
                        || self.starts(figure).any(is_led_to) && !self.is_tax_added_to(figure)
                }
                _ => true,
            }
    }

    /// A card slip's total also holds the cash that was withdrawn.
    pub fn adds_cash_to(&self, total: &Figure, later: &Figure) -> bool {
        let is_cash = |f: &&Figure| {
            f.role == Role::Change || f.role == Role::Payment && f.label.has_any(&[Term::Cash, Term::Refund])
        };
        let mut cash = self.between(total, later).iter().filter(is_cash).filter(|cash| !cash.value.is_zero());
        cash.any(|cash| total.size() + cash.size() == later.size())
    }

    /// The nearest sums above a figure.
    fn starts(&self, figure: &Figure) -> impl Iterator<Item = &'a Figure> {
        let above = &self.figures[..self.figures.partition_point(|other| other.row() < figure.row())];
        above.iter().rev().filter(|f| f.is(&[Role::Subtotal, Role::Net, Role::Total])).take(3)
    }

    /// Whether a subtotal and the rows after it come to this amount.
    pub fn is_built_up(&self, total: &Figure) -> bool {
        self.starts(total).any(|start| start.role != Role::Total && self.leads_to(start, total))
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

    fn is_balance(&self, total: &Figure) -> bool {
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
        let above = &self.figures[..self.figures.partition_point(|other| other.row() < total.row())];
        let is_whole = |paid: &Figure| self.sums.iter().any(|sum| sum.role == Role::Total && sum.size() == paid.size());
        let is_taken_off =
            |f: &&Figure| f.is(&[Role::Deposit, Role::Payment]) && f.value < Decimal::ZERO && !is_whole(f);
        let first_paid = above.iter().find(|f| f.is(&[Role::Payment, Role::Change]) && !f.value.is_zero());
        let is_of_account = above.iter().any(|f| f.is(&[Role::Previous, Role::Carried]));
        let is_repeat = above.iter().any(|f| f.role == Role::Total && f.value == total.value);
        let is_changed = above.iter().any(|f| is_taken_off(&f)) || first_paid.is_some_and(|f| f.role == Role::Change);
        is_changed && total.value > Decimal::ZERO && !is_of_account && !is_repeat
    }

    /// The printed result of a rounding row that follows `sum`.
    fn rounding_of(&self, sum: &Figure) -> Option<&'a Figure> {
        let mut rest = self.after(sum).iter().take(MAX_STEPS).skip_while(|f| f.role != Role::Rounding);
        let by = rest.next().filter(|by| !by.value.is_zero())?.size();
        rest.find(|f| (f.size() - sum.size()).abs() == by && !f.is(&[Role::Change, Role::TaxTable]))
    }

    fn successor(&self, total: &Figure) -> Option<&'a Figure> {
        let later = self.sums.iter().copied().filter(|later| later.size() != total.size());
        let payments = self.after(total).iter().filter(|f| f.role == Role::Payment && f.size() != total.size());
        let paid = payments.take(MAX_STEPS).filter(|paid| self.is_settled(paid.size()));
        let unlabelled =
            self.after(total).iter().take(MAX_STEPS).filter(|f| f.is(&[Role::Unlabelled, Role::Subtotal, Role::Net]));
        let unlabelled = unlabelled.filter(|f| f.size() != total.size() && !self.is_settled(total.size()));
        let replaced = later.chain(paid).chain(unlabelled).find(|later| {
            let net_of_tax = later.role == Role::Net && later.size() < total.size() && self.is_settled(total.size());
            !net_of_tax && self.leads_to(total, later)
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

    /// A row that we do not know, after which another amount is paid or a larger one printed.
    fn unknown_step(&self, total: &Figure) -> Option<&'a Figure> {
        let mut pairs =
            self.after(total).windows(2).take(MAX_UNKNOWN_STEPS + 1).filter(|pair| pair[0].row() < pair[1].row());
        let pair = pairs.find(|pair| {
            let (step, next) = (pair[0].size(), pair[1].size());
            let is_paid = pair[1].is(&[Role::Payment, Role::Total]) && !self.is_settled(total.size());
            pair[0].is(&[Role::Unlabelled, Role::Aside])
                && !step.is_zero()
                && step != total.size()
                && (next == total.size() + step && !pair[1].is(&[Role::Aside, Role::TaxTable])
                    || next == total.size() - step && is_paid)
        });
        pair.map(|pair| &pair[0])
    }

    /// Whether the total comes first, and a smaller subtotal under it with all its steps adds up to it.
    fn is_itemised(&self, total: &Figure) -> bool {
        let mut rest = self.after(total).iter().take(MAX_SUMS).skip_while(|f| f.role != Role::Subtotal);
        let Some(subtotal) = rest.next() else { return false };
        let steps =
            rest.take_while(|f| f.is(&STEPS)).map(|f| if f.role == Role::Discount { -f.size() } else { f.size() });
        subtotal.size() != total.size() && subtotal.size() + steps.sum::<Decimal>() == total.size()
    }

    /// A row of a few cents, or a rounder sum, after a total that no payment confirms.
    fn unlabelled_rounding(&self, total: &Figure) -> Option<&'a Figure> {
        let is_round = |size: Decimal| (size % COMMON_CASH_STEP).is_zero();
        let mut next = self.after(total).iter().take(3).filter(|f| f.is(&[Role::Unlabelled, Role::Total, Role::Net]));
        let rounds = |f: &&Figure| match f.size() {
            size if size < COMMON_CASH_STEP => is_round(total.size() + size) || is_round(total.size() - size),
            size => is_round(size) && (size - total.size()).abs() < COMMON_CASH_STEP,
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
        let has_rate = next.role == Role::Tax && self.sheet.rows[next.row()].numerals.iter().any(|n| n.percent);
        let change = if next.role == Role::Discount { -next.size() } else { next.size() };
        let is_held = next.label.has_any(&[Term::Contained, Term::Including])
            || self.is_settled(total.size())
            || self.is_built_up(total) && self.starts(total).all(|start| start.size() != total.size())
            || self
                .figures
                .iter()
                .any(|f| f.size() + change == total.size() || f.row() > next.row() && f.size() == total.size());
        (next.label.is_plain() && next.row() <= total.row() + 2 && !has_rate && !is_held).then_some(next)
    }

    fn rivals(&self, other: &Figure, total: &Figure) -> bool {
        let difference = (other.size() - total.size()).abs();
        // Sections have totals of their own. But what is due can exceed the total by a balance whose label we do not know.
        let is_section = if other.row() < total.row() {
            let is_whole_bill = self.is_built_up(other)
                && self.starts(other).all(|start| start.size() != other.size())
                && difference >= COMMON_CASH_STEP;
            total.label.has(Term::Current) || (total.role != Role::Due || self.is_built_up(total)) && !is_whole_bill
        } else {
            (total.label.has(Term::Current) || self.is_built_up(total))
                && !self.is_built_up(other)
                && self.sheet.rows[total.row()].exact
        };
        let sign = |f: &Figure| self.sheet.rows[f.row()].sign_beside(&f.span.range).map(|(_, sign)| &sign.currencies);
        let is_converted =
            sign(other).zip(sign(total)).is_some_and(|(one, two)| !one.iter().any(|it| two.contains(it)));
        let is_part = other.size() < total.size() && !is_converted && (is_section || !other.label.is_plain());
        let explains = [Role::Tax, Role::TaxTable, Role::Previous, Role::Deposit, Role::Discount, Role::Rounding];
        // With no tax on the page, a net amount further down is what is left after a row that was not read.
        let is_untaxed_net = other.row() > total.row() && !self.sheet.rows.iter().any(|row| row.phrase.has(Term::Tax));
        let is_explained = || {
            let mut reasons = self.figures.iter().filter(|figure| figure.is(&explains));
            reasons.any(|f| f.size() == difference || f.is(&explains[..2]) && f.size() == other.size())
        };
        (other.is(&[Role::Total, Role::Due]) || other.role == Role::Net && (other.size() > total.size() || is_untaxed_net))
            && !difference.is_zero()
            // A row that sums each column of the items has the total among its amounts.
            && !self.figures.iter().any(|f| f.row() == other.row() && f.row() != total.row() && f.size() == total.size())
            // A total of zero beside another one shows that amounts have slipped out of their rows.
            && (!other.value.is_zero() || other.role == Role::Total && other.label.is_plain() && !self.sheet.rows[other.row()].exact)
            && (!is_part || other.value.is_zero())
            && !self.leads_to(other, total)
            && !self.adds_cash_to(total, other)
            && !self.is_balance(other)
            && (other.value.is_zero() || is_converted || !is_explained())
    }
}

fn names_a_total(figure: &Figure) -> bool {
    let label = &figure.label;
    match figure.role {
        Role::Total | Role::Due => true,
        Role::Net => {
            (label.has_any(&[Term::Total, Term::Amount]) || label.has_only(&[Term::Net]) && label.is_plain())
                && !label.has_any(&[Term::Untaxed, Term::Excluding])
        }
        Role::Payment => label.has_any(&[Term::Total, Term::Amount, Term::Refund]) && label.is_plain(),
        _ => false,
    }
}
