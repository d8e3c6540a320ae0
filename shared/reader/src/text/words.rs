//! The meanings of the words in a label, from `tables/words.txt`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::{currency, table};
use countersign_core::names::{self, fold};

pub const TABLE: &str = include_str!("tables/words.txt");

const MAX_WORDS_IN_PHRASE: usize = 12;
/// Shorter words turn up inside other words by chance.
const MIN_PART_CHARS: usize = 3;
const MAX_COMPOUND_CHARS: usize = 40;
/// Tax codes and specks stand beside labels.
const MAX_STRAY_LETTERS: usize = 2;

/// The sections of the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Term {
    Total,
    Due,
    Amount,
    Subtotal,
    Net,
    /// "Without tax" in one word.
    Untaxed,
    Gross,
    Taxable,
    Tax,
    /// As in "total including tax".
    Including,
    /// As in "total includes tax of".
    Contained,
    Excluding,
    After,
    Rounding,
    Discount,
    /// A discount or a charge, as the sums around it show.
    Commission,
    Charge,
    Tip,
    Cash,
    Card,
    /// A payment after the total, and a discount before it.
    Voucher,
    Paid,
    Change,
    Previous,
    Current,
    Deposit,
    Carried,
    Count,
    /// A figure that is no part of the bill: savings, points, a suggested tip.
    Aside,
    /// Adds nothing to a label.
    Filler,
    Summary,
    Invoice,
    Receipt,
    CardSlip,
    /// The copy of a card slip that nobody signs.
    CustomerCopy,
    CreditNote,
    Refund,
    DeliveryNote,
    Quote,
    ProForma,
    /// Declined, cancelled or a draft.
    Void,
    /// On a card, and not yet charged.
    Reserved,
    /// In the customer's favour.
    Credited,
    /// Tax that the buyer keeps back.
    Withheld,
    /// An amount with which the total is not what a purchase cost: a retention, a top-up, an instalment.
    Caveat,
    /// Marks an invoice that the buyer wrote, or one that lists a whole contract and bills a part.
    SpecialInvoice,
    Reminder,
    Statement,
    /// What only the statement of a credit card prints.
    CardAccount,
    /// Has amounts and a total, and is no bill.
    OtherDocument,
    Number,
    Reference,
    Order,
    PurchaseOrder,
    Date,
    Time,
    /// Of a date that is not the document's own.
    Occasion,
    /// On a ticket for an event or a journey.
    Admission,
    Buyer,
    /// Under an addressee's name.
    Attention,
    /// Before the name of a program, or of a firm that takes the payment.
    ThirdParty,
    ShipTo,
    Seller,
    Name,
    Registration,
    Contact,
    Till,
    Greeting,
    Description,
    Price,
    Code,
    Position,
    LegalForm,
    /// A legal form that stands before the name.
    OpeningForm,
    Bank,
    /// A kind of business, as in its name.
    Trade,
    Street,
}

/// What a piece of text says, as far as the table knows its words.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Phrase {
    /// In the order of the text, without fillers.
    terms: Vec<Term>,
    /// In words that the table does not know.
    pub unknown_letters: usize,
}

impl Phrase {
    pub fn has(&self, term: Term) -> bool {
        self.terms.contains(&term)
    }

    pub fn has_any(&self, terms: &[Term]) -> bool {
        self.position(terms).is_some()
    }

    pub fn has_only(&self, terms: &[Term]) -> bool {
        self.terms.iter().all(|term| terms.contains(term))
    }

    pub fn position(&self, terms: &[Term]) -> Option<usize> {
        self.terms.iter().position(|term| terms.contains(term))
    }

    pub fn has_terms(&self) -> bool {
        !self.terms.is_empty()
    }

    /// All of it is understood.
    pub fn is_plain(&self) -> bool {
        self.unknown_letters <= MAX_STRAY_LETTERS
    }

    pub fn says_nothing(&self) -> bool {
        self.terms.is_empty() && self.is_plain()
    }
}

#[derive(Debug)]
pub struct Vocabulary {
    meanings: HashMap<String, Vec<Term>>,
    /// The words that count with one letter misread.
    tolerant: Vec<String>,
    /// The words that count as the end of a longer one.
    endings: Vec<String>,
}

impl Vocabulary {
    pub fn builtin() -> Arc<Self> {
        static BUILTIN: LazyLock<Arc<Vocabulary>> = LazyLock::new(|| Arc::new(Vocabulary::of(TABLE)));
        BUILTIN.clone()
    }

    pub fn of(source: &str) -> Self {
        let mut vocabulary = Self { meanings: HashMap::new(), tolerant: Vec::new(), endings: Vec::new() };
        for (section, _, entries) in table(source) {
            let Ok(term) = Term::deserialize(StrDeserializer::<Error>::new(section)) else { continue };
            for entry in entries.split(", ") {
                let key = split(entry).concat();
                if entry.starts_with('~') {
                    vocabulary.tolerant.push(key.clone());
                }
                if entry.starts_with('+') {
                    vocabulary.endings.push(key.clone());
                }
                vocabulary.add(key, term);
            }
        }
        names::legal_forms().for_each(|form| vocabulary.add(split(form).concat(), Term::LegalForm));
        for sign in currency::signs() {
            vocabulary.meanings.entry(fold(sign)).or_insert_with(|| vec![Term::Filler]);
        }
        vocabulary
    }

    fn add(&mut self, key: String, term: Term) {
        let meanings = self.meanings.entry(key).or_default();
        if !meanings.contains(&term) {
            meanings.push(term);
        }
    }

    pub fn phrase(&self, text: &str) -> Phrase {
        let words = split(text);
        let mut phrase = Phrase::default();
        let mut rest = &words[..];
        while let [word, ..] = rest {
            let longest = (1..=rest.len().min(MAX_WORDS_IN_PHRASE))
                .rev()
                .find_map(|count| Some((count, self.meanings.get(&rest[..count].concat())?.clone())));
            let (count, terms) = longest.map_or_else(|| (1, self.guess(word)), |(count, terms)| (count, Some(terms)));
            match terms {
                Some(terms) => phrase.terms.extend(terms.into_iter().filter(|term| *term != Term::Filler)),
                None => phrase.unknown_letters += weight(word),
            }
            rest = &rest[count..];
        }
        phrase
    }

    /// The meanings of a word that is not in the table as it stands.
    fn guess(&self, word: &str) -> Option<Vec<Term>> {
        let misread = || {
            let close =
                |known: &&String| known.len().abs_diff(word.len()) <= 1 && strsim::levenshtein(known, word) == 1;
            self.meanings.get(self.tolerant.iter().find(close)?).cloned()
        };
        // Thermal print gives its `V` upright sides.
        let with_v = || self.meanings.get(&word.replace('u', "v")).filter(|_| word.len() >= MIN_PART_CHARS).cloned();
        let by_ending = || {
            let endings = self.endings.iter().filter(|ending| word.ends_with(*ending));
            self.meanings.get(endings.max_by_key(|ending| ending.len())?).cloned()
        };
        (word.len() <= MAX_COMPOUND_CHARS)
            .then(|| self.compound(word).or_else(with_v).or_else(misread).or_else(by_ending))?
    }

    /// German joins words, and the recogniser loses spaces. Only the last part may be short, as in `Belegnr`.
    fn compound(&self, word: &str) -> Option<Vec<Term>> {
        let mut from: Vec<Option<Vec<Term>>> = vec![None; word.len() + 1];
        from[word.len()] = Some(Vec::new());
        for start in (0..word.len()).rev() {
            from[start] = (start + 1..=word.len()).rev().find_map(|end| {
                let part = word.get(start..end)?;
                let long_enough =
                    part.len() >= MIN_PART_CHARS || (start > 0 && ["no", "nr", "rm", "of"].contains(&part));
                let terms = self.meanings.get(part).filter(|_| long_enough)?;
                Some([terms.as_slice(), from[end].as_ref()?].concat())
            });
        }
        from.swap_remove(0)
    }
}

/// Scripts that put no space between words.
pub fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{0e00}'..='\u{0e7f}' | '\u{1100}'..='\u{11ff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

/// The folded words of a text. A digit among letters is taken for the letter that it looks like.
pub fn split(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let is_letter = |at: Option<usize>| at.and_then(|at| chars.get(at)).is_some_and(|c| c.is_ascii_alphabetic());
    let mut spaced = String::new();
    for (at, &c) in chars.iter().enumerate() {
        let among_letters = is_letter(at.checked_sub(1)) && is_letter(Some(at + 1));
        let starts_word = c.is_uppercase() && at > 0 && chars[at - 1].is_lowercase();
        match c {
            '0' if among_letters => spaced.push('o'),
            '1' if among_letters => spaced.push('l'),
            '#' | '№' => spaced.push_str(" nbr "),
            _ if is_unspaced(c) => spaced.extend([' ', c, ' ']),
            _ if starts_word => spaced.extend([' ', c]),
            _ => spaced.push(if c.is_alphabetic() { c } else { ' ' }),
        }
    }
    spaced.split(' ').map(key).filter(|word| !word.is_empty()).collect()
}

/// Folded. The recogniser mixes Greek capitals with the Latin ones that they look like, so they count as those.
pub fn key(word: &str) -> String {
    const GREEK: &str = "αβδεζηθικλμνορσςτυχ";
    const LATIN: &[u8] = b"abaezhoikamnopsstyx";
    let latin = |letter: char| GREEK.chars().position(|greek| greek == letter).map_or(letter, |at| LATIN[at].into());
    if word.is_ascii() && word.chars().all(|c| c.is_ascii_alphabetic()) {
        return word.to_ascii_lowercase();
    }
    fold(word).chars().map(latin).collect()
}

fn weight(word: &str) -> usize {
    if word.starts_with(is_unspaced) { 2 } else { word.chars().count() }
}
