//! A slip of the recogniser may cost a booking, but never makes a wrong one.

use countersign_core::page::Witness;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::page::scanned;
use crate::receipts::at_the_till;
use crate::{cases, examined};

/// The pages that are booked when they are read well.
fn pages() -> Vec<Witness> {
    let booked = |file| cases(file).into_iter().filter(|(_, expected, _)| expected.starts_with("20"));
    let abroad = booked(include_str!("pages/countries.txt")).map(|(_, _, page)| scanned(page));
    abroad.chain(booked(include_str!("pages/receipts.txt")).map(|(_, _, page)| at_the_till(page))).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn one_misread_amount_never_changes_the_booked_total(page: Index, word: Index, place: Index, slip in "[0-9]?") {
        let mut page = page.get(&pages()).clone();
        let truth = examined(&page).document.money();
        let words = page.pages.iter_mut().flat_map(|page| &mut page.rows).flat_map(|row| &mut row.words);
        let mut amounts: Vec<_> = words.filter(|word| word.text.ends_with(|c: char| c.is_ascii_digit())).collect();
        let at = word.index(amounts.len());
        let text = &mut amounts[at].text;
        let places: Vec<usize> = text.match_indices(|c: char| c.is_ascii_digit() || c == '.' || c == ',').map(|(at, _)| at).collect();
        text.replace_range(*place.get(&places)..=*place.get(&places), &slip);
        let found = examined(&page);
        let rows: Vec<String> = page.rows().map(|row| row.text()).collect();
        prop_assert!(!found.reasons.is_empty() || found.document.money() == truth, "{rows:?}");
    }

    #[test]
    fn no_page_makes_the_reader_panic(text in r"((Total|Tax|Cash|Change|Bill to:|No\.|€|合計|%|-|\(|\)|é|999999999999|0\.00|1,234|3/4/26|[0-9]{1,3}\.[0-9]{2})( |   |\n|)){0,40}") {
        let found = examined(&scanned(&text));
        prop_assert!(found.document.total.is_some() || !found.reasons.is_empty());
    }
}
