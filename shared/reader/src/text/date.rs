//! Dates, with every reading that their print allows.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use jiff::civil::{Date, Weekday};
use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;

use super::{pattern, table, words};
use countersign_core::months;
use countersign_core::single::single;

const YEARS: RangeInclusive<i16> = 1990..=2049;
/// A month's name of this length is still itself with two letters misread.
const MIN_MISREAD_MONTH_CHARS: usize = 9;
/// After a longer match that is no date, the search goes on near its end, so that a long word is not read over and over.
const MAX_DATE_BYTES: usize = 80;
const BUDDHIST_ERA_OFFSET: i16 = 543;
const ERAS: [(&str, i16); 5] = [("令和", 2018), ("R", 2018), ("平成", 1988), ("民國", 1911), ("民国", 1911)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Order {
    DayFirst,
    MonthFirst,
    YearFirst,
}

/// A date within a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintedDate {
    pub range: Range<usize>,
    /// Never empty.
    pub readings: Vec<(Order, Date)>,
    /// Of a date in digits alone.
    pub separator: Option<char>,
}

impl PrintedDate {
    pub fn shares_a_day(&self, other: &Self) -> bool {
        self.readings.iter().any(|(_, day)| other.readings.iter().any(|(_, other)| other == day))
    }

    /// The different days that it can mean to a writer who uses one of `orders`. A print that fits
    /// none of them keeps all its readings.
    pub fn days(&self, orders: &[Order]) -> Vec<Date> {
        let fits = |order: &Order| orders.contains(order);
        let any_fits = self.readings.iter().any(|(order, _)| fits(order));
        let mut days: Vec<Date> =
            self.readings.iter().filter(|(order, _)| !any_fits || fits(order)).map(|(_, day)| *day).collect();
        days.sort();
        days.dedup();
        days
    }
}

/// The one date in `text`, if `orders` leave it one reading.
pub fn parse(text: &str, orders: &[Order]) -> Option<Date> {
    match only(text)?.days(orders)[..] {
        [day] => Some(day),
        _ => None,
    }
}

pub fn only(text: &str) -> Option<PrintedDate> {
    let mut dates = find(&text.nfkc().collect::<String>());
    dates.pop().filter(|_| dates.is_empty()).or_else(|| compact(text))
}

static COMPACT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u:\b)(20[0-9]{2})([0-9]{2})([0-9]{2})(?-u:\b)"));

/// `20260316`, which is a date only where something says so.
pub fn compact(text: &str) -> Option<PrintedDate> {
    let parts = COMPACT.captures(text)?;
    let day = day_of(&parts[1], parts[2].parse().ok(), &parts[3])?;
    Some(PrintedDate { range: parts.get_match().range(), readings: vec![(Order::YearFirst, day)], separator: None })
}

type Form = (Regex, fn(&Captures) -> Vec<(Order, Option<Date>)>);

static FORMS: LazyLock<[Form; 11]> = LazyLock::new(|| {
    let (day, year, word) = (
        "([0-9]{1,2})",
        "((?:19|20|25)[0-9]{2}|[0-9]{2})",
        r"(J[uU]1|\p{L}+|0[cCkK][tT]\p{L}*|0[eE][cCzZ]|N0[vV]\p{L}*)",
    );
    let mark = r"(?: |,)?([./-]) ?";
    let ordinal = "(?i: ?(?:st|nd|rd|th|er)|º|o)??";
    let era = "(令和|平成|民國|民国)? ?([0-9]{1,4})";
    [
        (pattern(&format!("{era} ?[年년] ?{day} ?[月월] ?{day} ?[日일]?")), east_asian),
        (pattern(&format!("((?:19|20)[0-9]{{2}}){mark}{day}{mark}{day}")), year_first),
        (pattern(r"(?-u:\b)(20[0-9]{2})( )([01][0-9])( )([0-3][0-9])(?-u:\b)"), year_first),
        (pattern(&format!(r"(?-u:\b)(R)([0-9]{{1,2}})\. ?{day}\. ?{day}")), east_asian),
        (pattern(&format!("{day}{mark}{day}{mark}'?{year}")), in_digits),
        (pattern(&format!(r"((?:19|20)[0-9]{{2}})(?:[./-] ?){word}[ ./-]+{day}")), year_month_day),
        (
            pattern(&format!(r"{day}{ordinal}[ ./-]{{0,3}}(?:de |of )?{word}[ .,/'’-]{{0,3}}(?:del? )?{year}")),
            day_month_year,
        ),
        // As a computer's clock gives it: `Mar 16 20:49:53 2026`.
        (pattern(&format!("{word} {day} [0-9]{{2}}:[0-9]{{2}}:[0-9]{{2}} (20[0-9]{{2}})")), month_day_year),
        (pattern(&format!(r"{word}[ ./-]{{0,2}}{day}{ordinal}[ .,/'’-]{{1,3}}{year}")), month_day_year),
        // `Mar16'26` with its apostrophe lost or misread. `Mar2026` is a month.
        (pattern(r"(?-u:\b)([A-Z][A-Za-z]{2})(0[1-9]|1[0-8]|2[1-9]|3[01]):?([0-9]{2})(?-u:\b)"), month_day_year),
        (pattern(&format!("(?i:ngày) {day} (?i:tháng) {day} (?i:năm) {year}")), vietnamese),
    ]
});
/// The recogniser often loses the space between a date and its time.
static GLUED_TIME: LazyLock<Regex> = LazyLock::new(|| pattern("^[-/.,]?[0-9]{1,2}:[0-9]{2}"));
static RUNS_ON: LazyLock<Regex> = LazyLock::new(|| pattern("^[.,/:]?[0-9]"));
static RUNS_IN: LazyLock<Regex> = LazyLock::new(|| pattern("(?:[0-9][./]?|J[uU])$"));

/// Every date in `text`, from the left.
pub fn find(text: &str) -> Vec<PrintedDate> {
    let mut dates: Vec<PrintedDate> = Vec::new();
    for (form, read) in FORMS.iter() {
        let mut from = 0;
        while let Some(parts) = form.captures_at(text, from) {
            let range = parts.get_match().range();
            let (before, after) = (&text[..range.start], &text[range.end..]);
            let stands_alone = !RUNS_IN.is_match(before)
                && (!RUNS_ON.is_match(after) || GLUED_TIME.is_match(after) || parts[0].ends_with(['日', '일', ' ']))
                && !is_in_dashed_code(text, &range)
                && !opens_period(&parts[0], after)
                && !shares_its_month(&parts[0], before, after)
                && !starts_with_tills_number(&parts[0], before, after)
                && !is_in_code(&parts[0], before, after)
                && dates.iter().all(|date| date.range.end <= range.start || range.end <= date.range.start);
            let readings: Vec<_> = read(&parts).into_iter().filter_map(|(order, day)| Some((order, day?))).collect();
            if stands_alone && !readings.is_empty() {
                let in_digits = !parts[0].contains(char::is_alphabetic);
                let separator = parts[0].chars().find(|c| in_digits && matches!(c, '.' | '/' | '-'));
                from = range.end;
                dates.push(PrintedDate { range, readings, separator });
            } else {
                from = text.ceil_char_boundary((range.start + 1).max(range.end.saturating_sub(MAX_DATE_BYTES)));
            }
        }
    }
    dates.sort_by_key(|date| date.range.start);
    // In `16/03/2026 12.10.25` the second is a time.
    dates.dedup_by(|next, date| {
        let is_adjacent = text[date.range.end..next.range.start].trim().is_empty();
        is_adjacent
            && next.separator == Some('.')
            && (date.separator != Some('.') || date.range.len() > next.range.len() + 1)
    });
    dates
}

/// In `Till 2 Mar 16, 2026` the year is not 2016. Without the comma, nothing says which number is the day.
fn shares_its_month(date: &str, before: &str, after: &str) -> bool {
    static YEAR: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^(?: ?['’][0-9]{2}|,? (?:19|20)[0-9]{2})(?:$|[^0-9:.,/-]|[.,] )"));
    static DAY: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|[ \t#])[0-9]{1,2} $"));
    let has_short_year = date.rsplit(|c: char| !c.is_ascii_digit()).next().is_some_and(|year| year.len() == 2);
    match date.starts_with(char::is_alphabetic) {
        true => {
            DAY.is_match(before)
                && !has_short_year
                && !date.contains(',')
                && date.matches(char::is_numeric).count() == 6
        }
        false => date.contains(char::is_alphabetic) && has_short_year && YEAR.is_match(after),
    }
}

/// In `#04 Mar.16 26` the day is not the fourth.
fn starts_with_tills_number(date: &str, before: &str, after: &str) -> bool {
    static YEAR: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?[0-9]{2}(?:$|\s)"));
    before.ends_with('#') && date.contains(char::is_alphabetic) && YEAR.is_match(after)
}

/// In `17 Aug - 19 Sep` the second day is no year.
fn opens_period(date: &str, after: &str) -> bool {
    let next = after.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    date.contains(" -") && month(next).is_some()
}

/// Three numbers with only spaces between, or a month and four digits, are a date where they stand alone or with a time.
fn is_in_code(date: &str, before: &str, after: &str) -> bool {
    let is_alone = before.is_empty() && after.is_empty();
    let is_run_together =
        date.starts_with(char::is_alphabetic) && date.chars().all(|c| c.is_ascii_alphanumeric() || c == ':');
    let is_like_code = is_run_together || date.chars().all(|c| c.is_ascii_digit() || c == ' ');
    is_like_code && !is_alone && !GLUED_TIME.is_match(after.trim_start())
}

/// As in `1-01-12-01-001303` and `M-2026-04-07`.
fn is_in_dashed_code(text: &str, range: &Range<usize>) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let (before, after) = (&text[..range.start], &text[range.end..]);
    let follows_letter =
        before.strip_suffix('-').is_some_and(|before| before.ends_with(|c: char| c.is_ascii_uppercase()));
    let is_dashed = text[range.clone()].contains('-');
    is_dashed && follows_letter && !before.to_lowercase().ends_with("date-") && !GLUED_TIME.is_match(after.trim_start())
        || is_dashed
            && range.len() <= "16-03-26".len()
            && (before.strip_suffix('-').is_some_and(|before| before.ends_with(is_digit))
                || after.strip_prefix('-').is_some_and(|after| after.starts_with(is_digit))
                    && !GLUED_TIME.is_match(after))
}

fn east_asian(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    let era = parts.get(1).and_then(|name| ERAS.iter().find(|(era, _)| *era == name.as_str()));
    let year = era.and_then(|(_, start)| Some((start + parts[2].parse::<i16>().ok()?).to_string()));
    vec![(Order::YearFirst, day_of(year.as_deref().unwrap_or(&parts[2]), parts[3].parse().ok(), &parts[4]))]
}

fn year_first(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    vec![(Order::YearFirst, day_of(&parts[1], parts[3].parse().ok(), &parts[5]).filter(|_| parts[2] == parts[4]))]
}

fn in_digits(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    let (first, second, third) = (&parts[1], &parts[3], &parts[5]);
    if parts[2] != parts[4] {
        return Vec::new();
    }
    vec![
        (Order::DayFirst, day_of(third, second.parse().ok(), first)),
        (Order::MonthFirst, day_of(third, first.parse().ok(), second)),
        (Order::YearFirst, day_of(first, second.parse().ok(), third)),
    ]
}

fn year_month_day(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    vec![(Order::YearFirst, day_of(&parts[1], month(&parts[2]), &parts[3]))]
}

fn day_month_year(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    vec![(Order::DayFirst, day_of(&parts[3], month(&parts[2]), &parts[1]))]
}

fn month_day_year(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    vec![(Order::MonthFirst, day_of(&parts[3], month(&parts[1]), &parts[2]))]
}

fn vietnamese(parts: &Captures) -> Vec<(Order, Option<Date>)> {
    vec![(Order::DayFirst, day_of(&parts[3], parts[2].parse().ok(), &parts[1]))]
}

fn day_of(year: &str, month: Option<i8>, day: &str) -> Option<Date> {
    let year = match (year.len(), year.parse::<i16>().ok()?) {
        (2, short @ 90..) => 1900 + short,
        (2, short) => 2000 + short,
        (_, buddhist @ 2500..) => buddhist - BUDDHIST_ERA_OFFSET,
        (_, year) => year,
    };
    Date::new(year, month?, day.parse().ok().filter(|_| day.len() <= 2)?).ok().filter(|_| YEARS.contains(&year))
}

static MONTHS: LazyLock<Vec<(String, i8)>> = LazyLock::new(|| {
    let short = months::short_names().map(|(name, number)| (name.to_owned(), number));
    short.chain(numbered(include_str!("tables/months.txt"))).collect()
});

/// The folded names in a table, each with the number of its line.
fn numbered(source: &'static str) -> Vec<(String, i8)> {
    let names = table(source).flat_map(|(_, number, names)| names.split(' ').map(move |name| (name, number)));
    names.filter_map(|(name, number)| Some((words::key(name), number.parse().ok()?))).collect()
}

fn month(word: &str) -> Option<i8> {
    let word = words::key(&word.replace("0e", "De").replace("0E", "DE").replace('0', "o").replace('1', "l"));
    if let Some((_, number)) = MONTHS.iter().find(|(name, _)| *name == word) {
        return Some(*number);
    }
    let is_misread = |name: &str| word.len() >= MIN_MISREAD_MONTH_CHARS && strsim::levenshtein(name, &word) <= 2;
    let alike = MONTHS.iter().filter(|(name, _)| name.starts_with(&word) || is_misread(name));
    single(alike.map(|(_, number)| *number)).filter(|_| word.chars().count() >= 3)
}

pub fn weekday(word: &str) -> Option<Weekday> {
    static WEEKDAYS: LazyLock<Vec<(String, i8)>> = LazyLock::new(|| numbered(include_str!("tables/weekdays.txt")));
    let word = words::key(word);
    Weekday::from_monday_one_offset(WEEKDAYS.iter().find(|(name, _)| *name == word)?.1).ok()
}
