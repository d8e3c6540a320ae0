use std::fmt::Display;

/// Each message is one or more full sentences for a user.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PageError {
    /// The fault is the file's, so another attempt would end the same way.
    #[error("{0}")]
    Unreadable(String),
    /// The OCR models cannot be had. This says nothing about the file.
    #[error("{0}")]
    OcrUnavailable(String),
}

impl PageError {
    pub(crate) fn unreadable(message: &str) -> Self {
        Self::Unreadable(message.to_owned())
    }

    pub(crate) fn cut_off() -> Self {
        Self::unreadable("The file is cut off: its end is missing. Send it again.")
    }

    pub(crate) fn damaged(cause: impl Display) -> Self {
        let cause = cause.to_string();
        Self::Unreadable(format!("The file is damaged or cannot be decoded: {}.", cause.trim().trim_end_matches('.')))
    }

    pub(crate) fn no_such_page(index: u32) -> Self {
        Self::Unreadable(format!("The file has no page {}.", u64::from(index) + 1))
    }

    /// As in "The PDF has more than", 200, "pages".
    pub fn past_limit(subject: &str, limit: impl Display, unit: &str) -> Self {
        Self::Unreadable(format!("{subject} the limit of {limit} {unit}."))
    }
}
