//! Amounts and other numbers, as tills and invoices print them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rust_decimal::Decimal;
use unicode_normalization::UnicodeNormalization;

use super::pattern;
use countersign_core::money::{Currency, MAX_NUMBER, printed_scale, printed_unit};

/// The one amount in `text`, such as `-$1,234.50`, `1 234,56 €` or `12.00 CR`. `1,234` and `1.234` are thousands.
pub fn parse(text: &str) -> Option<Decimal> {
    Notation::default().money(text)
}

/// What settles whether `1.234` is a thousand or a little over one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Notation {
    /// The decimal mark of the page's other amounts.
    pub mark: Option<char>,
    pub currency: Option<Currency>,
}

impl Notation {
    /// Takes the mark that most amounts with two decimals have.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>, currency: Option<Currency>) -> Self {
        let numerals: Vec<Numeral> = texts.into_iter().flat_map(find).collect();
        let marks: Vec<char> = numerals.iter().filter(|numeral| numeral.decimals == 2).filter_map(|n| n.mark).collect();
        // Where prices are in thousands, a quantity such as 2.00 says nothing about them.
        let is_shown = marks.len() * 2 > numerals.iter().filter(|numeral| numeral.two_readings).count();
        let commas = marks.iter().filter(|mark| **mark == ',').count();
        Self { mark: is_shown.then_some(if commas * 2 > marks.len() { ',' } else { '.' }), currency }
    }

    pub fn money(self, text: &str) -> Option<Decimal> {
        only(text).map(|numeral| self.money_of(&numeral))
    }

    /// A quantity, a percentage or a unit price, which may have three decimals in any currency.
    pub fn number(self, text: &str) -> Option<Decimal> {
        only(text).map(|numeral| self.number_of(&numeral))
    }

    pub fn money_of(self, numeral: &Numeral) -> Decimal {
        let three_decimals = !self.prints_whole() && (self.scale() == 3 || self.mark == numeral.mark);
        numeral.value(three_decimals && self.mark.is_none_or(|mark| Some(mark) == numeral.mark))
    }

    pub fn number_of(self, numeral: &Numeral) -> Decimal {
        if self.mark.is_some() { numeral.value(self.mark == numeral.mark) } else { self.money_of(numeral) }
    }

    pub fn scale(self) -> u32 {
        self.currency.map_or(2, Currency::scale)
    }

    /// The smallest difference between two printed amounts.
    pub fn unit(self) -> Decimal {
        printed_unit(self.currency)
    }

    /// Whether the currency's prices have no decimals.
    pub fn prints_whole(self) -> bool {
        printed_scale(self.currency) == 0
    }
}

/// A number within a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Numeral {
    /// With its minus sign, brackets or `CR`.
    pub range: Range<usize>,
    /// How many digits follow the mark.
    pub decimals: u32,
    pub mark: Option<char>,
    pub percent: bool,
    /// Like `1.234`: the mark may as well group thousands.
    pub two_readings: bool,
    /// With the mark as a decimal mark.
    plain: Decimal,
}

impl Numeral {
    fn value(&self, three_decimals: bool) -> Decimal {
        if self.two_readings && !three_decimals { (self.plain * Decimal::ONE_THOUSAND).trunc() } else { self.plain }
    }
}

fn only(text: &str) -> Option<Numeral> {
    let text: String = text.nfkc().collect();
    let mut numerals = find(text.trim());
    numerals.pop().filter(|_| numerals.is_empty())
}

static DIGITS: LazyLock<Regex> = LazyLock::new(|| {
    let spaced = r"[1-9][0-9]{0,2}(?: [0-9]{3})+(?:[.,][0-9]{1,4}|(?-u:\b))";
    // The recogniser often puts a space beside the decimal mark.
    let torn = r"[0-9]+(?:[.,][0-9]{3})*(?: [.,] ?|[.,] )[0-9]{2}(?-u:\b)";
    pattern(&format!(r"{spaced}|{torn}|[0-9]+(?:[.,'’][0-9]+)*|[.,][0-9]{{2}}(?-u:\b)"))
});
static GROUPED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[0-9]*|[1-9][0-9]{0,2}(?:[.,'’ ][0-9]{2,3})*[.,'’ ][0-9]{3})$"));
/// A dash with a space on both sides, or a row of dashes, only leads the eye to the amount.
static MINUS_BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    let sign = r"(?:[A-Z]{0,3}[$€£¥₹₩]|RM|Rp\.?|Rs\.?|EUR|USD|CHF|GBP)";
    pattern(&format!(r"(?:^|\t|{sign} ?|: ?)([-−–▲△] ?(?:{sign}[ \t]?)?)$|[^-−–0-9]([-−–▲△](?:{sign} ?)?)$"))
});
static MINUS_AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^((?: ?[€$£])?[-−](?:$|\s|[A-Z€*](?:$|\s))| [-−](?:$|\t)|(?: ?[€$£])?\s?(?:CR|Cr)\.?(?:$|\s))")
});
static BRACKET_BEFORE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[(<] ?(?:[A-Z]{0,3}[$€£₹]|[A-Z]{2,3})? ?$"));
static BRACKET_AFTER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ ?(?:€|[A-Z]{3})? ?[)>]"));

/// Every number in `text`, from the left. A tab stands for a gap between columns, which no number spans.
pub fn find(text: &str) -> Vec<Numeral> {
    let mut numerals = Vec::new();
    let mut from = 0;
    while let Some(digits) = DIGITS.find_at(text, from) {
        from = digits.end();
        let abbreviation_ends = text[..digits.start()].ends_with(|c: char| c.is_alphabetic() || c == '.');
        let runs_on = text[from..].strip_prefix(['.', ',']).is_some_and(|rest| rest.starts_with(char::is_numeric));
        if (abbreviation_ends || runs_on) && digits.as_str().starts_with(['.', ',']) {
            from = digits.start() + 1;
            continue;
        }
        numerals.extend(read_digits(text, digits.range()).map(|numeral| with_sign(text, numeral)));
    }
    numerals
}

fn read_digits(text: &str, range: Range<usize>) -> Option<Numeral> {
    let digits = &text[range.clone()];
    let last_mark = digits.rfind(['.', ',']).map(|at| (&digits[..at], &digits[at..=at], digits[at + 1..].trim()));
    let (whole, mark, fraction) = match last_mark {
        Some((whole, mark, fraction)) if !(fraction.len() == 3 && whole.contains(mark)) => {
            (whole.trim(), mark.chars().next(), fraction)
        }
        _ => (digits, None, ""),
    };
    if !GROUPED.is_match(whole) {
        return None;
    }
    let whole_digits: String = whole.chars().filter(char::is_ascii_digit).collect();
    let plain = Decimal::from_str_exact(format!("0{whole_digits}.{fraction}").trim_end_matches('.')).ok()?;
    let percent = text[range.end..].trim_start_matches(' ').starts_with('%');
    let two_readings = fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0') && !percent;
    let decimals = u32::try_from(fraction.len()).ok()?;
    (plain <= MAX_NUMBER).then_some(Numeral { range, decimals, mark, percent, two_readings, plain })
}

fn with_sign(text: &str, numeral: Numeral) -> Numeral {
    let Range { start, end } = numeral.range;
    let (before, after) = (&text[..start], &text[end..]);
    let leading = MINUS_BEFORE.captures(before).and_then(|found| found.get(1).or(found.get(2)));
    let brackets = BRACKET_AFTER.find(after).and_then(|close| Some((BRACKET_BEFORE.find(before)?, close)));
    let range = if numeral.percent {
        return numeral;
    } else if let Some(minus) = leading {
        minus.start()..end
    } else if let Some(minus) = MINUS_AFTER.find(after) {
        start..end + minus.as_str().trim_end().len()
    } else if let Some((open, close)) = brackets {
        open.start()..end + close.end()
    } else {
        return numeral;
    };
    Numeral { range, plain: if numeral.plain.is_zero() { numeral.plain } else { -numeral.plain }, ..numeral }
}
