//! Who may use the review pages, and which programs may upload.

mod error;
mod pass;
pub mod reviewers;
mod secret;
pub mod sessions;
pub mod tokens;

pub use error::AccessError;
pub use pass::{LINK_DAYS, SESSION_DAYS};
pub use secret::Secret;
