//! What a label cannot say: the roles that follow from where an amount stands, and from the amounts around it.

use countersign_core::{cash, tax};
use rust_decimal::Decimal;

use super::amount::Notation;
use super::figures::{Figure, LEGIBLE, Role, heads_items, heads_tax_table};
use super::payments;
use super::remarks::{Remark, Remarks};
use super::roles::role_of;
use super::sheet::{Cell, Sheet, TextRow};
use super::tax_columns::TaxColumn;
use super::totals::MAX_UNKNOWN_STEPS;
use super::words::Term;

const MAX_INSTALMENTS: usize = 12;
const MAX_SUGGESTIONS: usize = 4;
/// Food, drink and the like.
const MAX_CATEGORIES: usize = 4;
/// A total stands this far under its heading at most, in the last row of a table of taxes.
const MAX_HEADING_ROWS: usize = 4;
const SUMS: [Role; 4] = [Role::Total, Role::Due, Role::Subtotal, Role::Net];

pub fn correct(sheet: &Sheet, notation: Notation, figures: &mut [Figure]) {
    unlabel_items(sheet, notation, figures);
    unlabel_first_charge(figures);
    if let Some(column) = TaxColumn::find(sheet, figures) {
        column.name_sums(figures);
    }
    set_reverse_charge_aside(sheet, figures);
    set_suggestions_aside(sheet, figures);
    find_tax_before_label(sheet, notation, figures);
    find_tax_rows(sheet, notation, figures);
    find_tax_by_its_rates_name(sheet, figures);
    correct_by_size(sheet, figures);
    find_total_in_column(sheet, figures);
    find_rounded_total(figures);
    find_bare_rounding(figures);
    find_taxes_called_taxable(figures);
    find_bases_called_tax(sheet, figures);
    take_off_commission(figures);
    find_sums_of_items(sheet, figures);
    find_sum_before_tip(figures);
    find_bare_subtotal(figures);
    payments::correct(figures);
    set_misread_total_aside(figures);
    if sheet.is_letter {
        mark_instalments(figures);
    } else {
        unlabel_bottle_deposits(figures);
    }
}

fn rows(figures: &mut [Figure]) -> impl Iterator<Item = &mut [Figure]> {
    figures.chunk_by_mut(|one, two| one.row() == two.row())
}

/// "Standard rate (20%)" is a tax under the subtotal, and may be a price among the items.
fn find_tax_by_its_rates_name(sheet: &Sheet, figures: &mut [Figure]) {
    for at in 1..figures.len() {
        let row = &sheet.rows[figures[at].row()];
        if figures[at].role == Role::Unlabelled
            && figures[at - 1].is(&[Role::Subtotal, Role::Net, Role::Tax])
            && figures[at - 1].row() + 1 == figures[at].row()
            && row.has_percent()
            && Remarks::of(&row.text).has(Remark::RateName)
        {
            figures[at].role = Role::Tax;
        }
    }
}

/// In an item table, "VAT 20%" before the line's amount is a column, and no label.
fn unlabel_items(sheet: &Sheet, notation: Notation, figures: &mut [Figure]) {
    let Some(heading) = sheet.rows.iter().position(heads_items) else { return };
    let is_tax_heading = |row: &TextRow| row.numerals.is_empty() && heads_tax_table(&row.phrase);
    let end = (heading + 1..sheet.rows.len()).find(|row| is_tax_heading(&sheet.rows[*row])).unwrap_or(usize::MAX);
    for row in rows(figures).filter(|row| (heading..end).contains(&row[0].row())) {
        let describes = |cell: &Cell| !cell.phrase.is_plain() && !cell.phrase.has_any(&[Term::Tax, Term::Total]);
        let cells = &sheet.rows[row[0].row()].cells;
        let ends_in_label = row.last().is_some_and(|last| last.is(&SUMS) && last.label.has(Term::Total));
        if is_priced(sheet, notation, row) {
            row.iter_mut().filter(|figure| figure.is(&SUMS)).for_each(|figure| figure.role = Role::Unlabelled);
        }
        if row.len() > 1 && cells.iter().take(2).any(describes) && !ends_in_label {
            let taxes =
                row.iter_mut().filter(|figure| figure.is(&[Role::Tax, Role::TaxTable, Role::TaxBase, Role::Net]));
            taxes.for_each(|figure| figure.role = Role::Unlabelled);
        } else if row.iter().any(|figure| figure.is(&SUMS) && figure.label.is_plain()) {
            return;
        }
    }
}

/// "Total care plan" has a quantity and a price, which a sum has not.
fn is_priced(sheet: &Sheet, notation: Notation, row: &[Figure]) -> bool {
    let [.., price, amount] = row else { return false };
    let before = sheet.rows[price.row()].numerals.iter().rfind(|numeral| numeral.range.end < price.span.range.start);
    let product = before.and_then(|quantity| notation.number_of(quantity).checked_mul(price.value));
    !amount.label.is_plain() && product == Some(amount.value)
}

/// A charge is on top of something. With nothing above it, "Services" or "Shipping" is what was bought.
fn unlabel_first_charge(figures: &mut [Figure]) {
    let opening = rows(figures).take_while(|row| row.iter().any(|figure| figure.role == Role::Charge));
    opening.flatten().filter(|f| f.role == Role::Charge).for_each(|figure| figure.role = Role::Unlabelled);
}

/// Under a reverse charge a page may show the VAT that its buyer accounts for, which is not in its total.
fn set_reverse_charge_aside(sheet: &Sheet, figures: &mut [Figure]) {
    let Some(total) = figures.iter().filter(|f| f.is(&[Role::Total, Role::Due])).map(Figure::size).max() else {
        return;
    };
    let is_net = figures.iter().any(|f| f.is(&[Role::Subtotal, Role::Net, Role::Unlabelled]) && f.size() == total);
    let is_tax = |f: &Figure| f.is(&[Role::Tax, Role::TaxTable]) && !f.value.is_zero();
    let is_reversed = || sheet.rows.iter().any(|row| Remarks::of(&row.text).has(Remark::ReverseCharge));
    let is_on_top = |f: &Figure| {
        let percent = (f.size() * Decimal::ONE_HUNDRED).checked_div(total).unwrap_or_default();
        is_tax(f) && (percent - percent.round()).abs() * total <= Decimal::ONE
    };
    if is_net && figures.iter().any(is_on_top) && is_reversed() {
        figures.iter_mut().filter(|figure| is_tax(figure)).for_each(|figure| figure.role = Role::Aside);
    }
}

/// Tips that a bill suggests come as a choice of percentages, often each with the total that it would make.
fn set_suggestions_aside(sheet: &Sheet, figures: &mut [Figure]) {
    let is_tip = |row: &&TextRow| row.phrase.has(Term::Tip);
    for figure in figures.iter_mut().filter(|figure| figure.is(&[Role::Tip, Role::Total, Role::Unlabelled])) {
        let near = &sheet.rows[figure.row().saturating_sub(MAX_SUGGESTIONS)..sheet.rows.len().min(figure.row() + 2)];
        let from_tip = near.iter().skip_while(|row| !is_tip(row));
        let is_offered = near.iter().filter(is_tip).any(|row| row.phrase.has(Term::Aside))
            || from_tip.filter(|row| row.has_percent() && (is_tip(row) || row.phrase.says_nothing())).count() > 1;
        if is_offered && sheet.rows[figure.row()].has_percent() {
            figure.role = Role::Aside;
        }
    }
}

/// Some tills print the tax, then its label and its rate, and then its base.
fn find_tax_before_label(sheet: &Sheet, notation: Notation, figures: &mut [Figure]) {
    for row in rows(figures) {
        let [tax, base] = row else { continue };
        let mut rates = sheet.rows[tax.row()].numerals.iter().filter(|numeral| numeral.percent);
        let fits = rates.any(|rate| tax::fits(base.value, notation.number_of(rate), tax.value, notation.unit()));
        if fits && tax.label.says_nothing() && base.role == Role::Tax && !tax.value.is_zero() {
            (tax.role, base.role) = (Role::TaxTable, Role::TaxTable);
        }
    }
}

/// A table of taxes whose heading we half know: a rate with a base and a tax that fit, and the sums under them.
fn find_tax_rows(sheet: &Sheet, notation: Notation, figures: &mut [Figure]) {
    let Some(total) = figures.iter().position(|figure| figure.is(&[Role::Total, Role::Due])) else { return };
    let mut last_in_table = None;
    for row in rows(&mut figures[total + 1..]).filter(|row| (2..=3).contains(&row.len())) {
        let at = row[0].row();
        let fits = |percent: Decimal| {
            let mut pairs = row.iter().flat_map(|base| row.iter().map(move |tax| (base.size(), tax.size())));
            pairs.any(|(base, tax)| !tax.is_zero() && base > tax && tax::fits(base, percent, tax, notation.unit()))
        };
        let mut rates = sheet.rows[at].numerals.iter().filter(|numeral| numeral.percent);
        let is_headed = sheet.rows[at.saturating_sub(MAX_HEADING_ROWS)..at].iter().any(|row| row.phrase.has(Term::Tax));
        let is_rate = sheet.rows[at].phrase.says_nothing() && rates.any(|rate| fits(notation.number_of(rate)));
        let is_sum = last_in_table == at.checked_sub(1) && row[0].label.has_only(&[Term::Total]);
        if is_rate && is_headed && row[0].role != Role::Aside || is_sum {
            row.iter_mut().for_each(|figure| figure.role = Role::TaxTable);
            last_in_table = Some(at).filter(|_| is_rate);
        }
    }
}

/// Above the sums a half-known label is a product's name, a bare "amount" is a total only where nothing else is,
/// and a "tax" nearly as large as the bill is its base.
fn correct_by_size(sheet: &Sheet, figures: &mut [Figure]) {
    let is_sum = |f: &&Figure| f.is(&SUMS);
    // A letter may give what is due above its items too.
    let heading = sheet.rows.iter().position(heads_items).filter(|_| sheet.is_letter).unwrap_or(0);
    let mut sums = figures.iter().filter(is_sum).filter(|f| f.label.is_plain()).map(Figure::row);
    let first_sum = sums.clone().find(|row| *row >= heading).or(sums.next()).unwrap_or(0);
    let is_on_top = |row: usize| row < heading && first_sum > heading;
    let first_total = figures.iter().find(|f| f.role == Role::Total).map_or(0, Figure::row);
    let largest = figures.iter().filter(is_sum).map(Figure::size).max().unwrap_or(Decimal::MAX);
    let has_outright = figures.iter().any(|f| is_outright(f) && f.label.is_plain() && !f.value.is_zero());
    let first_tax = figures.iter().find(|f| f.role == Role::Tax && f.label.is_plain()).map_or(0, Figure::row);
    let (mut adjusted_row, mut had_sum) = (None, false);
    for figure in figures {
        had_sum |= figure.is(&SUMS) && figure.label.is_plain();
        let has_rate = sheet.rows[figure.row()].has_percent();
        let is_dated = !sheet.rows[figure.row()].dates.is_empty();
        // Some tills print the card before the subtotal.
        let is_known = figure.role == Role::Payment && figure.size() == largest
            || figure.is(&[Role::Tip, Role::Charge]) && has_rate;
        let is_among_sums = is_known || is_on_top(figure.row()) && had_sum;
        let is_product = figure.row() < first_sum && !figure.label.is_plain() && !is_among_sums;
        let is_bare = !is_outright(figure) && !figure.label.has(Term::Gross) && has_outright;
        let is_last_of_sums = figure.label.has(Term::Gross)
            && !has_outright
            && sheet.rows[figure.row()].phrase.has(Term::Net)
            && figure.size() == largest;
        figure.role = match figure.role {
            Role::Tax if adjusted_row == Some(figure.row()) => Role::Unlabelled,
            Role::Tax if figure.size() == largest && figure.label.position(&[Term::Total]) == Some(0) => Role::Total,
            Role::Tax if figure.size() * Decimal::TWO > largest => Role::TaxBase,
            // Nothing is paid before its tax is known.
            Role::Payment
                if is_product
                    && figure.row() < first_tax.min(first_sum)
                    && first_tax <= first_sum
                    && !sheet.is_letter =>
            {
                Role::Unlabelled
            }
            Role::Payment if has_rate && figure.value < Decimal::ZERO => Role::Discount,
            // "6%  Amount 10.00" and "VAT inclusive at 6%  0.60" are about one tax.
            Role::Total if has_rate && is_last_of_sums => Role::Total,
            Role::Total if has_rate && !is_outright(figure) && sheet.rows[figure.row()].phrase.has(Term::Tax) => {
                Role::TaxBase
            }
            Role::Total
                if has_rate && figure.label.has_only(&[Term::Gross]) && figure.size() * Decimal::TWO < largest =>
            {
                Role::Tax
            }
            // "After 22 June please pay" is with a fee for being late.
            Role::Total if is_dated && figure.label.has(Term::After) && figure.label.has(Term::Due) => Role::Aside,
            Role::Total if is_bare => Role::Unlabelled,
            Role::Discount | Role::Tax | Role::TaxTable | Role::Total | Role::Previous | Role::Subtotal => figure.role,
            Role::Payment if figure.label.has(Term::Voucher) && figure.row() < first_total => Role::Discount,
            // "Bag credit" among a till's items.
            Role::Payment
                if figure.value < Decimal::ZERO && is_product && !sheet.is_letter && figure.size() < Decimal::ONE =>
            {
                Role::Discount
            }
            Role::Deposit | Role::Payment | Role::Withheld if figure.value < Decimal::ZERO => figure.role,
            Role::Deposit if figure.label.has(Term::Due) => figure.role,
            _ if is_product => Role::Unlabelled,
            role => role,
        };
        adjusted_row = figure.is(&[Role::Discount, Role::Charge]).then_some(figure.row()).or(adjusted_row);
    }
}

fn is_outright(figure: &Figure) -> bool {
    figure.is(&[Role::Total, Role::Due])
        && figure.label.has_any(&[Term::Total, Term::Due, Term::Current, Term::Tax, Term::Invoice])
}

/// Some invoices end in one wide table of their taxes, whose last column has the total alone.
fn find_total_in_column(sheet: &Sheet, figures: &mut [Figure]) {
    if figures.iter().any(|figure| figure.is(&[Role::Total, Role::Due]) && figure.label.is_plain()) {
        return;
    }
    let heading_of = |figure: &Figure| {
        let rows = (figure.row().saturating_sub(MAX_HEADING_ROWS)..figure.row()).rev();
        let headings = rows.filter(|row| sheet.rows[*row].numerals.iter().all(|numeral| numeral.percent));
        let cell = headings.filter_map(|row| sheet.cell_above(row + 1, sheet.region(&figure.span), 1)).next()?;
        let is_last = sheet.rows[cell.span.row].cells.last().is_some_and(|last| last.span == cell.span);
        let ends_column = sheet.cell_of(&figure.span).and_then(|own| sheet.cell_below(own)).is_none_or(|below| {
            !sheet.rows[below.span.row]
                .numerals
                .iter()
                .any(|n| n.decimals == 2 && below.span.range.contains(&n.range.start))
        });
        let is_sum = [&cell.phrase, &sheet.rows[figure.row()].phrase]
            .iter()
            .any(|label| label.has_any(&[Term::Total, Term::Due]));
        let is_total = matches!(role_of(&cell.phrase), Role::Total | Role::Due) && is_sum;
        (is_total && is_last && ends_column && cell.phrase.is_plain() && !heads_items(&sheet.rows[cell.span.row]))
            .then(|| cell.phrase.clone())
    };
    // A smaller amount under "total" is the sum of the taxes.
    let largest = figures.iter().filter(|f| f.role != Role::Aside).map(Figure::size).max().unwrap_or_default();
    for figure in figures.iter_mut().filter(|figure| figure.role == Role::TaxTable && figure.size() == largest) {
        if let Some(label) = heading_of(figure) {
            (figure.role, figure.label) = (role_of(&label), label);
        }
    }
}

/// "Rounded 27.80" is the result, and not the step.
fn find_rounded_total(figures: &mut [Figure]) {
    for at in 1..figures.len() {
        let (sum, size) = (figures[at - 1].size(), figures[at].size());
        let is_result = (sum - size).abs() < Decimal::ONE.min(sum / Decimal::TEN);
        let follows_step = figures[at - 1].role == Role::Rounding && sum < cash::COMMON_STEP && size > Decimal::ONE;
        let follows_sum = figures[at - 1].is(&[Role::Total, Role::Due]) && is_result;
        let subtotal = figures[..at].iter().rev().take(MAX_CATEGORIES).find(|f| f.role == Role::Subtotal);
        let is_over_subtotal = figures[at].label.has(Term::Amount) && subtotal.is_some_and(|sum| sum.size() < size);
        if figures[at].role == Role::Rounding && (follows_sum || follows_step || is_over_subtotal) {
            figures[at].role = Role::Total;
        }
    }
}

/// Some tills print the step and the rounded total under the sum, with no labels.
fn find_bare_rounding(figures: &mut [Figure]) {
    for at in 2..figures.len() {
        let [sum, step, result] = &mut figures[at - 2..=at] else { continue };
        let is_bare = step.label.says_nothing() && result.label.says_nothing() && step.row() < result.row();
        let is_rounded =
            (result.size() - sum.size()).abs() == step.size() && (result.size() % cash::COMMON_STEP).is_zero();
        if sum.role == Role::Total && is_bare && is_rounded && !step.value.is_zero() && step.size() < cash::COMMON_STEP
        {
            (step.role, result.role, result.label) = (Role::Rounding, Role::Total, sum.label.clone());
        }
    }
}

/// "Food taxable VAT 12%" is the tax itself where every row from the subtotal on adds up to the total.
fn find_taxes_called_taxable(figures: &mut [Figure]) {
    let Some(start) = figures.iter().rposition(|figure| figure.role == Role::Subtotal) else { return };
    let Some(length) = figures[start..].iter().position(|figure| figure.role == Role::Total) else { return };
    let (steps, [total, ..]) = figures[start..].split_at_mut(length) else { return };
    if steps.iter().map(|step| step.value).sum::<Decimal>() == total.value {
        let taxes = steps.iter_mut().filter(|step| step.role == Role::TaxBase && step.label.has(Term::Tax));
        taxes.for_each(|tax| tax.role = Role::Tax);
    }
}

/// Some tills print after each rate of tax what was sold at it. Those rows add up to the total.
fn find_bases_called_tax(sheet: &Sheet, figures: &mut [Figure]) {
    let Some(at) = figures.iter().rposition(|figure| figure.role == Role::Total) else { return };
    let is_rated = |f: &Figure| f.is(&[Role::Tax, Role::TaxBase]) && sheet.rows[f.row()].has_percent();
    let [total, below @ ..] = &mut figures[at..] else { return };
    if below.iter().all(is_rated) && below.iter().map(|figure| figure.value).sum::<Decimal>() == total.value {
        below.iter_mut().for_each(|figure| figure.role = Role::TaxBase);
    }
}

/// A faint total is one digit away from a sum that clear figures come to, and that was paid, perhaps after rounding.
fn set_misread_total_aside(figures: &mut [Figure]) {
    let clear = |role: Role| figures.iter().filter(move |f| f.role == role && f.confidence >= LEGIBLE);
    let rounding = clear(Role::Rounding).next().map_or(Decimal::ZERO, |step| step.value);
    let in_table = clear(Role::TaxTable).map(Figure::size).sum();
    let taxed =
        clear(Role::Subtotal).next_back().map(|sum| sum.size() + clear(Role::Tax).map(Figure::size).sum::<Decimal>());
    let rounded = clear(Role::Subtotal).next_back().map(Figure::size).filter(|_| !rounding.is_zero());
    let paid = payments::settlements(figures);
    let is_paid = |sum: &Decimal| paid.contains(&(sum + rounding)) && clear(Role::Payment).next().is_some();
    let Some(sum) = [Some(in_table), taxed, rounded].into_iter().flatten().find(is_paid) else { return };
    let is_near = |size: Decimal| {
        let digits_off = |right: Decimal| strsim::hamming(&size.to_string(), &right.to_string()).unwrap_or(usize::MAX);
        digits_off(sum).min(digits_off(sum + rounding)) == 1
    };
    let faint = figures.iter_mut().filter(|f| f.role == Role::Total && f.confidence < LEGIBLE && is_near(f.size()));
    faint.for_each(|total| total.role = Role::Aside);
}

/// Where a commission leads from a gross amount down to a net one, the net amount is what is billed.
fn take_off_commission(figures: &mut [Figure]) {
    let Some(at) = figures.iter().rposition(|f| f.label.has(Term::Commission) && !f.value.is_zero()) else { return };
    let (above, [commission, below @ ..]) = figures.split_at_mut(at) else { return };
    let Some(gross) = above.last_mut().filter(|gross| gross.is(&SUMS)) else { return };
    let is_rest = |net: &&mut Figure| net.is(&SUMS) && net.size() + commission.size() == gross.size();
    let mut rest = below.iter_mut().filter(|figure| !figure.value.is_zero());
    let Some(net) = rest.next().filter(is_rest) else { return };
    (gross.role, commission.role) = (Role::Subtotal, Role::Discount);
    if net.role == Role::Net && rest.next().is_none_or(|next| !next.is(&[Role::Tax, Role::TaxTable])) {
        net.role = Role::Total;
    }
}

/// The last rows of the items may repeat their sum, whole or by category, under labels that we do not know.
fn find_sums_of_items(sheet: &Sheet, figures: &mut [Figure]) {
    let is_item = |figure: &Figure| {
        figure.is(&[Role::Unlabelled, Role::Discount])
            || !figure.label.is_plain() && !figure.is(&[Role::Tax, Role::Charge]) && !figure.is(&SUMS)
    };
    let end = figures.iter().position(|figure| !is_item(figure)).unwrap_or_default();
    let largest = figures.iter().filter(|figure| figure.is(&SUMS)).map(Figure::size).max();
    let mut items: Vec<&mut Figure> = rows(&mut figures[..end]).filter_map(<[Figure]>::last_mut).collect();
    items.retain(|item| {
        sheet.rows[item.row()].cells.len() > 1
            || sheet.rows[item.row()].numerals.len() == 1 && sheet.rows[item.row()].phrase.says_nothing()
    });
    let amount = |item: &&mut Figure| if item.role == Role::Discount { -item.size() } else { item.value };
    // Items can add up to each other by chance, but then the bill is twice as large.
    let is_whole = |sum: Decimal| largest.is_some_and(|largest| largest * Decimal::TWO < sum * Decimal::from(3));
    let mut sums = vec![Decimal::ZERO];
    items.iter().for_each(|item| sums.push(sums[sums.len() - 1] + amount(item)));
    let ends = (0..=items.len()).rev().take(MAX_UNKNOWN_STEPS + 1);
    let mut runs = ends.flat_map(|end| (2..end).rev().take(MAX_CATEGORIES).map(move |first| first..end));
    if let Some(run) = runs.find(|run| sums[run.end] == sums[run.start] * Decimal::TWO && is_whole(sums[run.start])) {
        let role = if run.len() == 1 { Role::Subtotal } else { Role::Aside };
        items[run].iter_mut().for_each(|sum| sum.role = role);
    }
}

/// A card slip calls the bill its amount or its base.
fn find_sum_before_tip(figures: &mut [Figure]) {
    let mut ends = rows(figures).filter_map(<[Figure]>::last_mut);
    if let (Some(sum), Some(tip), Some(total)) = (ends.next(), ends.next(), ends.next())
        && (tip.role, total.role) == (Role::Tip, Role::Total)
        && sum.is(&[Role::Unlabelled, Role::TaxBase])
        && sum.label.is_plain()
    {
        sum.role = Role::Subtotal;
    }
}

/// A bare "amount" is the subtotal where the next row leads from it to the total.
fn find_bare_subtotal(figures: &mut [Figure]) {
    for at in 2..figures.len() {
        let [sum, step, total] = &mut figures[at - 2..=at] else { continue };
        let is_bare = sum.role == Role::Unlabelled && sum.label.has(Term::Amount) && sum.label.is_plain();
        let leads_on = step.is(&[Role::Tax, Role::Tip]) && sum.size() + step.size() == total.size();
        if is_bare && leads_on && total.role == Role::Total && sum.row() < step.row() {
            sum.role = Role::Subtotal;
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

/// At a till, a deposit that is added before the subtotal is on a bottle. So is a small one before the total.
fn unlabel_bottle_deposits(figures: &mut [Figure]) {
    let first = |role: Role| figures.iter().position(|figure| figure.role == role).unwrap_or_default();
    let (subtotal, total) = (first(Role::Subtotal), first(Role::Total));
    let is_on_bottle = |at: usize, deposit: Decimal| at < subtotal || at < total && deposit <= Decimal::ONE;
    let deposits = figures
        .iter_mut()
        .enumerate()
        .filter(|(at, f)| f.role == Role::Deposit && f.value > Decimal::ZERO && is_on_bottle(*at, f.value));
    let deposits = deposits.map(|(_, figure)| figure);
    deposits.for_each(|figure| figure.role = Role::Unlabelled);
}
