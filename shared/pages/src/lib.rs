//! Turns a file into pages of words.
