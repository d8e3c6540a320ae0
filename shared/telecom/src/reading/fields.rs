//! Rows, cut into phone numbers, amounts and text.

use crate::figures::{data_unit, has_cents, is_dash};
use crate::words::Label;
use crate::{Cell, Period, phone_number_at};
use countersign_core::money::Currency;
use countersign_core::page::{Region, Witness, Word};
use countersign_core::proposal::Printed;
use countersign_reader::text::amount::{self, Notation};
use countersign_reader::text::date;
use jiff::civil::Date;
use rust_decimal::Decimal;

use crate::reading::words::MINUTES;

const CURRENCY_SIGNS: [char; 6] = ['$', '€', '£', '¥', '₹', '₩'];
const CURRENCY_WORDS: &str = "kr|zl|kc|ft|fr|rm|rs|r|us|ca|au|nz|a|c|s|cr|円";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Digits enough for a phone number. It may yet be an account's.
    LongNumber,
    Money(Decimal),
    /// A table's sign for nothing.
    Dash,
    Text,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub text: String,
    pub label: Label,
    pub region: Region,
    pub kind: Kind,
}

impl Field {
    fn new(cell: Cell, kind: Kind) -> Self {
        Self { label: Label::new(&cell.text), text: cell.text, region: cell.region, kind }
    }

    pub fn printed(&self) -> Printed {
        Printed::at(&self.text, self.region)
    }

    pub fn money(&self) -> Option<Decimal> {
        if let Kind::Money(amount) = self.kind { Some(amount) } else { None }
    }

    pub fn has_digit(&self) -> bool {
        self.text.contains(|c: char| c.is_ascii_digit())
    }

    pub fn is_words(&self) -> bool {
        self.kind == Kind::Text && self.text.starts_with(|c: char| !c.is_ascii_digit())
    }

    pub fn has_currency_sign(&self) -> bool {
        self.text.contains(CURRENCY_SIGNS)
    }

    /// The width that the two share, or less than zero by the gap between them.
    pub fn overlap(&self, other: Region) -> i32 {
        self.region.right.min(other.right) - self.region.left.max(other.left)
    }
}

/// Never empty.
pub type Fields = Vec<Field>;

pub fn joined<'a>(fields: impl IntoIterator<Item = &'a Field>) -> String {
    fields.into_iter().map(|field| field.text.as_str()).collect::<Vec<_>>().join(" ")
}

/// All pages as one run of rows.
pub struct Sheet {
    pub rows: Vec<Fields>,
    /// The first whole date, which lends its year to those that have none.
    pub near: Option<Date>,
}

impl Sheet {
    /// `None` for pages with no long number, which most documents are.
    pub fn of(witness: &Witness) -> Option<Self> {
        witness.rows().find(|row| (0..row.words.len()).any(|at| phone_number_at(&row.words[at..]).is_some()))?;
        let words: Vec<Vec<Word>> = witness.rows().map(|row| tidy(&row.words)).collect();
        let texts: Vec<String> = words.iter().flat_map(|row| cells(row)).map(|cell| cell.text).collect();
        let near = texts.iter().find_map(|text| Some(date::find(text).first()?.readings.first()?.1));
        let notation = Notation::of(texts.iter().map(String::as_str), None);
        let mut cutter = Cutter { notation, near, has_cents: true };
        cutter.has_cents =
            words.iter().flatten().any(|word| cutter.money(&word.text).is_some() && has_cents(&word.text));
        let rows = words.iter().map(|row| cutter.row(row)).filter(|fields| !fields.is_empty());
        Some(Self { rows: rows.collect(), near })
    }
}

fn cells(words: &[Word]) -> impl Iterator<Item = Cell<'_>> {
    words.chunk_by(|_, next| next.continues).filter_map(Cell::of)
}

/// Leaders and rules become gaps. A unit or a currency sign in a column of its own joins its number.
fn tidy(words: &[Word]) -> Vec<Word> {
    let is_leader = |text: &str| text.chars().all(|c| "._·…|•".contains(c));
    let mut kept: Vec<Word> = Vec::new();
    let mut after_leader = false;
    for (at, word) in words.iter().enumerate() {
        if is_leader(&word.text) {
            after_leader = true;
            continue;
        }
        let stands_alone = words.get(at + 1).is_none_or(|next| !next.continues);
        let is_unit = data_unit(&word.text).is_some_and(|(unit, _)| unit == word.text)
            || word.text.chars().all(char::is_alphabetic) && Label::new(&word.text).has(MINUTES);
        let joins = kept.last().is_some_and(|last| {
            let is_lone_sign = !last.continues && last.text.chars().all(|c| CURRENCY_SIGNS.contains(&c));
            is_lone_sign || stands_alone && is_unit && last.text.ends_with(|c: char| c.is_ascii_digit())
        });
        let text = if word.text.ends_with("..") { word.text.trim_end_matches('.') } else { &word.text };
        kept.push(Word { text: text.to_owned(), continues: joins || word.continues && !after_leader, ..word.clone() });
        after_leader = text.len() < word.text.len();
    }
    kept
}

struct Cutter {
    notation: Notation,
    near: Option<Date>,
    /// If no amount has, as in yen, a whole number may be one.
    has_cents: bool,
}

impl Cutter {
    fn row(&self, words: &[Word]) -> Fields {
        let cells: Vec<Cell> = cells(words).collect();
        let mut fields = Vec::new();
        for (column, cell) in cells.iter().enumerate() {
            self.cut(cell.words, column + 1 == cells.len(), &mut fields);
        }
        fields
    }

    fn cut(&self, mut words: &[Word], ends_row: bool, fields: &mut Fields) {
        while let Some((start, count)) = self.long_number(words) {
            self.cut_amounts(&words[..start], false, fields);
            fields.extend(Cell::of(&words[start..start + count]).map(|cell| Field::new(cell, Kind::LongNumber)));
            words = &words[start + count..];
        }
        self.cut_amounts(words, ends_row, fields);
    }

    /// Amounts that are set close to their label, or to each other, become fields of their own.
    fn cut_amounts(&self, mut words: &[Word], ends_row: bool, fields: &mut Fields) {
        let are_figures = words.iter().all(|word| !word.text.contains(char::is_alphabetic));
        let first = fields.len();
        while let Some(cell) = Cell::of(words) {
            let kind = match self.money(&cell.text) {
                Some(amount) => Kind::Money(amount),
                None if is_dash(&cell.text) && !cell.text.contains(char::is_alphabetic) => Kind::Dash,
                None => Kind::Text,
            };
            let may_split = kind == Kind::Text && (are_figures || ends_row && fields.len() == first);
            let Some((at, amount)) = self.last_amount(words).filter(|_| may_split) else {
                fields.insert(first, Field::new(cell, kind));
                return;
            };
            fields.splice(first..first, Cell::of(&words[at..]).map(|cell| Field::new(cell, Kind::Money(amount))));
            words = &words[..at];
        }
    }

    fn last_amount(&self, words: &[Word]) -> Option<(usize, Decimal)> {
        let number = words.iter().rposition(|word| word.text.contains(|c: char| c.is_ascii_digit()))?;
        let is_sign = |word: &Word| word.text.chars().all(|c| CURRENCY_SIGNS.contains(&c));
        let at = number - usize::from(number > 0 && is_sign(&words[number - 1]));
        let is_rate = ["@", "at", "x", "×", "à", "je"].contains(&words[at.checked_sub(1)?].text.as_str());
        let text = Cell::of(&words[at..])?.text;
        self.money(&text).filter(|_| has_cents(&text) && !is_rate).map(|amount| (at, amount))
    }

    fn long_number(&self, words: &[Word]) -> Option<(usize, usize)> {
        let mut start = 0;
        while start < words.len() {
            let Some(count) = phone_number_at(&words[start..]) else {
                start += 1;
                continue;
            };
            let text = Cell::of(&words[start..start + count])?.text;
            if date::find(&text).is_empty() && Period::find(&text, self.near).is_none() {
                return Some((start, count));
            }
            start += count;
        }
        None
    }

    /// An amount and nothing else.
    fn money(&self, text: &str) -> Option<Decimal> {
        let [numeral] = &amount::find(text)[..] else { return None };
        let rest = format!("{} {}", &text[..numeral.range.start], &text[numeral.range.end..]);
        let label = Label::new(&rest);
        let is_currency = |word: &str| word.parse::<Currency>().is_ok() || Label::new(word).has(CURRENCY_WORDS);
        let is_amount =
            numeral.decimals == 2 || text.contains(CURRENCY_SIGNS) || !self.has_cents && numeral.decimals != 1;
        (is_amount && !rest.contains(['%', '/', '(', ')']) && label.words().all(is_currency))
            .then(|| self.notation.money_of(numeral))
    }
}
