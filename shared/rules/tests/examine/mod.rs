//! Parsing of printed text, and the checks of a proposal.

mod parsing;
