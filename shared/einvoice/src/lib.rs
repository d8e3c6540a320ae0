//! UBL and CII e-invoices to a proposal.
