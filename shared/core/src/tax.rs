//! Whether a tax goes with its base and its rate.

use rust_decimal::{Decimal, dec};

/// Whether `tax` is `percent` on a net `base`, or within a gross one.
pub fn fits(base: Decimal, percent: Decimal, tax: Decimal, slack: Decimal) -> bool {
    let hundred = Decimal::ONE_HUNDRED;
    let part = |of: Decimal| base.abs().checked_mul(percent)?.checked_div(of);
    [hundred, hundred + percent].into_iter().filter_map(part).any(|expected| (expected - tax.abs()).abs() <= slack)
}

/// Tax may be rounded on each line, so larger sums drift further.
pub fn slack(tax: Decimal, unit: Decimal) -> Decimal {
    unit * dec!(2) + (tax.abs() / dec!(100)).min(unit * dec!(100))
}
