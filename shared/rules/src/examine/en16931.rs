//! The sums of an e-invoice, by the business rules of EN 16931.

use rust_decimal::{Decimal, dec};

use super::sums::{Sum, Sums, value_of};
use super::{Case, is_within};
use crate::reason::Code;

/// Peppol's slack between a line's amount and its quantity times price.
const LINE_SLACK: Decimal = dec!(0.02);
/// The standard's validators let a tax differ from its base times its rate by less than one unit (BR-CO-17).
const TAX_SLACK: Decimal = dec!(0.99);
const SUM_SLACK: Decimal = dec!(0.01);

/// Returns the charges less the allowances on the whole document.
pub fn reconcile(case: &mut Case, sums: &Sums) -> Decimal {
    let mut expect = |what: &str, stated: Option<Sum>, computed: Decimal, slack: Decimal| {
        if let Some(stated) = stated.filter(|stated| !is_within(stated.value, computed, slack)) {
            let message = format!("{what} is stated as {}, but comes to {}.", stated.value, computed.round_dp(2));
            case.object(Code::Arithmetic, message, None);
        }
    };
    for (index, line) in sums.lines.iter().enumerate() {
        if let Some(extended) = line.extended() {
            expect(
                &format!("The amount of line {}", index + 1),
                Some(line.amount),
                extended + line.adjustments,
                LINE_SLACK,
            );
        }
    }
    if !sums.lines.is_empty() {
        expect("The sum of the lines", sums.subtotal, sums.line_sum(), SUM_SLACK);
    }
    let adjustments: Decimal = sums.adjustments.iter().map(|adjustment| adjustment.value).sum();
    let lines = sums.subtotal.map(|subtotal| subtotal.value).or((!sums.lines.is_empty()).then(|| sums.line_sum()));
    if let Some(lines) = lines {
        expect("The total without tax", sums.net, lines + adjustments, SUM_SLACK);
    }
    for tax in &sums.taxes {
        if let Some((base, percent)) = tax.base.zip(tax.percent) {
            let what = format!("The tax of {}% on {}", percent.value, base.value);
            expect(&what, tax.amount, base.value * percent.value / Decimal::ONE_HUNDRED, TAX_SLACK);
        }
    }
    if !sums.taxes.is_empty() {
        expect("The sum of the taxes", sums.tax_total, sums.tax_sum(), SUM_SLACK);
    }
    if let Some(net) = sums.net.map(|net| net.value).or(lines.map(|lines| lines + adjustments)) {
        expect("The total with tax", sums.total, net + sums.tax() + value_of(sums.rounding), SUM_SLACK);
    }
    expect("The amount due", sums.due, value_of(sums.total) - value_of(sums.prepaid) - sums.paid(), SUM_SLACK);
    adjustments
}
