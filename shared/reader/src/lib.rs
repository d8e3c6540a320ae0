//! The built-in reader: pages of words to a proposal.
