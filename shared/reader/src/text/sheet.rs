//! The witness's rows as text that patterns can search, with the way back to boxes.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use unicode_normalization::UnicodeNormalization;

use super::amount::{self, Numeral};
use super::currency::{self, Sign};
use super::date::{self, PrintedDate};
use super::repair::{self, Print};
use super::words::{Phrase, Term, Vocabulary};
use super::{pattern, time};
use countersign_core::page::{Region, Row, TextSource, Witness, Word};
use countersign_core::proposal::Printed;

/// No label or figure is in a longer row, and it bounds the work on each.
const MAX_ROW_BYTES: usize = 1_000;
/// A page of an invoice is wider than this many of its letters are high; a till roll is not.
const MIN_LETTER_WIDTH: i32 = 34;
/// For a page that names its buyer.
const MIN_ADDRESSED_WIDTH: i32 = 25;

static PART_OF_HOUSE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i-u)\b(?:unit|apt|flat|suite|shop|floor|level|lot|no)\.? $"));
static STREET_NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r"^ \p{L}{3}"));

/// A piece of one row's text.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub row: usize,
    pub range: Range<usize>,
}

/// Words between two gaps.
#[derive(Clone, Debug)]
pub struct Cell {
    pub span: Span,
    pub region: Region,
    pub phrase: Phrase,
}

#[derive(Clone, Debug)]
pub struct TextRow {
    /// A tab stands for each gap between columns.
    pub text: String,
    pub region: Region,
    /// No character of it can have been misread.
    pub exact: bool,
    pub cells: Vec<Cell>,
    pub phrase: Phrase,
    pub dates: Vec<PrintedDate>,
    pub times: Vec<(Range<usize>, jiff::civil::Time)>,
    /// Those that are no part of a date or a time.
    pub numerals: Vec<Numeral>,
    pub signs: Vec<(Range<usize>, &'static Sign)>,
    /// Each with its box and its confidence.
    pub words: Vec<(Range<usize>, Region, u8)>,
    /// What else the words of a doubtful date may read.
    rivals: Vec<(Range<usize>, String)>,
}

impl TextRow {
    fn of(row: &Row, index: usize, exact: bool, print: Print, vocabulary: &Vocabulary) -> Self {
        let (mut text, mut words, mut cells) = (String::new(), Vec::new(), Vec::<Cell>::new());
        let mut rivals = Vec::new();
        for (at, word) in row.words.iter().enumerate() {
            if text.len() + word.text.len() > MAX_ROW_BYTES {
                continue;
            }
            let continues = word.continues || !exact && at > 0 && is_wide_space(&row.words[at - 1], word);
            if !text.is_empty() {
                text.push(if continues { ' ' } else { '\t' });
            }
            let start = text.len();
            text.extend(word.text.nfkc().map(|read| if exact { read } else { repair::letter(read) }));
            rivals.extend(word.rivals.iter().map(|rival| (start..text.len(), rival.nfkc().collect())));
            words.push((start..text.len(), word.region, word.confidence));
            match cells.last_mut().filter(|_| continues) {
                Some(cell) => (cell.span.range.end, cell.region) = (text.len(), cell.region.union(word.region)),
                None => {
                    let span = Span { row: index, range: start..text.len() };
                    cells.push(Cell { span, region: word.region, phrase: Phrase::default() });
                }
            }
        }
        let phrase = vocabulary.phrase(&text);
        if !exact {
            text = print.mended(&text, &phrase);
        }
        for cell in &mut cells {
            cell.phrase = vocabulary.phrase(&text[cell.span.range.clone()]);
        }
        let phrase = vocabulary.phrase(&text);
        let mut dates = date::find(&text);
        if dates.is_empty() && phrase.has(Term::Date) {
            dates.extend(date::compact(&text));
        }
        let rest = blank(&text, dates.iter().map(|date| &date.range));
        let times = time::find(&rest);
        let mut numerals = amount::find(&blank(&rest, times.iter().map(|(range, _)| range)));
        numerals.retain(|numeral| !is_house_number(&text, &numeral.range, exact));
        let (region, signs) = (row.region().unwrap_or_default(), currency::find(&text));
        Self { text, region, exact, cells, phrase, dates, times, numerals, signs, words, rivals }
    }

    /// The sign that stands directly before or after a piece of the row, or within it.
    pub fn sign_beside(&self, range: &Range<usize>) -> Option<&(Range<usize>, &'static Sign)> {
        self.signs.iter().find(|(sign, _)| {
            let between = self.text.get(sign.end.min(range.end)..sign.start.max(range.start));
            between.is_none_or(|between| between.trim_matches([' ', '\t', '.', ':']).is_empty())
        })
    }

    /// The dates that the recogniser finds possible in place of the one in `range`.
    pub fn rival_dates(&self, range: &Range<usize>) -> Vec<PrintedDate> {
        let rows = self.rivals.iter().filter(|(word, _)| overlap(word, range));
        let rows = rows.map(|(word, rival)| [&self.text[..word.start], rival, &self.text[word.end..]].concat());
        rows.flat_map(|row| date::find(&row)).filter(|date| overlap(&date.range, range)).collect()
    }

    pub fn has_cents(&self) -> bool {
        self.numerals.iter().any(|numeral| numeral.decimals == 2)
    }

    pub fn has_percent(&self) -> bool {
        self.numerals.iter().any(|numeral| numeral.percent)
    }

    pub fn in_date_or_time(&self, range: &Range<usize>) -> bool {
        let mut taken = self.dates.iter().map(|date| &date.range).chain(self.times.iter().map(|(range, _)| range));
        taken.any(|other| overlap(other, range))
    }
}

/// `2, 88` is a floor and a house number, or an amount that the recogniser tore.
fn is_house_number(text: &str, range: &Range<usize>, exact: bool) -> bool {
    let is_in_address = || PART_OF_HOUSE.is_match(&text[..range.start]) && STREET_NAME.is_match(&text[range.end..]);
    text[range.clone()].contains(", ") && (exact || is_in_address())
}

/// A till's space is as wide as its letters, and can pass for a gap between columns.
fn is_wide_space(left: &Word, right: &Word) -> bool {
    let is_wording = |word: &Word| !word.text.contains(char::is_numeric);
    let height = left.region.height().max(right.region.height());
    is_wording(left) && is_wording(right) && (right.region.left - left.region.right) * 4 < height * 5
}

pub fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

fn blank<'a>(text: &str, ranges: impl Iterator<Item = &'a Range<usize>>) -> String {
    let mut text = text.to_owned();
    ranges.for_each(|range| text.replace_range(range.clone(), &"_".repeat(range.len())));
    text
}

fn is_letter(rows: &[TextRow]) -> bool {
    let cells = || rows.iter().flat_map(|row| &row.cells);
    let mut heights: Vec<i32> = cells().map(|cell| cell.region.height()).collect();
    heights.sort_unstable();
    let left = rows.iter().map(|row| row.region.left).min().unwrap_or_default();
    let right = rows.iter().map(|row| row.region.right).max().unwrap_or_default();
    let addressed = cells().any(|cell| cell.phrase.has(Term::Buyer) && cell.phrase.is_plain());
    let least = if addressed { MIN_ADDRESSED_WIDTH } else { MIN_LETTER_WIDTH };
    let is_wide = heights.get(heights.len() / 2).is_some_and(|height| right - left > height * least);
    is_wide || addressed && rows.iter().all(|row| row.exact)
}

/// All rows of a file, page after page.
#[derive(Clone, Debug)]
pub struct Sheet {
    pub rows: Vec<TextRow>,
    /// The decimal mark of most amounts.
    pub mark: Option<char>,
    /// The text is laid out on a sheet of paper, as opposed to a till roll.
    pub is_letter: bool,
    /// The first page is exact text with no picture, so no logo hides a name.
    pub is_text_alone: bool,
    vocabulary: Arc<Vocabulary>,
}

impl Sheet {
    /// By the built-in word table.
    pub fn of(witness: &Witness) -> Self {
        Self::with(witness, Vocabulary::builtin())
    }

    pub(super) fn with(witness: &Witness, vocabulary: Arc<Vocabulary>) -> Self {
        let rows = witness.pages.iter().flat_map(|page| page.rows.iter().map(|row| (row, page.source)));
        let rows = rows.filter(|(row, _)| !row.words.is_empty()).enumerate();
        let words = witness.rows().flat_map(|row| &row.words).filter(|word| word.text.len() <= MAX_ROW_BYTES);
        let words: Vec<&str> = words.map(|word| word.text.as_str()).collect();
        let print = Print::of(&words);
        let rows =
            rows.map(|(at, (row, source))| TextRow::of(row, at, source == TextSource::Embedded, print, &vocabulary));
        let rows: Vec<TextRow> = rows.collect();
        let first = witness.pages.first();
        let is_text_alone = first.is_some_and(|page| page.source == TextSource::Embedded && page.artwork.is_none());
        Self { is_letter: is_letter(&rows), is_text_alone, rows, mark: print.mark, vocabulary }
    }

    pub fn phrase(&self, text: &str) -> Phrase {
        self.vocabulary.phrase(text)
    }

    /// All that stands before a piece of text in its cell.
    pub fn opening(&self, span: &Span) -> Phrase {
        let start = self.cell_of(span).map_or(0, |cell| cell.span.range.start);
        self.phrase(self.rows[span.row].text.get(start..span.range.start).unwrap_or_default())
    }

    pub fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.rows.iter().flat_map(|row| &row.cells)
    }

    /// The rows of the page that `row` is on.
    pub fn page_of(&self, row: usize) -> Range<usize> {
        let page = self.rows[row].region.page;
        self.rows.partition_point(|it| it.region.page < page)..self.rows.partition_point(|it| it.region.page <= page)
    }

    pub fn text(&self, span: &Span) -> &str {
        self.rows.get(span.row).and_then(|row| row.text.get(span.range.clone())).unwrap_or_default()
    }

    pub fn region(&self, span: &Span) -> Region {
        self.words(span).map(|(_, region, _)| *region).reduce(Region::union).unwrap_or_default()
    }

    /// Of the weakest character, in percent.
    pub fn confidence(&self, span: &Span) -> u8 {
        self.words(span).map(|(_, _, confidence)| *confidence).min().unwrap_or_default()
    }

    pub fn printed(&self, span: &Span) -> Printed {
        Printed::at(self.text(span).replace('\t', " "), self.region(span))
    }

    pub fn cell_of(&self, span: &Span) -> Option<&Cell> {
        self.rows.get(span.row)?.cells.iter().rfind(|cell| overlap(&cell.span.range, &span.range))
    }

    /// The nearest cell over a box, within `rows` rows on the same page.
    pub fn cell_above(&self, row: usize, region: Region, rows: usize) -> Option<&Cell> {
        let above = self.rows[row.saturating_sub(rows)..row].iter().rev();
        above.filter(|above| above.region.page == region.page).find_map(|above| {
            let shared = |cell: &&Cell| cell.region.shared_width(region);
            above.cells.iter().filter(|cell| shared(cell) > 0).max_by_key(shared)
        })
    }

    /// The cell under another, in the next two rows.
    pub fn cell_below(&self, cell: &Cell) -> Option<&Cell> {
        let mut below = self.rows.iter().skip(cell.span.row + 1).take(2).flat_map(|row| &row.cells);
        below.find(|other| other.region.left < cell.region.right && cell.region.left < other.region.right)
    }

    /// What a date or a reference is called: the words before it, or else the heading over it.
    pub fn caption(&self, span: &Span) -> Phrase {
        let before = self.rows[span.row].text[..span.range.start].trim_end_matches([' ', '\t', ':', '.', '-']);
        // After "number / date" on the same row, a number and a stroke come first.
        let pair = before.strip_suffix('/').and_then(|rest| rest.trim_end().rsplit('\t').nth(1));
        if let Some(pair) = pair.filter(|pair| pair.contains('/')).map(|pair| self.phrase(pair))
            && pair.has(Term::Date)
        {
            return pair;
        }
        let cell = before.rsplit('\t').next().unwrap_or_default();
        let is_value = |word: &&str| word.ends_with(|c: char| c.is_ascii_digit());
        let mut words: Vec<&str> = cell.rsplit(' ').take_while(|word| !is_value(word)).collect();
        words.reverse();
        let beside = self.phrase(&words.join(" "));
        // Under "number / date", a number and a stroke come first.
        let is_second = cell.strip_suffix(" /").is_some_and(|number| !number.contains(' '));
        let opens_cell = is_second || self.cell_of(span).is_some_and(|cell| cell.span.range.start == span.range.start);
        if !opens_cell {
            return beside;
        }
        let is_heading = |cell: &&Cell| {
            let row = &self.rows[cell.span.row];
            let labels_amount = row.cells.len() == 2 && row.cells[0].span == cell.span && row.has_cents();
            cell.phrase.has_terms()
                && cell.phrase.is_plain()
                && !self.text(&cell.span).contains(char::is_numeric)
                && !labels_amount
        };
        let heading = self.heading_over(span).filter(is_heading).map(|cell| cell.phrase.clone());
        // The page's title may stand to the left of a date that has its label above.
        let is_date = self.rows[span.row].dates.iter().any(|date| date.range == span.range);
        let is_title = beside.has(Term::Invoice) && beside.has_only(&[Term::Invoice]) && is_date;
        match heading {
            Some(heading) if is_second || !beside.has_terms() || is_title && heading.has(Term::Date) => heading,
            _ if beside.has_terms() => beside,
            _ => Phrase::default(),
        }
    }

    /// The cell directly over a piece of text. A row of the block beside them may lie between the two.
    pub fn heading_over(&self, span: &Span) -> Option<&Cell> {
        let region = self.region(span);
        let is_close =
            |cell: &&Cell| cell.span.row + 1 == span.row || region.top - cell.region.bottom < region.height() * 3 / 2;
        self.cell_above(span.row, region, 2).filter(is_close)
    }

    fn words<'a>(&'a self, span: &'a Span) -> impl Iterator<Item = &'a (Range<usize>, Region, u8)> {
        let words = self.rows.get(span.row).into_iter().flat_map(|row| &row.words);
        words.filter(|(range, _, _)| overlap(range, &span.range))
    }
}
