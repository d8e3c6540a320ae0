//! The words of one document, drawn from the files in `wording/`. `any.toml` says how those are written.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use fastrand::Rng;
use jiff::civil::Date;

/// The value of a fact that the paper does not show. A line that holds it is left out.
pub const UNPRINTED: &str = "∅";

const FILES: &str = concat!(
    include_str!("wording/any.toml"),
    include_str!("wording/de.toml"),
    include_str!("wording/en.toml"),
    include_str!("wording/es.toml"),
    include_str!("wording/fr.toml"),
    include_str!("wording/it.toml"),
    include_str!("wording/nl.toml"),
    include_str!("wording/pt.toml"),
    include_str!("wording/sv.toml"),
);

/// A file that does not parse leaves every phrase unfilled, which the tests show.
static TABLES: LazyLock<BTreeMap<String, BTreeMap<String, String>>> =
    LazyLock::new(|| toml::from_str(FILES).unwrap_or_default());

fn entry(table: &str, key: &str) -> Option<&'static str> {
    TABLES.get(table)?.get(key).map(String::as_str)
}

fn choices(table: &str, key: &str) -> Vec<&'static str> {
    entry(table, key).unwrap_or_default().split('|').collect()
}

/// A made-up word that no other number gives.
pub fn coined(number: u16) -> String {
    // An odd factor permutes the numbers, so that neighbours sound unalike.
    let mut rest = usize::from(number.wrapping_mul(40_503).wrapping_add(977));
    let syllable = |key| {
        let syllables = choices("any", key);
        let syllable = syllables[rest % syllables.len()];
        rest /= syllables.len();
        syllable
    };
    ["first_syllable", "middle_syllable", "last_syllable"].map(syllable).concat()
}

pub struct Wording {
    pub dice: Rng,
    pub country: &'static str,
    pub genre: &'static str,
    facts: BTreeMap<&'static str, String>,
}

impl Wording {
    pub fn new(seed: u16) -> Self {
        let mut wording = Self { dice: Rng::with_seed(seed.into()), country: "", genre: "", facts: BTreeMap::new() };
        wording.genre = wording.pick("genre");
        wording.country = wording.pick("country");
        wording
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.dice.u32(..100) < percent
    }

    pub fn is_till(&self) -> bool {
        choices("any", "tills").contains(&self.genre)
    }

    pub fn set(&mut self, key: &'static str, value: impl Into<String>) {
        self.facts.insert(key, value.into());
    }

    /// Draws a phrase that then stays the same throughout the document.
    pub fn settle(&mut self, key: &'static str) -> String {
        let phrase = self.say(key);
        self.set(key, &phrase);
        phrase
    }

    /// One of a key's choices, as it is written.
    pub fn pick(&mut self, key: &str) -> &'static str {
        let tables = [self.country, entry(self.country, "language").unwrap_or_default(), "any"];
        let family = if self.is_till() { "till_" } else { "" };
        let keys = [format!("{}_{key}", self.genre), format!("{family}{key}"), key.to_owned()];
        let found = keys.iter().find_map(|key| tables.iter().find_map(|table| entry(table, key)));
        let choices: Vec<_> = found.unwrap_or("{?}").split('|').collect();
        choices[self.dice.u32(..choices.len() as u32) as usize]
    }

    pub fn number(&mut self, key: &str) -> i64 {
        self.say(key).parse().unwrap_or_default()
    }

    /// A fact, or else one of the key's choices with its blanks filled.
    pub fn say(&mut self, key: &str) -> String {
        if let Some(fact) = self.facts.get(key) {
            return fact.clone();
        }
        if key == "coined" {
            return coined(self.dice.u16(..));
        }
        let mut phrase = String::new();
        let mut characters = self.pick(key).chars();
        while let Some(character) = characters.next() {
            match character {
                '~' => phrase.push(self.dice.char('0'..='9')),
                '^' => phrase.push(self.dice.char('1'..='9')),
                '¶' => phrase.push(self.dice.char('A'..='Z')),
                '{' => match characters.by_ref().take_while(|c| *c != '}').collect::<String>() {
                    inner if inner == "?" => phrase += &format!("{{{key}}}"),
                    inner => phrase += &self.say(&inner),
                },
                _ => phrase.push(character),
            }
        }
        phrase
    }

    /// Hundredths as a bare figure, with the document's separators.
    pub fn figure(&mut self, cents: i64) -> String {
        let (thousands, point) = (self.say("thousands"), self.say("point"));
        let sign = if cents < 0 { "-" } else { "" };
        let (units, cents) = (cents.abs() / 100, cents.abs() % 100);
        match units / 1000 {
            0 => format!("{sign}{units}{point}{cents:02}"),
            high => format!("{sign}{high}{thousands}{:03}{point}{cents:02}", units % 1000),
        }
    }

    /// Hundredths with the document's currency mark.
    pub fn money(&mut self, cents: i64) -> String {
        let sign = if cents < 0 { "-" } else { "" };
        format!("{sign}{}", self.say("money").replace('¤', &self.figure(cents.abs())))
    }

    pub fn day(&mut self, date: Date) -> String {
        let months = self.say("months");
        let month = months.split(' ').nth(date.month() as usize - 1).unwrap_or_default();
        let ordinal = match date.day() {
            1 | 21 | 31 => "st",
            2 | 22 => "nd",
            3 | 23 => "rd",
            _ => "th",
        };
        let short: String = month.chars().take(3).collect();
        let form = self.say("date_form").replace("%B", month).replace("%b", &short).replace("%o", ordinal);
        date.strftime(&form).to_string()
    }
}
