//! The names of the world's chains, from `tables/shops.txt`.

use std::sync::LazyLock;

use countersign_core::names::fold;

const MAX_WORDS: usize = 4;
const MIN_OPENING_BYTES: usize = 4;

/// Folded and sorted.
static CHAINS: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("tables/shops.txt").lines().filter(|line| !line.starts_with('#')).collect());

pub fn is_chain(key: &str) -> bool {
    CHAINS.binary_search(&key).is_ok()
}

pub fn opens_with_chain(name: &str) -> bool {
    let mut opening = String::new();
    name.split(' ').take(MAX_WORDS).any(|word| {
        opening += &fold(word);
        opening.len() >= MIN_OPENING_BYTES && is_chain(&opening)
    })
}
