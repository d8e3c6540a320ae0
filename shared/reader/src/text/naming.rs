//! Which part of a row reads as a name, and which as an address.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::sheet::{Sheet, Span};
use super::shops::Chain;
use super::words::{Phrase, Term};
use super::{pattern, table};
use countersign_core::names::fold;

const MAX_NAME_CHARS: usize = 70;
/// "Total" is a chain too.
const MAX_LABEL_LIKE_BYTES: usize = 5;
/// Those that no Latin letter looks like.
const GREEK_CAPITALS: &str = "ΓΔΘΛΞΠΣΨΩ";

pub static POSTAL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?:^|[ ,-])[0-9]{4,6}(?:$|[ ,.-])|[A-Z][0-9][0-9A-Z]? ?[0-9][A-Z][0-9A-Z]|(?:^| )[0-9]{3} [0-9]{2} [A-Z]|〒",
    )
});
/// Languages that join the word for a street to its name.
static STREET_AND_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)(?:str\.?|straße|strasse|gasse|weg|platz|allee|straat|laan|plein|gatan|vägen|gata|gade|vej|veien|katu) ?[0-9]|[区區市町路街][^ ]{0,12}[0-9]|^[0-9]{2,5} .{3,} (?:way|court|ct|place|pl|plaza|square|sq|pike|circle)\.?$|^C/ ?\p{L}|^(?:unit|apt|flat) [0-9]",
    )
});
static TOWN_AND_STATE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[A-Za-z] ?, ?[A-Z]\.?[A-Z]\.?$| [A-Z]{2} [0-9]{9}$"));
static STATE_AND_POSTCODE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[A-Za-z ]+ (?:AB [A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]|CO 8[0-9]{4}|SA 5[0-9]{3})$"));
/// What follows a name on its row: an address, a registration number, a branch.
static AFTER_NAME: LazyLock<Regex> = LazyLock::new(|| {
    let number = r" ?[(（][^)]*[0-9]{3}| ?\[[^(\]]*[0-9]{3}|, ?[^,]*[0-9]| ?#[0-9]| (?i:no:|check|chk) ?#?[0-9]| [A-Z]{0,2}[0-9]{5}| [0-9]{3,4}$| [A-Z]{1,2}[0-9]{1,2} [0-9][A-Z]{2}$";
    pattern(&format!(
        r"{number}| ?[·•|●] | (?:[-–]|//) |\*[A-Z]|(?i: au capital| abn |[,.] registered| is (?:a|registered) )"
    ))
});
static BEFORE_NAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^(?:.*(?:welcome to|shopping(?: at| with)?|dining (?:at|with)|choosing|visiting|willkommen bei|bienvenue chez|own(?:ed)? by:?|operated by:?|sold by|dimiliki oleh|trading name of|betrieb der) |(?:cnpj|denominazione):? [0-9./-]* ?)?[*=~ :-]*",
    )
});
/// A Canadian company need have no other name.
static NUMBERED_COMPANY: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[0-9][0-9-]{5,9} \S{4,} (?i:inc|ltd|limited)"));
/// As in `A.B.C.LLC`.
static GLUED_FORM: LazyLock<Regex> = LazyLock::new(|| pattern(r"\.([A-Z]\.)([A-Z]{3,4}\.?)$"));
static DIGITS_IN_WORD: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([A-Za-z])([01]{1,2})([A-Za-z]|-[A-Z])|(l)(1)\b()"));

/// The recogniser takes an `l`, `I` or `O` within a word for a digit.
pub fn respelt(name: &str) -> String {
    let letters = |found: &Captures| {
        let (_, [before, digits, after]) = found.extract();
        let is_lower = before.contains(char::is_lowercase) || after.contains(char::is_lowercase);
        let (one, zero) = if is_lower { ("l", "o") } else { ("I", "O") };
        format!("{before}{}{after}", digits.replace('1', one).replace('0', zero))
    };
    let name = DIGITS_IN_WORD.replace_all(name, letters);
    if name.contains(|letter| GREEK_CAPITALS.contains(letter)) {
        name.chars().map(in_greek).collect()
    } else {
        name.into_owned()
    }
}

/// The recogniser gives the Latin twin of a Greek capital.
fn in_greek(letter: char) -> char {
    "ABEZHIKMNOPTYX"
        .chars()
        .zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ".chars())
        .find(|(latin, _)| *latin == letter)
        .map_or(letter, |(_, greek)| greek)
}

pub fn has_legal_form(sheet: &Sheet, name: &str) -> bool {
    let name = GLUED_FORM.replace(name, ".$1 $2").to_lowercase();
    let whole = sheet.phrase(&name);
    // Neither "2kg" nor "M'sia" holds one.
    let mut words: Vec<&str> = name
        .split(' ')
        .map(|word| if word.contains(|c: char| c.is_numeric() || c == '\'') { "" } else { word })
        .collect();
    // Before another word, two letters are more often an abbreviation: "Kg Baru".
    if let [_, .., short, last] = &mut words[..]
        && short.len() == 2
        && !sheet.phrase(last).is_plain()
    {
        *short = "";
    }
    let ending = sheet.phrase(&words[words.len().saturating_sub(3).max(1).min(words.len())..].join(" "));
    let opening = sheet.phrase(words.first().filter(|word| !word.contains(',')).unwrap_or(&""));
    let is_one_word = words.len() == 1 && opening.has(Term::LegalForm) && !opening.is_plain();
    (ending.has(Term::LegalForm) || opening.has(Term::OpeningForm) || is_one_word)
        && !name.ends_with(", nv")
        && (whole.unknown_letters > 0 || whole.has_any(&[Term::Seller, Term::Trade]))
}

/// A slogan has words in lower case, or a full stop.
pub fn is_sentence(text: &str) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    let is_lower = |word: &&str| word.chars().count() > 3 && word.starts_with(char::is_lowercase);
    words.len() > 2
        && (words.iter().any(is_lower) || text.ends_with('.') && words.last().is_some_and(|last| last.len() > 4))
}

pub fn is_prose(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<&str>> =
        LazyLock::new(|| table(include_str!("tables/prose.txt")).flat_map(|(.., words)| words.split(", ")).collect());
    WORDS.contains(fold(word).as_str())
}

/// "Made with love", "Einfach gut", or "Family owned since" without its year.
pub fn is_slogan(text: &str) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    let goes_on = words.iter().skip(1).any(|word| word.starts_with(char::is_lowercase) && !is_prose(word));
    match words.iter().filter(|word| is_prose(word)).count() {
        0 => false,
        1 => words.len() > 1 && (goes_on || words.last().is_some_and(|last| is_prose(last))),
        _ => true,
    }
}

pub fn is_address(sheet: &Sheet, text: &str, phrase: &Phrase) -> bool {
    let numbered = text.contains(|c: char| c.is_ascii_digit());
    STREET_AND_NUMBER.is_match(text)
        || TOWN_AND_STATE.is_match(text) && !has_legal_form(sheet, text)
        || phrase.has(Term::Street) && (numbered || text.contains(','))
        || POSTAL.is_match(text) && phrase.unknown_letters > 3
}

/// A cell without what may stand before and after a name, if words are left.
pub fn wording_of(sheet: &Sheet, span: &Span) -> Option<Span> {
    let cell = sheet.text(span);
    let start = BEFORE_NAME.find(cell).map_or(0, |before| before.end());
    // A speck passes for a colon.
    let is_speck = |colon: &usize| !sheet.rows[span.row].exact && sheet.phrase(&cell[..*colon]).says_nothing();
    let start = cell.find(": ").filter(is_speck).filter(|_| span.row < 3).map_or(start, |colon| start.max(colon + 2));
    let end = AFTER_NAME.find_at(cell, start).map_or(cell.len(), |after| after.start());
    let mut commas = cell[start..end].match_indices(", ").map(|(at, _)| start + at);
    let ends_company =
        |comma: usize| has_legal_form(sheet, &cell[start..comma]) && !has_legal_form(sheet, &cell[comma..end]);
    let opens_street = |comma: usize| {
        let next = cell[comma..end].split(' ').nth(1).unwrap_or_default();
        sheet.phrase(next).has(Term::Street) && !sheet.phrase(&cell[start..comma]).has(Term::Street)
    };
    let end =
        commas.find(|comma| ends_company(*comma) || sheet.rows[span.row].exact && opens_street(*comma)).unwrap_or(end);
    let text = cell[start..end].trim_end_matches([' ', '*', '=', '~', '-', ',', '!']);
    let range = span.range.start + start..span.range.start + start + text.len();
    (is_wording(text) && !sheet.rows[span.row].in_date_or_time(&range)).then_some(Span { row: span.row, range })
}

/// The part of a cell that reads as a name, if any.
pub fn name_of(sheet: &Sheet, span: &Span) -> Option<Span> {
    let name = wording_of(sheet, span)?;
    let (cell, text) = (sheet.text(span), sheet.text(&name));
    let end = name.range.end - span.range.start;
    let ends_address = cell[end..].starts_with(',') && cell[end..].len() <= ", OH 45402".len() && POSTAL.is_match(cell);
    let is_street = sheet.phrase(text).has(Term::Street);
    let has_number = is_street && cell[end..].contains(char::is_numeric) && span.row > 0;
    // AB, CO and SA are states too.
    let is_in_street = is_street && text.contains(|c: char| c == ',' || c.is_ascii_digit()) && span.row > 0;
    let ends_in_state = is_in_street || STATE_AND_POSTCODE.is_match(cell);
    let is_town = ends_address || has_number || ends_in_state || TOWN_AND_STATE.is_match(cell);
    // A chain's name may be made of label words.
    let is_chain = span.row == 0 && Chain::named(&fold(text)).is_some() && text.len() > MAX_LABEL_LIKE_BYTES;
    let is_name = is_chain
        || has_legal_form(sheet, text) && !ends_in_state
        || !is_town && !is_other_heading(sheet, text, span.row);
    is_name.then_some(name)
}

fn is_wording(text: &str) -> bool {
    let (letters, digits) = (text.matches(char::is_alphabetic).count(), text.matches(char::is_numeric).count());
    (2..=MAX_NAME_CHARS).contains(&letters)
        && (digits * 2 < letters || NUMBERED_COMPANY.is_match(text))
        && !text.contains([':', '@'])
        && !text.starts_with('[')
        // The recogniser makes Chinese of a row of stars.
        && text.matches('*').count() < 3
        && !text.to_ascii_lowercase().contains("xxxx")
        && !text.to_ascii_lowercase().contains("www")
        // The imprint for postage paid names the post office.
        && !text.starts_with("P.P. ")
}

/// A label, an address or a greeting.
fn is_other_heading(sheet: &Sheet, text: &str, row: usize) -> bool {
    use Term::*;
    let (phrase, opening) = (sheet.phrase(text), sheet.phrase(text.split(' ').next().unwrap_or_default()));
    phrase.unknown_letters < if phrase.has(Trade) { 1 } else { 2 }
        || phrase.has_any(&[Greeting, Invoice, Receipt, Date, CreditNote, CardSlip])
        || phrase.has(Registration) && (row > 0 || text.contains(char::is_numeric))
        || phrase.has(Total) && row > 0
        || opening.has_any(&[Street, Till, Tax]) && row > 0
        || is_address(sheet, text, &phrase)
        || row > 0 && !phrase.has(Trade) && sheet.phrase(text.rsplit(' ').next().unwrap_or_default()).has(Street)
        || text.ends_with(['様', '殿'])
        || text.contains(',') && text.matches(char::is_numeric).count() > 3
        || text.contains(char::is_numeric) && phrase.has_any(&[Contact, Till, Number])
}

/// Whether `short` is made of the capitals that open the words of `name`.
pub fn is_initials(short: &str, name: &str) -> bool {
    let initials: String =
        name.split([' ', '-']).filter_map(|word| word.chars().next().filter(|c| c.is_uppercase())).collect();
    let (short, initials) = (fold(short), fold(&initials));
    // Either may go on: with a logo's last letter, or with the legal form.
    let (shorter, longer) = if short.len() < initials.len() { (&short, &initials) } else { (&initials, &short) };
    shorter.len() > 1 && longer.starts_with(shorter.as_str()) && longer.len() <= shorter.len() + 2
}

/// "Welcome to" or "Thank you for shopping at", with the name in the next row.
pub fn leads_to_name(text: &str) -> bool {
    text.rsplit_once(' ').is_some_and(|(_, last)| ["at", "to"].contains(&last.to_lowercase().as_str()))
}
