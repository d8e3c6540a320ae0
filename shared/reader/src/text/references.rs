//! The numbers that name a document, an order, a taxpayer and a bank account.

use std::sync::LazyLock;

use regex::Regex;

use super::sheet::{Sheet, Span};
use super::words::{Phrase, Term};
use super::{date_captions, pattern};
use countersign_core::country::Country;
use countersign_core::names::fold;

const IBAN_CHARS: std::ops::RangeInclusive<usize> = 15..=34;
const MIN_TAX_NUMBER_DIGITS: usize = 7;
/// Without a label that says "number", a shorter one is a count or a page.
const MIN_BARE_CHARS: usize = 4;
const MIN_CITED_CHARS: usize = 3;
const MAX_CAPTION_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// Called the number of the invoice, receipt or credit note.
    Document,
    /// A transaction, a check or just "No."
    Transaction,
    /// Called the buyer's order.
    PurchaseOrder,
    /// Called an order, which at a till is a place in the queue.
    Order,
    Taxpayer,
    Iban,
}

#[derive(Clone, Debug)]
pub struct Reference {
    pub span: Span,
    pub names: Names,
    pub caption: Phrase,
}

static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
    let glued_label = r"(?:[A-Za-z-]*(?i:no|nr|num)\.)?";
    let more_digits = r"(?: [0-9][0-9 /-]*(?:$|\t))?";
    pattern(&format!(r"{glued_label}([A-Za-z0-9](?:[A-Za-z0-9/_.-]*[A-Za-z0-9])?)({more_digits})"))
});
static WORD_WITH_DIGIT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:[A-Za-z][A-Za-z/_-]*)?[0-9](?:[A-Za-z0-9/_.-]*[A-Za-z0-9])?"));
static VAT_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let prefix = "ATU|BE|BG|CY|CZ|DE|DK|EE|EL|ES|FI|FR|GB|HR|HU|IE|IT|LT|LU|LV|MT|NL|NO|PL|PT|RO|SE|SI|SK|XI|CHE";
    pattern(&format!(
        r"(?-u:\b)(?:{prefix})[ -]?[A-Z]?[0-9](?:[ .]?[0-9]){{6,11}}(?:B[0-9]{{2}}|[A-Z]{{1,2}})?(?-u:\b)"
    ))
});
static IBAN: LazyLock<Regex> = LazyLock::new(|| pattern("[A-Z]{2} ?[0-9]{2}(?: ?[A-Z0-9]){11,32}"));

pub fn find(sheet: &Sheet) -> Vec<Reference> {
    let mut references = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate() {
        let span = |range| Span { row: index, range };
        let mut in_row: Vec<(Span, Names)> = ibans(&row.text).map(|range| (span(range), Names::Iban)).collect();
        let is_free = |taken: &[(Span, Names)], at: usize| !taken.iter().any(|(span, _)| span.range.contains(&at));
        for found in VAT_NUMBER.find_iter(&row.text) {
            let is_called_so = sheet.caption(&span(found.range())).has_any(&[Term::Tax, Term::Registration]);
            let ends_label = found.as_str().starts_with("NO") && row.text[..found.start()].ends_with('.');
            if is_free(&in_row, found.start()) && is_called_so && !ends_label {
                in_row.push((span(found.range()), Names::Taxpayer));
            }
        }
        for parts in TOKEN.captures_iter(&row.text) {
            let (Some(token), Some(more)) = (parts.get(1), parts.get(2)) else { continue };
            let has_digit = token.as_str().contains(|c: char| c.is_ascii_digit());
            // Only the digits of a word such as "Invoice 2041" are the number.
            let (start, end) = if has_digit { (token.start(), token.end()) } else { (more.start() + 1, more.start()) };
            let range = start..if more.is_empty() { end } else { more.start() + more.as_str().trim_end().len() };
            let range = if !has_digit && token.as_str() == "NA" { token.range() } else { range };
            let is_amount = row.numerals.iter().any(|n| n.range.end == range.end && (n.decimals == 2 || n.percent));
            let is_date = || row.in_date_or_time(&range) && !date_captions::is_number(sheet, &span(range.clone()));
            if !range.is_empty() && is_free(&in_row, range.start) && !is_amount && !is_date() {
                let span = span(range);
                in_row.extend(names(sheet, &span).map(|names| (span, names)));
            }
        }
        references.extend(in_row.into_iter().map(|(span, names)| Reference {
            caption: sheet.caption(&span),
            span,
            names,
        }));
    }
    references
}

fn names(sheet: &Sheet, span: &Span) -> Option<Names> {
    use Term::*;
    let (caption, text) = (sheet.caption(span), sheet.text(span));
    let digits = text.chars().filter(char::is_ascii_digit).count();
    let ends_cell = sheet.cell_of(span).is_some_and(|cell| cell.span.range.end == span.range.end);
    let numbered = caption.has(Number);
    let is_taxpayer = caption.has(Registration) || caption.has(Tax) && numbered && !caption.has(Invoice);
    let is_other = caption.has_any(&[Date, Total, Amount, Due, Contact, Previous, Count, DeliveryNote, Quote, Card]);
    match () {
        () if is_taxpayer => (digits >= MIN_TAX_NUMBER_DIGITS).then_some(Names::Taxpayer),
        () if is_other || !caption.is_plain() || !numbered && text.len() < MIN_BARE_CHARS => None,
        () if caption.has(PurchaseOrder) => (digits > 0).then_some(Names::PurchaseOrder),
        () if caption.has(Order) => (digits > 0).then_some(Names::Order),
        () if caption.has_any(&[Buyer, Seller, Street, Occasion]) => None,
        () if caption.has_any(&[Invoice, Receipt, CreditNote, Statement]) => {
            (text.len() > 1 || sheet.rows[span.row].exact).then_some(Names::Document)
        }
        () if caption.has(Reference) && !caption.has(Till) && digits > 0 => Some(Names::Transaction),
        () if numbered && caption.has_only(&[Number]) && ends_cell && digits >= MIN_BARE_CHARS => {
            Some(Names::Transaction)
        }
        () => None,
    }
}

/// The text after an IBAN can look like more of it, so its check digits say where it ends.
pub fn ibans(text: &str) -> impl Iterator<Item = std::ops::Range<usize>> {
    IBAN.find_iter(text).filter_map(|found| {
        let ends_word = |end: &usize| !text[*end..].starts_with(|c: char| c.is_ascii_alphanumeric());
        let mut ends = (found.start()..=found.end()).filter(ends_word);
        ends.find(|end| iban(&text[found.start()..*end]).is_some()).map(|end| found.start()..end)
    })
}

/// Without spaces, if its check digits hold.
pub fn iban(text: &str) -> Option<String> {
    let compact = fold(text).to_ascii_uppercase();
    compact.get(..2)?.parse::<Country>().ok()?;
    compact.parse::<iban::BaseIban>().ok()?;
    IBAN_CHARS.contains(&compact.len()).then_some(compact)
}

/// The numbers that follow the word for an invoice, also within a sentence: "your payment of invoice 2041".
pub fn cited_invoices(sheet: &Sheet) -> Vec<Span> {
    let mut cited = Vec::new();
    for (index, row) in sheet.rows.iter().enumerate().filter(|(_, row)| row.phrase.has(Term::Invoice)) {
        let tokens = WORD_WITH_DIGIT.find_iter(&row.text).filter(|token| {
            let is_amount = row.numerals.iter().any(|n| n.range.end == token.end() && (n.decimals == 2 || n.percent));
            let is_number = token.len() >= MIN_CITED_CHARS && !is_amount && !row.in_date_or_time(&token.range());
            is_number && ends_with_invoice(sheet, &row.text[..token.start()])
        });
        cited.extend(tokens.map(|token| Span { row: index, range: token.range() }));
    }
    cited
}

/// As in "invoice", "invoice no.", "invoice ref" and "invoice paid:".
fn ends_with_invoice(sheet: &Sheet, text: &str) -> bool {
    use Term::*;
    let words: Vec<&str> = text.split_whitespace().collect();
    let endings = (1..=words.len().min(MAX_CAPTION_WORDS)).map(|count| words[words.len() - count..].join(" "));
    endings.take_while(|ending| !ending.contains(char::is_numeric)).any(|ending| {
        let phrase = sheet.phrase(&ending);
        phrase.has(Invoice) && phrase.has_only(&[Invoice, Number, Reference, Paid]) && phrase.is_plain()
    })
}
