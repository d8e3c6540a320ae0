//! How large an e-invoice may be.

use countersign_core::proposal::Proposal;

use crate::einvoice::error::EInvoiceError;

/// Leaves room for the scans and timesheets that senders embed.
pub const MAX_BYTES: usize = 50 << 20;
pub const MAX_DEPTH_LEVELS: usize = 64;
/// Elements, attributes, comments and runs of text.
pub const MAX_NODES: usize = 1_500_000;
/// On an element and its ancestors together, namespace declarations included.
pub const MAX_NESTED_ATTRIBUTES: usize = 128;
pub const MAX_LINES: usize = 10_000;
/// On the document, or on one line.
pub const MAX_ADJUSTMENTS: usize = 1_000;
pub const MAX_TAX_RATES: usize = 100;
/// A longer name or description is cut here.
pub const MAX_TEXT_CHARS: usize = 500;

pub(crate) fn check(count: usize, limit: usize, unit: &'static str) -> Result<(), EInvoiceError> {
    if count > limit { Err(EInvoiceError::PastLimit { limit, unit }) } else { Ok(()) }
}

pub(crate) fn check_rows(proposal: &Proposal) -> Result<(), EInvoiceError> {
    let adjustments = proposal.lines.iter().map(|line| line.adjustments.len());
    check(adjustments.fold(proposal.adjustments.len(), usize::max), MAX_ADJUSTMENTS, "allowances and charges")?;
    check(proposal.taxes.len(), MAX_TAX_RATES, "tax rates")?;
    check(proposal.lines.len(), MAX_LINES, "invoice lines")
}
