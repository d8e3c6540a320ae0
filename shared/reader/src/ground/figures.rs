//! The page as the witness of the figures around the total: none is made up, and none that counts is left out.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::case::{About, Case};
use super::sums::{LineSums, Sum, Sums};
use crate::text::figures::{Figure, Role};
use crate::text::taxes;
use countersign_core::names::fold;
use countersign_core::proposal::{Kind, Origin};
use countersign_core::reason::{ReadingFault, Subject};
use countersign_core::tax;

/// An item's description, quantity and amount can stand this many rows apart.
const ITEM_ROWS: usize = 3;

/// The rows on which each number is printed, without its sign.
type Numbers = BTreeMap<Decimal, Vec<usize>>;

/// `total` is the total's print.
pub fn witness(case: &mut Case, sums: &Sums, kind: Kind, total: Option<&Figure>) {
    let mut numbers = Numbers::new();
    for (index, row) in case.survey.sheet.rows.iter().enumerate() {
        for value in row.numerals.iter().flat_map(|n| [sums.notation.money_of(n), sums.notation.number_of(n)]) {
            numbers.entry(value.abs()).or_default().push(index);
        }
    }
    printed(case, sums, &numbers);
    labelled(case, sums, kind);
    let folded: Vec<String> = case.survey.sheet.rows.iter().map(|row| fold(&row.text)).collect();
    sums.lines.iter().for_each(|line| item(case, line, &numbers, &folded));
    rates_left_out(case, sums);
    // The built-in reader takes its figures from the same rows, and says so where it could not read one.
    if case.proposal.origin == Origin::Model {
        figures_left_out(case, sums, kind, total.map_or(0, Figure::row));
    }
}

fn printed(case: &mut Case, sums: &Sums, numbers: &Numbers) {
    let single = [
        (Subject::Subtotal, sums.subtotal),
        (Subject::Net, sums.net),
        (Subject::TaxSum, sums.tax_total),
        (Subject::Tip, sums.tip),
        (Subject::Rounding, sums.rounding),
        (Subject::Unrounded, sums.unrounded),
        (Subject::Due, sums.due),
        (Subject::Change, sums.change),
    ];
    let taxes = sums.taxes.iter().flat_map(|tax| [(Subject::TaxRate, tax.percent), (Subject::TaxBase, tax.base)]);
    let adjustments = sums.adjustments.iter().map(|sum| (Subject::Adjustment, Some(*sum)));
    let payments = sums.payments.iter().map(|(_, sum)| (Subject::Payment, Some(*sum)));
    for (what, sum) in single.into_iter().chain(taxes).chain(adjustments).chain(payments) {
        if let Some(sum) = sum.filter(|sum| !numbers.contains_key(&sum.value.abs())) {
            case.not_on_page(about(what), what, sum.printed);
        }
    }
}

/// These reach the books, so it is not enough that they are printed somewhere.
fn labelled(case: &mut Case, sums: &Sums, kind: Kind) {
    let survey = case.survey;
    let mut expect = |what: Subject, sum: Sum, is_one: &dyn Fn(&Figure) -> bool| {
        let is_shown = survey.figures.iter().any(|figure| figure.size() == sum.value && is_one(figure));
        if !sum.value.is_zero() && !is_shown {
            case.not_on_page(about(what), what, sum.printed);
        }
    };
    let has_rate = |figure: &Figure| survey.sheet.rows[figure.row()].has_percent();
    let is_tax = |f: &Figure| f.is(&[Role::Tax, Role::TaxTable]) || f.role == Role::Unlabelled && has_rate(f);
    sums.taxes
        .iter()
        .filter_map(|tax| tax.amount)
        .chain(sums.tax_total)
        .for_each(|tax| expect(Subject::Tax, tax, &is_tax));
    if let Some(prepaid) = sums.prepaid {
        expect(Subject::Deposit, prepaid, &|figure| figure.is(&[Role::Deposit, Role::Payment]));
    }
    if kind == Kind::Invoice {
        let leaves_rest = |paid: &Figure| {
            let rest = sums.total.map(|total| total.value - paid.size());
            paid.role == Role::Unlabelled
                && survey.figures.iter().any(|f| f.role == Role::Due && Some(f.size()) == rest)
        };
        let is_payment = |figure: &Figure| figure.role == Role::Payment || leaves_rest(figure);
        sums.payments.iter().for_each(|(_, paid)| expect(Subject::Payment, *paid, &is_payment));
        let is_due = |due: &Sum| survey.figures.iter().any(|f| f.role == Role::Due && f.size() == due.value);
        if let Some(due) = sums.due.filter(|due| due.value.is_zero() && !is_due(due)) {
            case.not_on_page(About::Whole, Subject::Due, due.printed);
        }
    }
}

/// An order is matched on quantities, prices and codes, so they must stand with the line's amount.
fn item(case: &mut Case, line: &LineSums, numbers: &Numbers, folded_rows: &[String]) {
    let Some(rows) = numbers.get(&line.amount.value.abs()) else {
        let about = if case.proposal.lines_complete { About::Whole } else { About::Lines };
        return case.not_on_page(about, Subject::ItemAmount, line.amount.printed);
    };
    let is_near = |other: &usize| {
        let first = rows.partition_point(|row| row + ITEM_ROWS < *other);
        rows.get(first).is_some_and(|row| *row <= other + ITEM_ROWS)
    };
    let [quantity, per] = [line.quantity, line.per].map(|count| count.filter(|count| count.value != Decimal::ONE));
    let factors =
        [(Subject::ItemQuantity, quantity), (Subject::ItemPrice, line.price), (Subject::ItemPriceQuantity, per)];
    for (what, sum) in factors.into_iter().chain(line.steps.iter().map(|step| (Subject::ItemAdjustment, Some(*step)))) {
        let is_shown = |sum: &Sum| numbers.get(&sum.value.abs()).is_some_and(|rows| rows.iter().any(is_near));
        if let Some(sum) = sum.filter(|sum| !is_shown(sum)) {
            case.not_on_page(about(what), what, sum.printed);
        }
    }
    if let Some(percent) = line.percent.filter(|percent| !numbers.contains_key(&percent.value)) {
        case.not_on_page(About::Lines, Subject::ItemTaxRate, percent.printed);
    }
    let Some(name) = line.line.code.as_ref().or(line.line.description.as_ref()) else { return };
    let around = |row: usize| folded_rows.iter().skip(row.saturating_sub(ITEM_ROWS)).take(ITEM_ROWS * 2 + 1);
    let words: Vec<String> = name.text.split_whitespace().map(fold).collect();
    // The built-in reader took the name from that very row, and many rows may have the same amount.
    let is_from_row = case.proposal.origin == Origin::Builtin;
    if !is_from_row && !rows.iter().any(|row| words.iter().all(|word| around(*row).any(|text| text.contains(word)))) {
        case.not_on_page(About::Lines, Subject::Item, name);
    }
}

fn rates_left_out(case: &mut Case, sums: &Sums) {
    let read = sums.taxes.iter().filter_map(|tax| tax.percent).chain(sums.lines.iter().filter_map(|line| line.percent));
    let read: Vec<Sum> = read.collect();
    for (span, percent) in taxes::find(case.survey).each.into_iter().filter_map(|tax| tax.percent) {
        if !read.iter().any(|read| read.value == percent) {
            case.left_out(About::Tax, Subject::TaxRate, &span);
        }
    }
}

fn figures_left_out(case: &mut Case, sums: &Sums, kind: Kind, total_row: usize) {
    let survey = case.survey;
    let Some(total) = sums.total else { return };
    let shown =
        |role| survey.figures.iter().filter(move |f| f.role == role && f.label.is_plain() && !f.value.is_zero());
    let has_previous = shown(Role::Previous).next().is_some();
    let is_paid_after = |payment: &&Figure| payment.row() > total_row && !has_previous;
    let subtotal = shown(Role::Subtotal).rfind(|figure| figure.row() < total_row && figure.size() != total.value);
    let printed_taxes = taxes::find(survey);
    let tax = printed_taxes.each.iter().map(|tax| tax.amount).find(|tax| tax.label.is_plain());
    let printed_tax: Decimal = printed_taxes.each.iter().map(|tax| tax.amount.size()).sum();
    let lacking = [
        (Subject::Subtotal, subtotal.filter(|_| sums.subtotal.is_none() && sums.net.is_none())),
        (Subject::Tax, tax.filter(|_| sums.tax().is_zero())),
        (Subject::Deposit, shown(Role::Deposit).next().filter(|_| sums.prepaid.is_none() && kind == Kind::Invoice)),
        (Subject::Payment, shown(Role::Payment).find(is_paid_after).filter(|_| sums.payments.is_empty())),
    ];
    for (what, figure) in lacking {
        if let Some(figure) = figure.filter(|figure| sums.prepaid.is_none_or(|prepaid| prepaid.value != figure.size()))
        {
            case.left_out(about(what), what, &figure.span);
        }
    }
    let is_more = tax.is_some() && sums.tax() > printed_tax + tax::slack(printed_tax, sums.notation.unit());
    if let Some(read) = sums.tax_total.or(sums.taxes.iter().find_map(|tax| tax.amount)).filter(|_| is_more) {
        case.object(About::Tax, ReadingFault::MoreTax { read: sums.tax(), shown: printed_tax }, read.printed.region);
    }
}

fn about(what: Subject) -> About {
    use Subject::*;
    match what {
        Tax | TaxSum | TaxRate | TaxBase => About::Tax,
        ItemQuantity | ItemPrice | ItemPriceQuantity | ItemAdjustment => About::Lines,
        _ => About::Whole,
    }
}
