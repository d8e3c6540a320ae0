//! Parsing of printed text, and the checks of a proposal.

mod e_invoice;
mod evidence;
mod honest;
mod parsing;
mod witness;
