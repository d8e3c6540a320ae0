//! The review pages.
