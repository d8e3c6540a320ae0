//! The page as the witness of the total.

use rust_decimal::Decimal;

use super::Case;
use super::sums::{Sum, Sums};
use countersign_core::money::round;
use countersign_core::proposal::{Kind, Printed};
use countersign_core::reason::Code;
use countersign_reader::text::amount::Notation;
use countersign_reader::text::figures::{Figure, Role};
use countersign_reader::text::survey::Survey;
use countersign_reader::text::totals::{COMMON_CASH_STEP, Standing, Totals};
use countersign_reader::text::words::Term;
use countersign_reader::text::{kinds, marks};

/// In percent. Of a hundred totals that are read right, 99 have a print above 95.
const MIN_CONFIDENCE: u8 = 90;
/// How far above the total a pump prints the quantity and the price.
const PUMP_ROWS: usize = 5;
const MAX_FACTORS: usize = 6;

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

pub fn witness(case: &mut Case, sums: &Sums, is_proved: bool) {
    let Some(total) = sums.total.filter(|total| case.needs_witness(total.printed)) else { return };
    let sheet = &case.survey.sheet;
    let (figure, standing) = match locate(case.survey, total.value) {
        None | Some((_, Standing::NoTotal)) => return case.not_on_page("the total", total.printed),
        Some(found) => found,
    };
    let (value, region) = (total.value, Some(sheet.region(&figure.span)));
    let row = |other: &Figure| sheet.rows[other.row()].text.replace('\t', " ");
    match standing {
        Standing::Balance => {
            let message = format!("{value} is a balance after earlier bills or payments, not this document's total.");
            case.object(Code::Unwitnessed, message, region);
        }
        Standing::Superseded(later) => {
            let message = format!("{value} is not the final total: the page goes on with \"{}\".", row(later));
            case.object(Code::Unwitnessed, message, Some(sheet.region(&later.span)));
        }
        Standing::Rivalled(other) => {
            let message = format!("The total was read as {value}, but the page also shows \"{}\".", row(other));
            case.object(Code::LowConfidence, message, Some(sheet.region(&other.span)));
        }
        Standing::Unfinished(later) => {
            let text = sheet.rows[later].text.replace('\t', " ");
            let message = format!("{value} may not be the final total: the amount of \"{text}\" could not be read.");
            case.object(Code::LowConfidence, message, Some(sheet.rows[later].region));
        }
        Standing::Unnamed => {
            case.object(
                Code::LowConfidence,
                format!("{value} seems to be the total, but the page does not call it so."),
                region,
            );
        }
        Standing::Sound | Standing::NoTotal => {}
    }
    if let Some(row) = marks::caveat(sheet, &case.survey.figures).map(|row| &sheet.rows[row]) {
        let message = format!("{value} may not be what was spent: the page shows \"{}\".", row.text.replace('\t', " "));
        case.object(Code::LowConfidence, message, Some(row.region));
    }
    sign(case, sums, total.printed, figure);
    is_legible(case, sums, total, figure, is_proved);
}

fn sign(case: &mut Case, sums: &Sums, printed: &Printed, figure: &Figure) {
    let survey = case.survey;
    let is_negative = |figure: &Figure| figure.value < Decimal::ZERO;
    let is_refund = survey.kind == Kind::CreditNote || is_negative(figure);
    let called_refund = case.proposal.kind == Kind::CreditNote || sums.is_negative;
    let region = Some(survey.sheet.region(&figure.span));
    if called_refund != is_refund || survey.kind != Kind::CreditNote && is_negative(figure) != sums.is_negative {
        let shown = if is_refund { "a refund" } else { "a purchase" };
        let message = format!("The page shows {shown} of {}, but the reading has \"{}\".", figure.size(), printed.text);
        return case.object(Code::Unwitnessed, message, region);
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
            kinds::is_headed_invoice(&survey.sheet)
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
        case.object(
            Code::LowConfidence,
            format!("It is not clear whether {} was paid or refunded.", figure.size()),
            region,
        );
    }
}

fn is_legible(case: &mut Case, sums: &Sums, total: Sum, figure: &Figure, is_proved: bool) {
    let (survey, value) = (case.survey, total.value);
    let region = Some(survey.sheet.region(&figure.span));
    if value.normalize().scale() > sums.notation.scale() {
        case.object(Code::LowConfidence, format!("The total of {value} has more decimals than its currency."), region);
    }
    let is_unit_price = |other: &Figure| {
        other.role == Role::Unlabelled && survey.figures_in(other.row()).last().is_some_and(|last| last.size() != value)
    };
    let mut repeats = survey.figures.iter().filter(|other| other.row() != figure.row() && other.size() == value);
    let is_repeated = repeats.any(|other| !is_unit_price(other) && !other.is(&[Role::Discount, Role::Change]));
    let is_proved = is_proved || is_repeated || is_cash_rounding(survey, figure) || is_product(survey, figure);
    // Exact text leaves no doubt of the digits, but a sentence with "to pay" in it may be about something else.
    let is_exact = survey.sheet.rows[figure.row()].exact;
    let is_called_total = |f: &Figure| f.role == Role::Total && !f.value.is_zero();
    let is_doubtful_zero = value.is_zero() && (!is_exact || survey.figures.iter().any(is_called_total));
    let needs_proof = !is_exact || !figure.label.is_plain();
    if is_doubtful_zero || needs_proof && !is_proved {
        case.object(Code::LowConfidence, format!("No other figure on the page proves the total of {value}."), region);
    } else if is_faint(survey, figure) {
        case.object(Code::LowConfidence, format!("The total of {value} is not printed clearly enough."), region);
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

/// Whether the sum just above comes to the total when it is rounded to five cents.
fn is_cash_rounding(survey: &Survey, total: &Figure) -> bool {
    let above = survey.figures.iter().rev().skip_while(|f| f.row() >= total.row()).take(2);
    let mut sums = above.filter(|f| f.is(&[Role::Total, Role::Subtotal]));
    let rounds =
        survey.sheet.rows[total.row().saturating_sub(2)..=total.row()].iter().any(|row| row.phrase.has(Term::Rounding));
    rounds && sums.any(|sum| round(sum.size() / COMMON_CASH_STEP, 0) * COMMON_CASH_STEP == total.size())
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
