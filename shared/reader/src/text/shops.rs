//! The world's chains, from `tables/shops.txt`.

use std::sync::LazyLock;

use countersign_core::country::Country;
use countersign_core::names::{self, fold};

const BANK: &str = "bank";
const MAX_WORDS: usize = 4;
const MIN_OPENING_BYTES: usize = 4;
/// A chain with a shorter name shares it with many a small shop.
const MIN_DISTINCT_BYTES: usize = 8;

/// The shared words, and then the chains in the order of their names.
static LINES: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("tables/shops.txt").lines().filter(|line| !line.starts_with('#')).collect());

/// A line of the table.
#[derive(Clone, Copy)]
pub struct Chain(&'static str);

impl Chain {
    /// By its folded name.
    pub fn named(key: &str) -> Option<Self> {
        let found = LINES.binary_search_by(|line| Self(line).name().cmp(key));
        found.ok().map(|at| Self(LINES[at]))
    }

    /// The one with the longest name among those that `name` opens with.
    pub fn opening(name: &str) -> Option<Self> {
        let openings = name.split([' ', '/']).take(MAX_WORDS).scan(String::new(), |opening, word| {
            *opening += &fold(word);
            Some(Self::named(opening).filter(|_| opening.len() >= MIN_OPENING_BYTES))
        });
        openings.flatten().last()
    }

    /// The one that a seller of this name surely belongs to: the name is its own, or opens with its distinct one.
    pub fn of_seller(name: &str) -> Option<Self> {
        Self::named(&names::vendor_key(name)).or_else(|| Self::opening(name).filter(|chain| chain.is_distinct()))
    }

    pub fn is_distinct(self) -> bool {
        self.name().len() >= MIN_DISTINCT_BYTES
    }

    pub fn category(self) -> Option<&'static str> {
        self.trade().filter(|trade| !["-", BANK].contains(trade))
    }

    pub fn is_bank(self) -> bool {
        self.trade() == Some(BANK)
    }

    /// None for one that is in many.
    pub fn countries(self) -> Vec<Country> {
        self.0.split(' ').skip(2).filter_map(|code| code.parse().ok()).collect()
    }

    fn trade(self) -> Option<&'static str> {
        self.0.split(' ').nth(1)
    }

    fn name(self) -> &'static str {
        self.0.split(' ').next().unwrap_or_default()
    }
}

/// Such as "pizza" and "express".
pub fn is_common_in_names(word: &str) -> bool {
    static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| LINES[0].split(' ').collect());
    WORDS.binary_search(&fold(word).as_str()).is_ok()
}
