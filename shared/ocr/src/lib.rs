//! PP-OCRv6 text recognition.
