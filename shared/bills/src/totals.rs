//! What the bill's own sums say about its structure. No charge is dropped because a sum fails.

use countersign_rules::proposal::Printed;
use countersign_rules::telecom::PrintedCharge;
use rust_decimal::Decimal;

use crate::charges::{Entry, sum, sums};
use crate::lines::Line;
use crate::walk::Loose;
use crate::words::{BALANCE, SERVICE_CHARGES, SUBTOTAL, WHOLE_BILL};

const MAX_TAX_ROWS: usize = 20;

/// Where every line is billed in two places with the same sum, one of them is an overview of the other.
pub fn drop_overview(lines: &mut [Line]) {
    let charged = || lines.iter().filter(|line| !line.charges.is_empty());
    let rows_of = |place: fn(&Line) -> Option<usize>| {
        let rows = charged().map(|line| {
            let (overview, details): (Vec<_>, Vec<_>) =
                line.charges.iter().partition(|(at, _)| Some(*at) == place(line));
            let [overview_sums, detail_sums] =
                [&overview, &details].map(|part| sums(part.iter().map(|(_, entry)| entry)));
            (!details.is_empty() && overview_sums.iter().any(|sum| detail_sums.contains(sum))).then_some(overview.len())
        });
        Some((rows.sum::<Option<usize>>()?, place))
    };
    let first: fn(&Line) -> Option<usize> = |line| line.charges.first().map(|(at, _)| *at);
    let last: fn(&Line) -> Option<usize> = |line| line.charges.last().map(|(at, _)| *at);
    if let Some((_, place)) = [first, last].into_iter().filter_map(rows_of).min_by_key(|(rows, _)| *rows) {
        for line in lines {
            let overview = place(line);
            line.charges.retain(|(at, _)| Some(*at) != overview);
        }
    }
}

/// The subtotal, and the loose amounts that are charges on the account and not a summary of the lines.
pub fn reconcile(lines: &[Line], loose: &[Loose]) -> (Option<Printed>, Vec<PrintedCharge>) {
    let of_lines = sums(lines.iter().flat_map(Line::entries));
    let entries = || loose.iter().map(|loose| &loose.entry);
    let is_charge = |entry: &&Entry| {
        !entry.is_total
            && !entry.is_tax()
            && !entry.label().has(BALANCE)
            && !of_lines.contains(&entry.amount)
            && !entry.amount.is_zero()
    };
    let part = |in_details: bool| {
        loose.iter().filter(move |loose| loose.in_details == in_details).map(|loose| &loose.entry).filter(is_charge)
    };
    let of_account = |entry: &&Entry| entry.label().has(WHOLE_BILL) || entry.amount.is_sign_negative();
    let readings: [Vec<&Entry>; 4] = [
        part(true).collect(),
        part(false).collect(),
        part(true).filter(of_account).collect(),
        part(false).filter(of_account).collect(),
    ];

    let taxes: Vec<Decimal> = entries().filter(|entry| entry.is_tax()).map(|entry| entry.amount).collect();
    let makes_a_total = |net: Decimal| {
        let runs = (0..taxes.len()).flat_map(|first| {
            taxes[first..].iter().take(MAX_TAX_ROWS).scan(net, |sum, tax| Some(*sum + tax).inspect(|next| *sum = *next))
        });
        let mut grosses = runs.chain([net]);
        grosses.any(|gross| entries().any(|entry| entry.amount == gross))
    };
    let adds_up = |charges: &Vec<&Entry>| {
        !charges.is_empty() && of_lines.iter().any(|of_lines| makes_a_total(of_lines + sum(charges.iter().copied())))
    };
    let account = readings.into_iter().find(adds_up).unwrap_or_default();

    let net = of_lines[0] + sum(account.iter().copied());
    let has_amount =
        |amount: Decimal| entries().filter(move |entry| entry.amount == amount && !entry.label().has(BALANCE));
    let named =
        |list: &'static str| entries().filter(move |entry| entry.label().has(list)).max_by_key(|entry| entry.amount);
    let is_of_one_line =
        |entry: &&Entry| lines.len() > 1 && lines.iter().any(|line| entry.amount <= sum(line.entries()));
    let subtotal = [net, of_lines[0], of_lines[1]]
        .into_iter()
        .flat_map(has_amount)
        .next()
        .or_else(|| named(SUBTOTAL).filter(|entry| !is_of_one_line(entry)))
        .or_else(|| named(SERVICE_CHARGES).filter(|_| !makes_a_total(net)));
    (subtotal.map(|entry| entry.printed.clone()), account.into_iter().map(Entry::charge).collect())
}
