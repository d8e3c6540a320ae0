//! The parts that several pages share. `maud` escapes whatever is put into them.

pub mod format;
mod icons;
mod page;
mod parts;

pub use icons::Icon;
pub use page::{Page, Section};
pub use parts::{empty_state, heading, outcome_tag, pager, problem, reason_tone, success, timeline};
