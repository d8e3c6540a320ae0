//! The flow from a file to the books.
