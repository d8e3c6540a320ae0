//! The steps from a stored reading to a commit, which commands and jobs share.

pub mod advice;
pub mod change;
pub mod commit;
pub mod deciding;
pub mod paper;
pub mod turns;
