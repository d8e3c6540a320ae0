//! What is known about a vendor, which holds for its later documents.
//!
//! A vendor's record is under the key of its name in the books. Its tax number, a name that a reviewer
//! replaced, and a name that it once had are records too, which lead there.

mod directory;
mod identity;
mod lessons;
mod record;

pub use directory::{Listed, all, forget, get, merge, page, set};
pub use identity::{AsRead, Known, identify};
pub use lessons::{Lesson, learn, unlearn};
pub use record::{Vendor, key};
