//! Rates, orders and deliveries from CSV as spreadsheets save it.
//!
//! A file is read whole or refused with the row and the cause, so nothing is ever half imported.

mod dates;
mod error;
mod numbers;
mod orders;
mod rates;
mod table;
mod tax;
mod text;

pub use error::{ImportError, MAX_FILE_BYTES};
pub use orders::{deliveries, orders};
pub use rates::rates;
pub use text::text;
