//! The recogniser's usual slips in amounts. What is mended still needs another figure to prove it.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::pattern;

static LETTER_FOR_DIGIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(^|[\s$€£:(-]|RM)([0-9Oo]+[.,][0-9Oo]{2})($|[\s)-])"));
/// Only a currency's sign shows that these letters are digits.
static LETTER_AFTER_SIGN: LazyLock<Regex> = LazyLock::new(|| pattern(r"([€£]|RM)([0-9SBIl]{1,3}[.,][0-9]{2})"));
/// `12 50` or `12-50` as the last column of a row.
static LOST_MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"((?:\t|[$€£]|RM) ?-?[0-9]{1,4})[ ;_-]([0-9]{2}(?:[ \t][A-Z]{1,3})?)$"));

/// Keeps every byte in its place. `mark` is the decimal mark of the page's other amounts.
pub fn amounts(row: &str, mark: char) -> String {
    let row = LETTER_FOR_DIGIT.replace_all(row, |parts: &Captures| {
        let has_digit = parts[2].contains(|c: char| c.is_ascii_digit());
        let digits = if has_digit { parts[2].replace(['O', 'o'], "0") } else { parts[2].to_owned() };
        format!("{}{digits}{}", &parts[1], &parts[3])
    });
    let row = LETTER_AFTER_SIGN.replace_all(&row, |parts: &Captures| {
        format!("{}{}", &parts[1], parts[2].replace('S', "5").replace('B', "8").replace(['I', 'l'], "1"))
    });
    LOST_MARK.replace(&row, |parts: &Captures| format!("{}{mark}{}", &parts[1], &parts[2])).into_owned()
}
