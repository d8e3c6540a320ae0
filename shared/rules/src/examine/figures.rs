//! The page as the witness of the figures around the total: none is made up, and none that counts is left out.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::sums::{LineSums, Sum, Sums};
use super::{Case, total};
use countersign_core::document::Document;
use countersign_core::names::fold;
use countersign_core::proposal::{Kind, Origin};
use countersign_reader::text::figures::{Figure, Role};
use countersign_reader::text::taxes;

/// An item's description, quantity and amount can stand this many rows apart.
const ITEM_ROWS: usize = 3;

/// The rows on which each number is printed, without its sign.
type Numbers = BTreeMap<Decimal, Vec<usize>>;

pub fn witness(case: &mut Case, sums: &Sums, document: &Document) {
    let mut numbers = Numbers::new();
    for (index, row) in case.survey.sheet.rows.iter().enumerate() {
        for value in row.numerals.iter().flat_map(|n| [sums.notation.money_of(n), sums.notation.number_of(n)]) {
            numbers.entry(value.abs()).or_default().push(index);
        }
    }
    printed(case, sums, &numbers);
    labelled(case, sums, document);
    let is_matched = document.order_number.is_some();
    let folded: Vec<String> = case.survey.sheet.rows.iter().filter(|_| is_matched).map(|row| fold(&row.text)).collect();
    sums.lines.iter().for_each(|line| item(case, line, &numbers, is_matched.then_some(&folded[..])));
    rates_left_out(case, sums);
    // The built-in reader takes its figures from the same rows, and says so where it could not read one.
    if case.proposal.origin == Origin::Model {
        figures_left_out(case, sums, document);
    }
}

fn printed(case: &mut Case, sums: &Sums, numbers: &Numbers) {
    let single = [
        ("the subtotal", sums.subtotal),
        ("the net amount", sums.net),
        ("the tax", sums.tax_total),
        ("the tip", sums.tip),
        ("the rounding", sums.rounding),
        ("the total before rounding", sums.unrounded),
        ("the amount due", sums.due),
        ("the change", sums.change),
    ];
    let taxes = sums.taxes.iter().flat_map(|tax| [("a tax rate", tax.percent), ("a tax base", tax.base)]);
    let adjustments = sums.adjustments.iter().map(|sum| ("a discount or a charge", Some(*sum)));
    let payments = sums.payments.iter().map(|(_, sum)| ("a payment", Some(*sum)));
    for (what, sum) in single.into_iter().chain(taxes).chain(adjustments).chain(payments) {
        if let Some(sum) = sum.filter(|sum| case.needs_witness(sum.printed) && !numbers.contains_key(&sum.value.abs()))
        {
            case.not_on_page(what, sum.printed);
        }
    }
}

/// These reach the books, so it is not enough that they are printed somewhere.
fn labelled(case: &mut Case, sums: &Sums, document: &Document) {
    let survey = case.survey;
    let mut expect = |what: &str, sum: Sum, is_one: &dyn Fn(&Figure) -> bool| {
        let is_shown = survey.figures.iter().any(|figure| figure.size() == sum.value && is_one(figure));
        if case.needs_witness(sum.printed) && !sum.value.is_zero() && !is_shown {
            case.not_on_page(what, sum.printed);
        }
    };
    let has_rate = |figure: &Figure| survey.sheet.rows[figure.row()].has_percent();
    let is_tax = |f: &Figure| f.is(&[Role::Tax, Role::TaxTable]) || f.role == Role::Unlabelled && has_rate(f);
    sums.taxes.iter().filter_map(|tax| tax.amount).chain(sums.tax_total).for_each(|tax| expect("a tax", tax, &is_tax));
    if let Some(prepaid) = sums.prepaid {
        expect("a deposit", prepaid, &|figure| figure.is(&[Role::Deposit, Role::Payment]));
    }
    if document.kind == Kind::Invoice {
        let leaves_rest = |paid: &Figure| {
            let rest = sums.total.map(|total| total.value - paid.size());
            paid.role == Role::Unlabelled
                && survey.figures.iter().any(|f| f.role == Role::Due && Some(f.size()) == rest)
        };
        let is_payment = |figure: &Figure| figure.role == Role::Payment || leaves_rest(figure);
        sums.payments.iter().for_each(|(_, paid)| expect("a payment", *paid, &is_payment));
        let is_due = |due: &Sum| survey.figures.iter().any(|f| f.role == Role::Due && f.size() == due.value);
        if let Some(due) = sums.due.filter(|due| due.value.is_zero() && case.needs_witness(due.printed) && !is_due(due))
        {
            case.not_on_page("the amount due", due.printed);
        }
    }
}

/// An order is matched on quantities, prices and codes, so they must stand with the line's amount.
fn item(case: &mut Case, line: &LineSums, numbers: &Numbers, folded_rows: Option<&[String]>) {
    let is_matched = folded_rows.is_some();
    if !case.needs_witness(line.amount.printed) || !(is_matched || case.proposal.lines_complete) {
        return;
    }
    let Some(rows) = numbers.get(&line.amount.value.abs()) else {
        return case.not_on_page("an item's amount", line.amount.printed);
    };
    let is_near = |other: &usize| {
        let first = rows.partition_point(|row| row + ITEM_ROWS < *other);
        rows.get(first).is_some_and(|row| *row <= other + ITEM_ROWS)
    };
    let [quantity, per] = [line.quantity, line.per].map(|count| count.filter(|count| count.value != Decimal::ONE));
    let factors = [("an item's quantity", quantity), ("an item's price", line.price), ("the quantity of a price", per)];
    for (what, sum) in
        factors.into_iter().chain(line.steps.iter().map(|step| ("an item's discount or charge", Some(*step))))
    {
        let is_shown = |sum: &Sum| numbers.get(&sum.value.abs()).is_some_and(|rows| rows.iter().any(is_near));
        if let Some(sum) = sum.filter(|sum| is_matched && !is_shown(sum)) {
            case.not_on_page(what, sum.printed);
        }
    }
    if let Some(percent) = line.percent.filter(|percent| is_matched && !numbers.contains_key(&percent.value)) {
        case.not_on_page("an item's tax rate", percent.printed);
    }
    let Some(name) = line.line.code.as_ref().or(line.line.description.as_ref()).filter(|_| is_matched) else { return };
    let around =
        |row: usize| folded_rows.into_iter().flatten().skip(row.saturating_sub(ITEM_ROWS)).take(ITEM_ROWS * 2 + 1);
    let words: Vec<String> = name.text.split_whitespace().map(fold).collect();
    // The built-in reader took the name from that very row, and many rows may have the same amount.
    let is_from_row = case.proposal.origin == Origin::Builtin;
    if !is_from_row && !rows.iter().any(|row| words.iter().all(|word| around(*row).any(|text| text.contains(word)))) {
        case.not_on_page("an item", name);
    }
}

fn rates_left_out(case: &mut Case, sums: &Sums) {
    let read = sums.taxes.iter().filter_map(|tax| tax.percent).chain(sums.lines.iter().filter_map(|line| line.percent));
    let read: Vec<Sum> = read.collect();
    let is_corrected = read.iter().any(|percent| percent.printed.canonical);
    for (span, percent) in taxes::find(case.survey).each.into_iter().filter_map(|tax| tax.percent) {
        if !is_corrected && !read.iter().any(|read| read.value == percent) {
            case.left_out("the tax rate", &span);
        }
    }
}

fn figures_left_out(case: &mut Case, sums: &Sums, document: &Document) {
    let survey = case.survey;
    let Some(total) = sums.total.filter(|total| !total.printed.canonical) else { return };
    let total_row = total::locate(survey, total.value).map_or(0, |(figure, _)| figure.row());
    let shown =
        |role| survey.figures.iter().filter(move |f| f.role == role && f.label.is_plain() && !f.value.is_zero());
    let has_previous = shown(Role::Previous).next().is_some();
    let is_paid_after = |payment: &&Figure| payment.row() > total_row && !has_previous;
    let subtotal = shown(Role::Subtotal).rfind(|figure| figure.row() < total_row && figure.size() != total.value);
    let printed_taxes = taxes::find(survey);
    let tax = printed_taxes.each.iter().map(|tax| tax.amount).find(|tax| tax.label.is_plain());
    let printed_tax: Decimal = printed_taxes.each.iter().map(|tax| tax.amount.size()).sum();
    let lacking = [
        ("the subtotal", subtotal.filter(|_| sums.subtotal.is_none() && sums.net.is_none())),
        ("the tax", tax.filter(|_| sums.tax().is_zero())),
        (
            "the deposit",
            shown(Role::Deposit).next().filter(|_| sums.prepaid.is_none() && document.kind == Kind::Invoice),
        ),
        ("the payment", shown(Role::Payment).find(is_paid_after).filter(|_| sums.payments.is_empty())),
    ];
    for (what, figure) in lacking {
        if let Some(figure) = figure.filter(|figure| sums.prepaid.is_none_or(|prepaid| prepaid.value != figure.size()))
        {
            case.left_out(what, &figure.span);
        }
    }
    let is_more = tax.is_some() && sums.tax() > printed_tax + taxes::slack(printed_tax, sums.notation.unit());
    if let Some(read) = sums.tax_total.or(sums.taxes.iter().find_map(|tax| tax.amount)).filter(|_| is_more) {
        let message = format!("The reading has {} of tax, but the page shows {printed_tax}.", sums.tax());
        case.object(countersign_core::reason::Code::Unwitnessed, message, read.region());
    }
}
