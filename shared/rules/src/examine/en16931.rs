//! The sums of an e-invoice, by the business rules of EN 16931.

use rust_decimal::{Decimal, dec};

use super::sums::{Sum, Sums, value_of};
use super::{Case, is_within};
use countersign_core::money::round;
use countersign_core::reason::Code;

/// Peppol's slack between a line's amount and its quantity times price.
const LINE_SLACK: Decimal = dec!(0.02);
const SUM_SLACK: Decimal = dec!(0.01);
/// The standard's validators let a tax be this far from its base times its rate (BR-CO-17).
const MAX_TAX_SLACK_UNITS: usize = 99;
/// Invoices round these to whole units, though ISO 4217 gives them decimals.
const ROUNDED_WHOLE: [&str; 4] = ["CZK", "HUF", "IDR", "TWD"];

/// Returns the charges less the allowances on the whole document.
pub fn reconcile(case: &mut Case, sums: &Sums) -> Decimal {
    let is_whole = sums.notation.currency.is_some_and(|currency| ROUNDED_WHOLE.contains(&currency.as_str()));
    let unit = if is_whole { Decimal::ONE } else { sums.notation.unit() };
    let has_all_lines = case.proposal.lines_complete && !sums.lines.is_empty();
    let mut check = Check { case, sums, unit, has_all_lines };

    let adjustments: Decimal = sums.adjustments.iter().map(|adjustment| adjustment.value).sum();
    let computed_net = check.lines().map(|lines| lines + adjustments);
    if let Some(computed) = computed_net {
        check.expect("The total without tax", sums.net, computed, SUM_SLACK);
    }
    check.taxes();
    if let Some(net) = sums.net.map(|net| net.value).or(computed_net) {
        check.tax_bases(net);
        check.expect("The total with tax", sums.total, net + sums.tax() + value_of(sums.rounding), SUM_SLACK);
    }
    if let Some(total) = sums.total {
        check.expect("The amount due", sums.due, total.value - value_of(sums.prepaid) - sums.paid(), SUM_SLACK);
    }
    adjustments
}

struct Check<'c, 'a> {
    case: &'c mut Case<'a>,
    sums: &'c Sums<'c>,
    /// What the invoice rounds its amounts to.
    unit: Decimal,
    has_all_lines: bool,
}

impl Check<'_, '_> {
    fn expect(&mut self, what: &str, stated: Option<Sum>, computed: Decimal, slack: Decimal) {
        if let Some(stated) = stated.filter(|stated| !is_within(stated.value, computed, slack)) {
            let computed = round(computed, self.sums.notation.scale());
            let message = format!("{what} is stated as {}, but comes to {computed}.", stated.value);
            self.case.object(Code::Arithmetic, message, None);
        }
    }

    /// Returns their sum, as stated or else as added up.
    fn lines(&mut self) -> Option<Decimal> {
        let sums = self.sums;
        for (index, line) in sums.lines.iter().enumerate() {
            if let Some(extended) = line.extended() {
                let what = format!("The amount of line {}", index + 1);
                self.expect(&what, Some(line.amount), extended + line.adjustments, LINE_SLACK.max(self.unit));
            }
        }
        let added = self.has_all_lines.then(|| sums.line_sum());
        if let Some(added) = added {
            self.expect("The sum of the lines", sums.subtotal, added, SUM_SLACK);
        }
        sums.subtotal.map(|subtotal| subtotal.value).or(added)
    }

    fn taxes(&mut self) {
        let sums = self.sums;
        // A tax that is rounded row by row drifts by half a unit for each.
        let drift = 1 + (sums.lines.len() + sums.adjustments.len()) / 2;
        let units = if self.has_all_lines { drift.min(MAX_TAX_SLACK_UNITS) } else { MAX_TAX_SLACK_UNITS };
        for tax in &sums.taxes {
            if let Some((base, percent)) = tax.base.zip(tax.percent) {
                let what = format!("The tax of {}% on {}", percent.value, base.value);
                let computed = base.value * percent.value / Decimal::ONE_HUNDRED;
                self.expect(&what, tax.amount, computed, self.unit * Decimal::from(units));
            }
        }
        if !sums.taxes.is_empty() {
            self.expect("The sum of the taxes", sums.tax_total, sums.tax_sum(), SUM_SLACK);
        }
    }

    /// VAT's bases add up to the net amount. Sales taxes may share one, but none is larger than it.
    fn tax_bases(&mut self, net: Decimal) {
        let bases: Vec<Decimal> = self.sums.taxes.iter().filter_map(|tax| Some(tax.base?.value)).collect();
        let (added, slack) = (bases.iter().sum(), self.unit * Decimal::from(bases.len()));
        if !is_within(added, net, slack) && bases.iter().any(|base| base.abs() > net.abs() + slack) {
            let message = format!("Tax is charged on {added}, but the total without tax is {net}.");
            self.case.object(Code::Arithmetic, message, None);
        }
    }
}
