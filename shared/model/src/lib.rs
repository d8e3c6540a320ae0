//! Vision and language models behind a bounded loop.
