//! The page as the witness of the total.

use rust_decimal::Decimal;

use super::Case;
use super::sums::{Sum, Sums};
use crate::proposal::{Kind, Printed};
use crate::reason::Code;
use crate::text::figures::{Figure, Role};
use crate::text::kinds;
use crate::text::survey::Survey;
use crate::text::totals::{Standing, Totals};
use crate::text::words::Term;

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
                format!("{value} was paid, but the page calls it only a subtotal."),
                region,
            );
        }
        Standing::Sound | Standing::NoTotal => {}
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
    let is_marked = kinds::refund_mark(&survey.sheet).is_some()
        || survey
            .figures
            .iter()
            .any(|f| f.label.has(Term::Refund) && f.size() == figure.size() && f.row() >= figure.row());
    let is_doubtful = match is_negative(figure) {
        is_negative if survey.kind == Kind::CreditNote => !is_negative && kinds::is_headed_invoice(&survey.sheet),
        // A speck or a leader can pass for a minus.
        true => {
            let is_repeated = others.clone().any(|f| f.value == figure.value);
            let is_part = others
                .any(|f| f.is(&[Role::Total, Role::Subtotal, Role::Net, Role::Payment]) && f.value > figure.size());
            !survey.sheet.rows[figure.row()].exact && !is_marked && (is_part || !is_repeated)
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
    if !survey.sheet.rows[figure.row()].exact && (value.is_zero() || !(is_proved || is_repeated)) {
        case.object(Code::LowConfidence, format!("No other figure on the page proves the total of {value}."), region);
    }
}
