//! All that looks at a bill's page, or knows a carrier's words.

mod account;
mod builtin;
mod figures;
mod ground;
mod meaning;
pub mod period;
mod witnessed;
mod words;

pub use account::account_on_page;
pub use builtin::propose;
pub use ground::ground;
pub use meaning::{recorded, understood};
