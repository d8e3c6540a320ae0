//! The amounts on a page, each with the role that its label gives it.

use rust_decimal::Decimal;

use super::amount::{Notation, Numeral};
use super::kinds;
pub use super::roles::Role;
use super::roles::{MAX_UNKNOWN_LETTERS, role_of};
use super::sheet::{Sheet, Span, TextRow};
use super::words::{Phrase, Term};

/// A tax table has a row for each rate, a second heading and a sum.
const MAX_TAX_TABLE_ROWS: usize = 7;
const MAX_INSTALMENTS: usize = 12;
const MAX_SUGGESTIONS: usize = 4;

#[derive(Clone, Debug)]
pub struct Figure {
    pub span: Span,
    /// With its printed sign.
    pub value: Decimal,
    pub role: Role,
    pub label: Phrase,
    pub confidence: u8,
}

impl Figure {
    pub fn size(&self) -> Decimal {
        self.value.abs()
    }

    pub fn row(&self) -> usize {
        self.span.row
    }

    pub fn is(&self, roles: &[Role]) -> bool {
        roles.contains(&self.role)
    }
}

/// In reading order.
pub fn find(sheet: &Sheet, notation: Notation) -> Vec<Figure> {
    let with_cents = sheet.rows.iter().flat_map(|row| &row.numerals).filter(|n| n.decimals == 2 && !n.percent);
    let whole = notation.prints_whole() || with_cents.count() < 3;
    let amounts: Vec<Vec<&Numeral>> = (sheet.rows.iter())
        .map(|row| row.numerals.iter().filter(|numeral| is_amount(row, numeral, notation, whole)).collect())
        .collect();
    let mut figures = Vec::new();
    let mut table_ends = 0;
    for (index, (row, numerals)) in sheet.rows.iter().zip(&amounts).enumerate() {
        if numerals.is_empty() && heads_tax_table(&row.phrase) {
            table_ends = index + MAX_TAX_TABLE_ROWS;
        }
        let mut in_row = label_row(sheet, index, &amounts, notation);
        let labelled = |figure: &Figure| !figure.is(&[Role::Unlabelled, Role::Tax, Role::TaxBase, Role::Net]);
        // A row of the table keeps its several numbers even where only one was read as an amount.
        let is_sum_of_table = row.numerals.len() > 1 && in_row.iter().all(|figure| figure.role == Role::Total);
        if in_row.len() == 1 && in_row.iter().all(labelled) && row.phrase.has_terms() && !is_sum_of_table {
            table_ends = 0;
        }
        let in_table = table_ends > 0 && index <= table_ends;
        if in_table
            && is_sum_of_table
            && in_row.len() == 1
            && figures.last().is_none_or(|f: &Figure| f.role != Role::Subtotal)
        {
            in_row[0].role = Role::Unlabelled;
        }
        let shares_label = in_row.len() > 1 && in_row.windows(2).all(|pair| pair[0].label == pair[1].label);
        if in_row.len() > 1
            && (in_table || shares_label && in_row[0].label.has(Term::Tax) && in_row[0].is(&[Role::Tax, Role::TaxBase]))
        {
            in_row.iter_mut().for_each(|figure| figure.role = Role::TaxTable);
        } else if shares_label {
            keep_one_role(&mut in_row);
        }
        figures.extend(in_row);
    }
    set_suggestions_aside(sheet, &mut figures);
    correct_by_place(&mut figures);
    if kinds::is_letter(sheet) {
        mark_instalments(&mut figures);
    }
    figures
}

/// Tips that a bill suggests come as a choice of percentages, often each with the total that it would make.
fn set_suggestions_aside(sheet: &Sheet, figures: &mut [Figure]) {
    let has_percent = |row: &TextRow| row.numerals.iter().any(|numeral| numeral.percent);
    let is_tip = |row: &&TextRow| row.phrase.has(Term::Tip);
    for figure in figures.iter_mut().filter(|figure| figure.is(&[Role::Tip, Role::Total, Role::Unlabelled])) {
        let near = &sheet.rows[figure.row().saturating_sub(MAX_SUGGESTIONS)..sheet.rows.len().min(figure.row() + 2)];
        let is_offered = near.iter().filter(is_tip).any(|row| row.phrase.has(Term::Aside))
            || near.iter().filter(is_tip).filter(|row| has_percent(row)).count() > 1;
        if is_offered && has_percent(&sheet.rows[figure.row()]) {
            figure.role = Role::Aside;
        }
    }
}

/// An invoice takes its discounts off before the tax. What comes off the total with tax was paid before.
fn mark_instalments(figures: &mut [Figure]) {
    let Some(tax) = figures.iter().position(|figure| figure.is(&[Role::Tax, Role::TaxTable])) else { return };
    let is_sum = |figure: &Figure| figure.is(&[Role::Total, Role::Due]);
    for at in tax + 2..figures.len() {
        let follows_total = figures[at - 1].is(&[Role::Total, Role::Deposit]);
        if figures[at].role == Role::Discount && follows_total && figures[at..].iter().take(MAX_INSTALMENTS).any(is_sum)
        {
            figures[at].role = Role::Deposit;
        }
    }
}

/// What a label cannot say: above the sums a half-known label is a product's name, a bare "amount" is
/// a total only where nothing else is, and a "tax" nearly as large as the bill is its base.
fn correct_by_place(figures: &mut [Figure]) {
    let is_sum = |f: &&Figure| f.is(&[Role::Total, Role::Due, Role::Subtotal, Role::Net]);
    let first_sum = figures.iter().filter(is_sum).find(|f| f.label.is_plain()).map_or(0, Figure::row);
    let largest = figures.iter().filter(is_sum).map(Figure::size).max().unwrap_or(Decimal::MAX);
    let is_outright = |f: &Figure| {
        f.is(&[Role::Total, Role::Due]) && f.label.has_any(&[Term::Total, Term::Due, Term::Current, Term::Tax])
    };
    let has_outright = figures.iter().any(|f| is_outright(f) && f.label.is_plain() && !f.value.is_zero());
    let mut adjusted_row = None;
    for figure in figures {
        let is_product = figure.row() < first_sum && !figure.label.is_plain();
        let is_bare = !is_outright(figure) && !figure.label.has(Term::Gross) && has_outright;
        figure.role = match figure.role {
            Role::Tax if adjusted_row == Some(figure.row()) => Role::Unlabelled,
            Role::Tax if figure.size() == largest && figure.label.position(&[Term::Total]) == Some(0) => Role::Total,
            Role::Tax if figure.size() * Decimal::TWO > largest => Role::TaxBase,
            Role::Total if is_bare => Role::Unlabelled,
            Role::Discount | Role::Tax | Role::TaxTable | Role::Total | Role::Previous | Role::Subtotal => figure.role,
            _ if is_product => Role::Unlabelled,
            role => role,
        };
        adjusted_row = figure.is(&[Role::Discount, Role::Charge]).then_some(figure.row()).or(adjusted_row);
    }
}

fn is_amount(row: &TextRow, numeral: &Numeral, notation: Notation, whole: bool) -> bool {
    let (before, after) = (&row.text[..numeral.range.start], &row.text[numeral.range.end..]);
    if numeral.percent || after.starts_with('/') || before.ends_with('/') && numeral.decimals == 0 {
        return false;
    }
    let signed = row.sign_beside(&numeral.range).is_some_and(|(sign, _)| {
        let between = row.text.get(sign.end.min(numeral.range.end)..sign.start.max(numeral.range.start));
        numeral.decimals > 0 || between.is_none_or(|between| !between.contains('\t'))
    });
    let ends_row = !after.contains(char::is_numeric) && after.chars().filter(|c| c.is_alphabetic()).count() <= 1;
    let digits = &row.text[numeral.range.clone()];
    let is_code = digits.len() > 1 && digits.starts_with('0') || digits.len() > 7 && !digits.contains([',', '.', ' ']);
    let is_set_apart =
        || before.is_empty() || before.ends_with('\t') || role_of(&Phrase::of(before)) != Role::Unlabelled;
    numeral.decimals == 2
        || numeral.decimals == 3 && notation.scale() == 3
        || signed && (ends_row || numeral.decimals > 0 || whole)
        || whole && (numeral.two_readings || ends_row && !is_code && is_set_apart())
        || after.starts_with(",-")
        || after.starts_with(".-")
}

fn heads_tax_table(heading: &Phrase) -> bool {
    use Term::*;
    heading.has(Tax)
        && heading.has_any(&[Summary, Amount, Net, Gross, Taxable, Untaxed])
        && !heading.has_any(&[Description, Count, Registration, Greeting, Contained, Charge, Discount])
        && (heading.has(Summary) || !heading.has(Price))
        && heading.unknown_letters <= MAX_UNKNOWN_LETTERS
}

fn label_row(sheet: &Sheet, index: usize, amounts: &[Vec<&Numeral>], notation: Notation) -> Vec<Figure> {
    let mut figures: Vec<Figure> = Vec::new();
    for numeral in &amounts[index] {
        let span = Span { row: index, range: numeral.range.clone() };
        let from = figures.last().map_or(0, |previous| previous.span.range.end);
        let before = sheet.rows[index].text.get(from..span.range.start).unwrap_or_default();
        let mut label = label_before(before, sheet.rows[index].exact);
        if label.says_nothing() {
            let inherited = figures.last().filter(|_| sheet.rows[index].phrase.has_terms());
            let other = inherited.map(|previous| previous.label.clone()).or_else(|| label_above(sheet, &span, amounts));
            label = other.unwrap_or(label);
        }
        let mut role = role_of(&label);
        // "Total items 3  12.50" has its count, so the amount is no count.
        let has_count = before.contains(char::is_numeric) || figures.last().is_some_and(|last| last.label == label);
        if label.has(Term::Count) && label.has(Term::Total) && has_count {
            role = if sheet.rows[index].text.contains('(') { Role::Total } else { Role::Subtotal };
        }
        figures.push(Figure {
            value: notation.money_of(numeral),
            role,
            label,
            confidence: sheet.confidence(&span),
            span,
        });
    }
    figures
}

/// Text further left, across a gap, belongs to the label only where it is made of label words.
fn label_before(text: &str, exact: bool) -> Phrase {
    let mut label = Phrase::default();
    let starts = text.rmatch_indices('\t').map(|(at, _)| at).chain([0]);
    for start in starts {
        let wider = Phrase::of(&text[start..]);
        let adds_unknown = wider.unknown_letters > label.unknown_letters && !wider.is_plain();
        let has_own_value =
            text[start..].trim_start().split('\t').next().is_some_and(|cell| cell.ends_with(char::is_numeric));
        if role_of(&label) != Role::Unlabelled && (adds_unknown || has_own_value || exact && label.has(Term::Total)) {
            break;
        }
        label = wider;
    }
    label
}

/// The heading of a column that has just this one row, or a label on a row of its own.
fn label_above(sheet: &Sheet, span: &Span, amounts: &[Vec<&Numeral>]) -> Option<Phrase> {
    let above = span.row.checked_sub(1).filter(|above| amounts[*above].is_empty())?;
    let heading = &sheet.rows[above];
    if heading.phrase.has_any(&[Term::Description, Term::Count, Term::Price]) && !heading.phrase.has(Term::Summary) {
        return None;
    }
    let alone = match &heading.cells[..] {
        [cell] if sheet.rows[span.row].phrase.says_nothing() && amounts[span.row].len() == 1 => Some(cell),
        _ => None,
    };
    let cell = alone.or_else(|| sheet.cell_above(span.row, sheet.region(span), 1))?;
    cell.phrase.is_plain().then(|| cell.phrase.clone())
}

/// Of several amounts after one label, a total is the largest and anything else the last.
fn keep_one_role(row: &mut [Figure]) {
    let sums = row.iter().all(|figure| figure.is(&[Role::Total, Role::Subtotal, Role::Due]));
    let kept = if sums { (0..row.len()).max_by_key(|at| row[*at].size()) } else { row.len().checked_sub(1) };
    row.iter_mut().enumerate().filter(|(at, _)| Some(*at) != kept).for_each(|(_, f)| f.role = Role::Unlabelled);
}
