//! The purchase side of a VAT return.

mod basis;
mod form;
mod germany;
mod sums;
mod united_kingdom;

pub use basis::Basis;
pub use sums::{Figure, FormBox, Line, Share, Source, TaxReturn, Taxed};
