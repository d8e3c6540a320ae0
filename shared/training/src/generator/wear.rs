//! What scanning and fading do to a page. The label stays that of the paper, whatever can still be read of it.

use countersign_core::page::{Page, TextSource, Word};
use fastrand::Rng;

/// What a recogniser takes for what.
const LOOKALIKES: [(char, char); 18] = [
    ('0', 'O'),
    ('0', '8'),
    ('1', 'l'),
    ('3', '8'),
    ('5', 'S'),
    ('6', '5'),
    ('7', '1'),
    ('8', '3'),
    ('9', '0'),
    ('.', ','),
    ('O', '0'),
    ('I', '1'),
    ('E', 'F'),
    ('T', 'I'),
    ('a', 'o'),
    ('e', 'c'),
    ('l', '1'),
    ('n', 'h'),
];

/// `fading` is the percentage of words that are faint. A third of those are misread, and some rows are lost.
pub fn scan(page: &mut Page, fading: u32, dice: &mut Rng) {
    page.source = TextSource::Ocr;
    page.rows.retain(|_| dice.u32(..400) >= fading);
    let slope_per_mille = dice.i32(-12..=12);
    for word in page.rows.iter_mut().flat_map(|row| &mut row.words) {
        let (region, width) = (&mut word.region, page.width as i32);
        let (drop, slack) = ((region.left - width / 2) * slope_per_mille / 1000, region.height() / 12);
        region.top += drop + dice.i32(-slack..=slack);
        region.bottom += drop + dice.i32(-slack..=slack);
        word.confidence = if dice.u32(..100) < 80 { 100 } else { dice.u8(90..100) };
        if dice.u32(..100) < fading {
            word.confidence = dice.u8(55..95);
            if dice.u32(..3) == 0 {
                misread(word, dice);
            }
        }
    }
}

fn misread(word: &mut Word, dice: &mut Rng) {
    let mut characters: Vec<char> = word.text.chars().collect();
    let index = dice.u32(..characters.len() as u32) as usize;
    let lookalikes: Vec<_> = LOOKALIKES.iter().filter(|(printed, _)| *printed == characters[index]).collect();
    match dice.choice(lookalikes) {
        Some((_, read)) => characters[index] = *read,
        None if characters.len() > 1 => drop(characters.remove(index)),
        None => {}
    }
    word.text = characters.into_iter().collect();
    word.confidence = dice.u8(35..90);
}
