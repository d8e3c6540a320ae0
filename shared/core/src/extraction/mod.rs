//! What reading a file ends in. It is stored once, and a decision sees nothing else of the page.

mod by_country;
mod field;
mod recorded;
mod sparse;
mod sums;
mod whole;

pub use by_country::{ByCountry, Currencies, Dates};
pub use field::{Candidate, Field, Support};
pub use sums::{Line, Payment, Sum, Sums, Tax, value_of};
pub use whole::{Extraction, NamedCurrency, Party, ReaderId, Source};
