//! What the bill's own sums say about its structure. No charge is dropped because a sum fails.

use std::collections::HashSet;

use countersign_core::proposal::{Printed, PrintedCharge};
use rust_decimal::Decimal;

use super::charges::{Entry, sum, sums};
use super::lines::Line;
use super::walk::Loose;
use super::words::{BALANCE, SERVICE_CHARGES, SUBTOTAL, WHOLE_BILL};
use crate::taxes;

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
    let summary = Summary {
        of_lines: sums(lines.iter().flat_map(Line::entries)),
        taxes: loose.iter().map(|loose| &loose.entry).filter(|entry| entry.is_tax()).map(|tax| tax.amount).collect(),
        loose,
    };
    let account = summary.account_charges();
    let subtotal = summary.subtotal(lines, sum(account.iter().copied()));
    (subtotal.map(|entry| entry.printed.clone()), account.into_iter().map(Entry::charge).collect())
}

struct Summary<'a> {
    /// Without and with the lines' own taxes.
    of_lines: [Decimal; 2],
    taxes: Vec<Decimal>,
    loose: &'a [Loose],
}

impl<'a> Summary<'a> {
    fn entries(&self) -> impl Iterator<Item = &'a Entry> + use<'a> {
        self.loose.iter().map(|loose| &loose.entry)
    }

    /// What `net` comes to with no tax, and with each run of tax rows.
    fn grosses(&self, net: Decimal) -> HashSet<Decimal> {
        taxes::possible_sums(&self.taxes).map(|tax| net + tax).collect()
    }

    fn is_printed_with_tax(&self, net: Decimal) -> bool {
        let grosses = self.grosses(net);
        self.entries().any(|entry| grosses.contains(&entry.amount))
    }

    /// They may be listed after the lines, or only in the summary before them.
    fn account_charges(&self) -> Vec<&'a Entry> {
        let restated = self.of_lines.map(|sum| self.grosses(sum));
        let is_charge = |entry: &&Entry| {
            let is_sum = entry.is_total || restated.iter().any(|sums| sums.contains(&entry.amount));
            !is_sum && !entry.is_tax() && !entry.label().has(BALANCE) && !entry.amount.is_zero()
        };
        let readings = [(true, false), (false, false), (true, true), (false, true)].map(|(in_details, named_only)| {
            let part = self.loose.iter().filter(|loose| loose.in_details == in_details).map(|loose| &loose.entry);
            let is_named = |entry: &&Entry| entry.label().has(WHOLE_BILL) || entry.amount.is_sign_negative();
            part.filter(is_charge).filter(|entry| !named_only || is_named(entry)).collect::<Vec<_>>()
        });
        let adds_up = |charges: &Vec<&Entry>| {
            let extra = sum(charges.iter().copied());
            !charges.is_empty() && self.of_lines.iter().any(|of_lines| self.is_printed_with_tax(of_lines + extra))
        };
        readings.into_iter().find(adds_up).unwrap_or_default()
    }

    /// One that differs from the charges is given too, so that the reviewer sees both figures.
    fn subtotal(&self, lines: &[Line], of_account: Decimal) -> Option<&'a Entry> {
        let net = self.of_lines[0] + of_account;
        let equal = |amount| self.entries().find(|entry| entry.amount == amount && !entry.label().has(BALANCE));
        let named = |list| self.entries().filter(|entry| entry.label().has(list)).max_by_key(|entry| entry.amount);
        let is_of_one_line =
            |entry: &&Entry| lines.len() > 1 && lines.iter().any(|line| entry.amount <= sum(line.entries()));
        std::iter::once(net)
            .chain(self.of_lines)
            .find_map(equal)
            .or_else(|| named(SUBTOTAL).filter(|entry| !is_of_one_line(entry)))
            .or_else(|| named(SERVICE_CHARGES).filter(|_| !self.is_printed_with_tax(net)))
    }
}
