//! Parses a proposal, and checks it against itself and the page.
