//! Dispute letters and savings summaries.
