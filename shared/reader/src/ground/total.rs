//! The page as the witness of the total.

use rust_decimal::Decimal;

use super::case::{About, Case};
use super::sums::Sums;
use super::unknown_label;
use crate::text::amount::Notation;
use crate::text::figures::{self, Figure, Role};
use crate::text::survey::Survey;
use crate::text::totals::{Standing, Totals};
use crate::text::words::Term;
use crate::text::{kinds, marks};
use countersign_core::cash;
use countersign_core::extraction::{Field, Support};
use countersign_core::money::round;
use countersign_core::proposal::{Kind, Printed};
use countersign_core::reason::{ReadingFault, Subject};

/// In percent. Of a hundred totals that are read right, 99 have a print above 95.
const MIN_CONFIDENCE: u8 = 90;
/// How far above the total a pump prints the quantity and the price.
const PUMP_ROWS: usize = 5;
const MAX_FACTORS: usize = 6;
/// A subtotal with its taxes and charges.
const MAX_ADDENDS: usize = 4;

/// The amount on the page that stands best as the proposed total.
pub fn locate<'a>(survey: &'a Survey, size: Decimal) -> Option<(&'a Figure, Standing<'a>)> {
    let totals = Totals::of(&survey.sheet, &survey.figures);
    let candidates = totals.candidates().into_iter().filter(|figure| figure.size() == size);
    candidates.map(|figure| (figure, totals.standing(figure))).min_by_key(|(_, standing)| match standing {
        Standing::Sound => 0,
        Standing::Rivalled(_) | Standing::Unfinished(_) | Standing::Unnamed => 1,
        Standing::Superseded(_) => 2,
        Standing::Balance => 3,
        Standing::NoTotal => 4,
    })
}

/// Gives the `field` its box and its support, and returns the total's print.
pub fn witness<'a>(case: &mut Case<'a>, sums: &Sums, field: &mut Field<Decimal>) -> Option<&'a Figure> {
    let (total, survey) = (sums.total?, case.survey);
    let located = locate(survey, total.value);
    let is_called_so = located.is_some_and(|(_, standing)| !matches!(standing, Standing::NoTotal | Standing::Unnamed));
    let unknown = if is_called_so { None } else { unknown_label::total(case, sums, total.value) };
    let (figure, standing) = match unknown.map(|figure| (figure, Standing::Sound)).or(located) {
        None | Some((_, Standing::NoTotal)) => {
            case.not_on_page(About::Total, Subject::Total, total.printed);
            return located.map(|(figure, _)| figure);
        }
        Some(found) => found,
    };
    *field = Field::of([total.value], Some(survey.sheet.region(&figure.span)));
    if unknown.is_none() {
        field.support = support(survey, figure);
    }
    is_final(case, total.value, figure, standing);
    sign(case, sums, total.printed, figure);
    is_legible(case, total.value, figure);
    Some(figure)
}

fn is_final(case: &mut Case, total: Decimal, figure: &Figure, standing: Standing) {
    let (survey, sheet) = (case.survey, &case.survey.sheet);
    let text = |row: usize| sheet.rows[row].text.replace('\t', " ");
    let doubt = match standing {
        Standing::Balance => Some((ReadingFault::Balance(total), sheet.region(&figure.span))),
        Standing::Superseded(later) => {
            Some((ReadingFault::Superseded { total, row: text(later.row()) }, sheet.region(&later.span)))
        }
        Standing::Rivalled(other) => {
            Some((ReadingFault::RivalTotal { total, row: text(other.row()) }, sheet.region(&other.span)))
        }
        Standing::Unfinished(row) => Some((ReadingFault::Unfinished { total, row: text(row) }, sheet.rows[row].region)),
        Standing::Unnamed => Some((ReadingFault::UnnamedTotal(total), sheet.region(&figure.span))),
        Standing::Sound => with_cash_back(&survey.figures, figure)
            .map(|back| (ReadingFault::RivalTotal { total, row: text(back.row()) }, sheet.region(&back.span))),
        Standing::NoTotal => None,
    };
    let caveat = marks::caveat(sheet, &survey.figures);
    let caveat = caveat.map(|row| (ReadingFault::Caveat { total, row: text(row) }, sheet.rows[row].region));
    doubt.into_iter().chain(caveat).for_each(|(fault, region)| case.object(About::Total, fault, Some(region)));
}

/// The change above a total that only repeats what was handed over before that change.
fn with_cash_back<'a>(figures: &'a [Figure], total: &Figure) -> Option<&'a Figure> {
    let above: Vec<&Figure> = figures.iter().filter(|figure| figure.row() < total.row()).collect();
    let is_first_print = above.iter().all(|figure| figure.size() != total.size() || figure.role == Role::Payment);
    let gives_back = |pair: &&[&Figure]| {
        pair[0].role == Role::Payment
            && pair[0].size() == total.size()
            && pair[1].role == Role::Change
            && !pair[1].value.is_zero()
    };
    above.windows(2).find(gives_back).map(|pair| pair[1]).filter(|_| is_first_print)
}

fn sign(case: &mut Case, sums: &Sums, printed: &Printed, figure: &Figure) {
    let survey = case.survey;
    let is_negative = |figure: &Figure| figure.value < Decimal::ZERO;
    let is_refund = survey.kind == Kind::CreditNote || is_negative(figure);
    let called_refund = case.proposal.kind == Kind::CreditNote || sums.is_negative;
    let region = Some(survey.sheet.region(&figure.span));
    if called_refund != is_refund || survey.kind != Kind::CreditNote && is_negative(figure) != sums.is_negative {
        let fault = ReadingFault::OtherSign { is_refund, size: figure.size(), read: printed.text.clone() };
        return case.object(About::Total, fault, region);
    }
    let mut others = survey.figures.iter().filter(|other| other.row() != figure.row());
    let is_marked = marks::hints_at_credit(&survey.sheet)
        || survey
            .figures
            .iter()
            .any(|f| f.label.has(Term::Refund) && f.size() == figure.size() && f.row() >= figure.row());
    let is_doubtful = match is_negative(figure) {
        // An exchange is headed "return" too, and its total is what the customer pays on top.
        false if survey.kind == Kind::CreditNote => {
            let is_taken_back = |f: &Figure| f.role == Role::Unlabelled && is_negative(f) && f.label.says_nothing();
            let is_paid = |f: &Figure| {
                f.role == Role::Change && !f.value.is_zero() || f.role == Role::Payment && f.value > figure.size()
            };
            let has_sold = others.clone().any(|f| f.role == Role::Unlabelled && f.value > figure.size());
            // Small print may speak of credit notes.
            let is_titled_below = survey.title.as_ref().is_some_and(|title| title.row > figure.row());
            kinds::is_headed_invoice(&survey.sheet)
                || is_titled_below && figure.role == Role::Due
                || others.clone().any(is_paid)
                || has_sold && others.any(is_taken_back)
        }
        true if survey.kind == Kind::CreditNote => false,
        // A speck or a leader can pass for a minus.
        true => {
            let is_repeated = others.clone().any(|f| f.value == figure.value);
            let is_part = others
                .any(|f| f.is(&[Role::Total, Role::Subtotal, Role::Net, Role::Payment]) && f.value > figure.size());
            // A folio prints its payments in brackets.
            let is_settlement = survey.figures.iter().any(|f| f.label == figure.label && f.value == figure.size());
            !is_marked && (is_settlement || !survey.sheet.rows[figure.row()].exact && (is_part || !is_repeated))
        }
        false => {
            is_marked
                || others.any(|f| f.is(&[Role::Total, Role::Subtotal]) && f.value == -figure.value && is_negative(f))
        }
    };
    if is_doubtful {
        case.object(About::Total, ReadingFault::UnclearSign(figure.size()), region);
    }
}

fn support(survey: &Survey, total: &Figure) -> Vec<Support> {
    let is_unit_price = |other: &Figure| {
        let ends_otherwise = survey.figures_in(other.row()).last().is_some_and(|last| last.size() != total.size());
        other.role == Role::Unlabelled && ends_otherwise
    };
    let mut repeats = survey.figures.iter().filter(|other| other.row() != total.row() && other.size() == total.size());
    let found = [
        // Exact text leaves no doubt of the digits, but a sentence with "to pay" in it may be about something else.
        (Support::ExactText, survey.sheet.rows[total.row()].exact && total.label.is_plain()),
        (
            Support::SecondPrint,
            repeats.any(|other| !is_unit_price(other) && !other.is(&[Role::Discount, Role::Change])),
        ),
        (Support::CashRounding, is_cash_rounding(survey, total)),
        (Support::Product, is_product(survey, total)),
        (Support::SuggestedTip, is_in_suggestion(survey, total)),
        (Support::Code, is_coded(survey, total)),
        (Support::Addition, is_addition(survey, total)),
    ];
    found.into_iter().filter_map(|(support, holds)| holds.then_some(support)).collect()
}

fn is_legible(case: &mut Case, total: Decimal, figure: &Figure) {
    let (survey, region) = (case.survey, Some(case.survey.sheet.region(&figure.span)));
    let is_called_total = |f: &Figure| f.is(&[Role::Total, Role::Due]) && !f.value.is_zero();
    // Any row of zeros would prove a total of zero.
    if total.is_zero() && (!survey.sheet.rows[figure.row()].exact || survey.figures.iter().any(is_called_total)) {
        case.object(About::Total, ReadingFault::Unproved(total), region);
    } else if [is_faint, may_open_with_dollar, is_under_an_item].iter().any(|sign| sign(survey, figure))
        && !is_coded(survey, figure)
    {
        case.object(About::Total, ReadingFault::Faint(total), region);
    }
}

/// A slashed zero that is read as 8 in the total is often read so in an item too, and the sum still holds.
/// So one print of the total must be clear, or else all of the sums and payments around it.
fn is_faint(survey: &Survey, total: &Figure) -> bool {
    let is_clear = |figure: &Figure| figure.confidence >= MIN_CONFIDENCE;
    let (prints, others): (Vec<&Figure>, Vec<&Figure>) = survey.figures.iter().partition(|f| f.size() == total.size());
    let mut around = others.into_iter().filter(|f| !f.is(&[Role::Unlabelled, Role::Aside]));
    let has_start = around.clone().any(|f| f.is(&[Role::Subtotal, Role::Net, Role::Payment]));
    !(prints.into_iter().any(is_clear) || has_start && around.all(is_clear))
}

/// A faded stripe takes the first digit of the total and of the payment, and the change still fits.
fn is_under_an_item(survey: &Survey, total: &Figure) -> bool {
    let ends: Vec<&Figure> = row_ends_above(survey, total).collect();
    let is_item = |f: &&Figure| f.role == Role::Unlabelled && f.value.is_sign_positive();
    let is_dearer = |f: &&Figure| {
        f.value > total.size() && f.value.scale() == total.value.scale() && f.confidence >= MIN_CONFIDENCE
    };
    let is_repeated =
        survey.figures.iter().any(|f| f.row() != total.row() && f.size() == total.size() && f.role != Role::Change);
    !survey.sheet.rows[total.row()].exact && !is_repeated && ends.iter().all(is_item) && ends.iter().any(is_dearer)
}

/// A `$` that is read as 5 or 8 in the total is often read so in the subtotal and the payment too.
fn may_open_with_dollar(survey: &Survey, total: &Figure) -> bool {
    let rows = &survey.sheet.rows;
    let has_dollar = |figure: &&Figure| rows[figure.row()].text[..figure.span.range.start].trim_end().ends_with('$');
    let rest =
        survey.sheet.text(&total.span).strip_prefix(['5', '8']).filter(|rest| rest.starts_with(char::is_numeric));
    let Some(rest) = rest.and_then(|rest| survey.notation.money(rest)).filter(|_| !rows[total.row()].exact) else {
        return false;
    };
    // A price within a row may have a sign where the column of amounts has none.
    let ends_row =
        |figure: &&Figure| survey.figures_in(figure.row()).last().is_some_and(|last| last.span == figure.span);
    let signed: Vec<Decimal> = survey
        .figures
        .iter()
        .filter(ends_row)
        .filter(has_dollar)
        .map(Figure::size)
        .filter(|size| !size.is_zero())
        .collect();
    signed.len() > 1 && signed.iter().all(|size| *size <= rest)
}

/// Whether the sum just above comes to the total when it is rounded to five cents.
fn is_cash_rounding(survey: &Survey, total: &Figure) -> bool {
    let above = survey.figures.iter().rev().skip_while(|f| f.row() >= total.row()).take(2);
    let mut sums = above.filter(|f| f.is(&[Role::Total, Role::Subtotal]));
    let rounds =
        survey.sheet.rows[total.row().saturating_sub(2)..=total.row()].iter().any(|row| row.phrase.has(Term::Rounding));
    rounds && sums.any(|sum| round(sum.size() / cash::COMMON_STEP, 0) * cash::COMMON_STEP == total.size())
}

fn is_in_suggestion(survey: &Survey, total: &Figure) -> bool {
    figures::below(&survey.figures, total.row()).chunk_by(|one, other| one.row() == other.row()).any(|row| {
        let has_rate = survey.sheet.rows[row[0].row()].has_percent();
        matches!(row, [tip, sum] if has_rate && !tip.value.is_zero() && total.size() + tip.size() == sum.size())
    })
}

fn is_coded(survey: &Survey, total: &Figure) -> bool {
    survey.coded.iter().any(|coded| coded.amount == total.size())
}

/// The last amount of each row, the nearest first.
fn row_ends_above<'a>(survey: &'a Survey, total: &Figure) -> impl Iterator<Item = &'a Figure> {
    let rows = figures::above(&survey.figures, total.row()).chunk_by(|one, other| one.row() == other.row());
    rows.rev().filter_map(<[Figure]>::last)
}

fn is_addition(survey: &Survey, total: &Figure) -> bool {
    let ends = row_ends_above(survey, total).filter(|f| !f.value.is_zero());
    let sums = ends.take(MAX_ADDENDS).scan(Decimal::ZERO, |sum, figure| {
        *sum += figure.value;
        Some(*sum)
    });
    let in_table: Decimal = survey.figures.iter().filter(|f| f.role == Role::TaxTable).map(Figure::size).sum();
    sums.skip(1).chain([in_table]).any(|sum| sum == total.size())
}

/// A pump prints only the litres, their price and the total.
fn is_product(survey: &Survey, total: &Figure) -> bool {
    let rows = &survey.sheet.rows[total.row().saturating_sub(PUMP_ROWS)..=total.row()];
    let numerals =
        rows.iter().flat_map(|row| &row.numerals).filter(|numeral| numeral.decimals >= 2 && !numeral.percent);
    let factors: Vec<Decimal> = numerals
        .map(|numeral| Notation { mark: numeral.mark, ..survey.notation }.number_of(numeral))
        .filter(|factor| *factor != total.size())
        .take(MAX_FACTORS)
        .collect();
    let mut products = factors
        .iter()
        .enumerate()
        .flat_map(|(at, one)| factors[at + 1..].iter().filter_map(|two| one.checked_mul(*two)));
    products.any(|product| round(product, survey.notation.scale()) == total.size())
}
