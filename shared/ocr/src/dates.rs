//! How certain a date is. No sum proves one, so it counts what could make it another date, and nothing else.

use std::ops::Range;
use std::sync::LazyLock;

use countersign_core::months;
use regex::Regex;

use crate::decode::{BLANK, Symbol, Token, shape};

/// In usual distances between a date's characters. A digit that has faded away leaves two.
const LOST_DIGIT_GAP: f64 = 1.6;
/// What a date with such a gap is worth.
const GAPPED: f32 = 0.5;
/// A digit that is less probable is no rival.
const POSSIBLE: f32 = 0.002;
/// The letters that the recogniser gives for each digit, beside those of `shape`.
const LOOK_ALIKES: [(char, &str); 6] = [('0', "DQUØø"), ('2', "Zz"), ('4', "A"), ('5', "Ss"), ('6', "Gb"), ('8', "B")];

/// Of a line as `shapes` gives it. The reader knows more forms, and takes their words as they were read.
/// Those with a long year come first: in `9:14 Dec 10, 2013` the year is not 10.
static FORMS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let names: Vec<String> = MONTHS.iter().map(|(name, _)| name.clone()).collect();
    let month = format!("({})[a-z01]{{0,6}}?", names.join("|"));
    let (day, long_year) = ("[0-9]{1,2}", "(?:19|20)[0-9]{2}");
    let (year, ordinal, gap) = (format!("(?:{long_year}|[0-9]{{2}})"), "(?:st|nd|rd|th)?", "[ ./-]{0,3}");
    let in_digits = ["[.] ?", "[ .]?/ ?", " ?- ?", " ?[年月] ?"]
        .map(|mark| format!("{long_year}{mark}{day}{mark}{day}|{day}{mark}{day}{mark}{year}"));
    let named = |year: &str| {
        format!(
            "(?:[0-9]{{2}}|[1-9]){ordinal}{gap}{month}{gap}{year}|{month}{gap}{day}{ordinal}{gap}{year}|{month}[0-9]{{2}}:{year}"
        )
    };
    let alone = |form: String| Regex::new(&format!("(?:^|[^0-9])({form})(?:$|[^0-9]|[0-9]{{1,2}}:[0-9]{{2}})")).ok();
    [format!("{}|20[0-9]{{2}}[01][0-9][0-3][0-9]|{}", in_digits.join("|"), named(long_year)), named("[0-9]{2}")]
        .into_iter()
        .filter_map(alone)
        .collect()
});
/// The `D` of December is also read as `0`.
static MONTHS: LazyLock<Vec<(String, i8)>> = LazyLock::new(|| {
    let names = months::short_names().chain([("0ec", 12), ("0ez", 12)]);
    names.map(|(name, month)| (name.chars().map(shape).collect(), month)).collect()
});

/// A date within a line.
pub struct Date {
    /// Places among the line's symbols.
    pub places: Range<usize>,
    /// Of the short name of its month, or empty.
    month: Range<usize>,
}

pub fn find(symbols: &[Symbol], tokens: &[Token]) -> Vec<Date> {
    let (text, offsets) = shapes(symbols, tokens);
    let places = |bytes: Range<usize>| {
        offsets.partition_point(|at| *at < bytes.start)..offsets.partition_point(|at| *at < bytes.end)
    };
    let found = FORMS.iter().flat_map(|form| form.captures_iter(&text)).filter_map(|parts| {
        let month = (2..parts.len()).find_map(|month| parts.get(month)).map_or(0..0, |name| places(name.range()));
        Some(Date { places: places(parts.get(1)?.range()), month })
    });
    // `oil-101-lo` has the shapes of one.
    let has_digits =
        |date: &Date| symbols[date.places.clone()].iter().filter(|it| it.character.is_numeric()).count() > 2;
    let is_in_word = |date: &Date| {
        let before = date.month.start.checked_sub(1).filter(|_| date.month.start == date.places.start);
        let opens_word = tokens.iter().any(|token| token.symbols.start == date.month.start);
        before.is_some_and(|before| !opens_word && symbols[before].character.is_alphanumeric())
    };
    let mut dates: Vec<Date> = Vec::new();
    for date in found.filter(|date| has_digits(date) && !is_in_word(date)) {
        if dates.iter().all(|other| other.places.end <= date.places.start || date.places.end <= other.places.start) {
            dates.push(date);
        }
    }
    dates
}

/// The line with look-alikes made the same, and where each symbol is in it.
fn shapes(symbols: &[Symbol], tokens: &[Token]) -> (String, Vec<usize>) {
    let (mut text, mut offsets) = (String::new(), Vec::new());
    for token in tokens {
        for symbol in &symbols[token.symbols.clone()] {
            offsets.push(text.len());
            text.push(if symbol.character == ':' { ':' } else { shape(symbol.character) });
        }
        text.push(' ');
    }
    (text, offsets)
}

impl Date {
    /// The same for two readings that say the same.
    pub fn key(&self, symbols: &[Symbol]) -> (Option<i8>, String) {
        let others = self.places.clone().filter(|place| !self.month.contains(place));
        let digits = others.map(|place| symbols[place].character).filter(char::is_ascii_digit);
        (self.month_with(symbols, None), digits.collect())
    }

    /// Whether its day or month has one digit, which may be what is left of two.
    pub fn is_short(&self, symbols: &[Symbol]) -> bool {
        let is_digit = |place: &usize| symbols[*place].character.is_ascii_digit() && !self.month.contains(place);
        self.places.clone().filter(is_digit).count() % 2 == 1 || {
            let numbers = symbols[self.places.clone()].split(|symbol| !symbol.character.is_ascii_digit());
            self.month.is_empty() && numbers.map(<[Symbol]>::len).any(|digits| digits == 1)
        }
    }

    pub fn certainty(&self, symbols: &[Symbol], tokens: &[Token]) -> f32 {
        let Range { start, end } = self.places;
        let word = |place: usize| tokens.iter().position(|token| token.symbols.contains(&place));
        let is_short = self.is_short(symbols);
        let of_mark = |symbol: &Symbol| 1.0 - symbol.share(|other| other.is_ascii_digit());
        let own = self.places.clone().map(|place| match &symbols[place] {
            symbol if self.month.contains(&place) => {
                let month = self.month_with(symbols, None);
                1.0 - symbol
                    .share(|other| self.month_with(symbols, Some((place, other))).is_some_and(|it| Some(it) != month))
            }
            symbol if symbol.character.is_ascii_digit() => as_digit(symbol, is_short),
            // With a digit in place of a stroke, it is no date at all.
            _ => 1.0,
        });
        // What stands before a single digit may be the rest of its neighbour.
        let before = start.checked_sub(1).filter(|before| word(*before) == word(start)).map(|before| &symbols[before]);
        let before = before.map(|symbol| if is_short { symbol.probability } else { of_mark(symbol) });
        let traces = symbols[start..end].iter().filter(|_| is_short).map(|symbol| 1.0 - symbol.digit_before);
        // The reader may take a number that follows in the same word for the year.
        let rest = symbols[end..].iter().zip(end..).take_while(|(_, place)| word(*place) == word(end - 1));
        let is_time = rest.clone().any(|(symbol, _)| symbol.character == ':');
        let rest = rest.filter(|(symbol, _)| !is_time && symbol.character.is_ascii_digit());
        own.chain(before).chain(traces).chain(rest.map(|(symbol, _)| symbol.probability)).fold(1.0, f32::min)
    }

    /// Each place with another digit that it may hold.
    pub fn rivals(&self, symbols: &[Symbol]) -> Vec<(usize, char)> {
        let digits =
            self.places.clone().filter(|at| symbols[*at].character.is_ascii_digit() && !self.month.contains(at));
        let others = digits.flat_map(|place| ('0'..='9').map(move |digit| (place, digit)));
        let is_possible = |(place, digit): &(usize, char)| {
            *digit != symbols[*place].character && symbols[*place].share(|it| digit_like(it) == *digit) >= POSSIBLE
        };
        others.filter(is_possible).collect()
    }

    /// For a reading that was wide enough to show where each character stands.
    pub fn spacing(&self, symbols: &[Symbol]) -> f32 {
        let own = &symbols[self.places.clone()];
        let widest = own.windows(2).map(|pair| pair[1].position - pair[0].position).fold(0.0, f64::max);
        let usual = (own[own.len() - 1].position - own[0].position - widest) / (own.len() - 2) as f64;
        let is_in_digits = own.iter().all(|symbol| !symbol.character.is_alphabetic());
        // `4. 3. 2026` has two.
        let gaps = own.windows(2).filter(|pair| pair[1].position - pair[0].position > LOST_DIGIT_GAP * usual);
        let is_gapped = gaps.count() == 1;
        if is_in_digits && self.is_short(symbols) && is_gapped { GAPPED } else { 1.0 }
    }

    fn month_with(&self, symbols: &[Symbol], swapped: Option<(usize, char)>) -> Option<i8> {
        let letter =
            |place: usize| swapped.filter(|(at, _)| *at == place).map_or(symbols[place].character, |(_, other)| other);
        let name: String = self.month.clone().map(letter).map(shape).collect();
        MONTHS.iter().find(|(known, _)| *known == name).map(|(_, month)| *month)
    }
}

fn digit_like(character: char) -> char {
    LOOK_ALIKES.iter().find(|(_, letters)| letters.contains(character)).map_or(shape(character), |(digit, _)| *digit)
}

/// Doubt between `8` and `B` is no doubt of a date. Nor is doubt whether a digit is there, where no other is missing.
fn as_digit(symbol: &Symbol, is_short: bool) -> f32 {
    let read = symbol.share(|it| shape(it) == symbol.character);
    let alike = symbol.share(|it| digit_like(it) == symbol.character);
    let absent = if is_short { 0.0 } else { symbol.share(|it| it == BLANK) };
    // Another reading's vote has lowered the probability below what this one saw.
    let after_votes = (symbol.probability / read).min(1.0);
    symbol.probability.max(after_votes * alike / (1.0 - absent))
}
