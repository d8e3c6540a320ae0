//! Whether all of a bill was read.

use countersign_core::bill::{GroundedBill, sum};
use countersign_core::document::Document;
use countersign_core::reason::BillFault;

use crate::taxes;

/// The charges make the subtotal, and with the taxes the current charges. So no line is missing.
pub fn check(read: &GroundedBill, document: &Document) -> Option<BillFault> {
    let (all, net, of_lines) = (sum(read.bill.charges()), read.net(), sum(read.bill.line_charges()));
    if let Some(subtotal) = read.subtotal.filter(|subtotal| ![all, net, of_lines].contains(subtotal)) {
        return Some(BillFault::Subtotal { sum: net, subtotal });
    }
    let Some(total) = document.total else { return Some(BillFault::NoTotal) };
    if total == net && !document.tax.is_zero() {
        return Some(BillFault::TaxIncluded(document.tax));
    }
    let mut taxes = taxes::possible_sums(&read.tax_rows).chain([document.tax]);
    let is_taxed = taxes.any(|tax| [net, all].contains(&(total - tax)));
    // The subtotal has proved the lines, so a discount or a fee on the whole bill may follow it.
    let is_adjusted = read.subtotal.is_some() && net + document.adjustments + document.tax == total;
    (!is_taxed && !is_adjusted).then_some(BillFault::Total { sum: net, total })
}
