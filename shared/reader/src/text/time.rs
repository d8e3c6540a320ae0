//! Times of day.

use std::ops::Range;
use std::sync::LazyLock;

use jiff::civil::Time;
use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::pattern;

static CLOCK: LazyLock<Regex> = LazyLock::new(|| {
    let half = r"(?:\s?([AaPp])\.?[Mm](?-u:\b)\.?|([ap])(?-u:\b))?";
    pattern(&format!("(午後|下午|오후)? ?([0-9]+)(?:: ?|[hH時时])([0-9]{{2}})分?(?::[0-9]{{2}})?{half}"))
});

/// The first time in `text`, to the minute.
pub fn parse(text: &str) -> Option<Time> {
    find(&text.nfkc().collect::<String>()).first().map(|(_, time)| *time)
}

/// Every time in `text`, from the left, to the minute.
pub fn find(text: &str) -> Vec<(Range<usize>, Time)> {
    let times = CLOCK.captures_iter(text).filter_map(|parts| {
        let end = parts.get_match().end();
        let after = &text[end..];
        // `2:16,00%` is a tax's code and its rate.
        let is_rate = after.trim_start_matches(|c: char| c.is_ascii_digit() || c == ',').starts_with('%');
        if is_rate
            || parts[2].len() > 2
            || after.strip_prefix('.').unwrap_or(after).starts_with(|c: char| c.is_ascii_digit())
        {
            return None;
        }
        let hour: i8 = parts[2].parse().ok()?;
        let half = parts.get(4).or(parts.get(5)).map(|letter| letter.as_str().to_ascii_lowercase());
        let hour = match half.as_deref().or(parts.get(1).map(|_| "p")) {
            Some("p") if hour < 12 => hour + 12,
            Some("a") if hour == 12 => 0,
            _ => hour,
        };
        Some((parts.get(1).or(parts.get(2))?.start()..end, Time::new(hour, parts[3].parse().ok()?, 0, 0).ok()?))
    });
    times.collect()
}
