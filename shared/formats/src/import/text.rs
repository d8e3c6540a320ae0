use super::error::{ImportError, MAX_FILE_BYTES};

/// UTF-8, or the encoding that a byte order mark names.
pub fn text(bytes: &[u8]) -> Result<String, ImportError> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(ImportError::TooLarge(bytes.len()));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    if malformed || text.contains('\0') {
        let line = text.lines().take_while(|line| !line.contains(['\0', char::REPLACEMENT_CHARACTER])).count() + 1;
        return Err(ImportError::Encoding(line));
    }
    Ok(text.into_owned())
}
