//! One row for each entry, for a spreadsheet.

use countersign_rules::chart::Chart;
use countersign_rules::entry::Account;
use countersign_rules::ledger::LedgerEntry;

use super::sheet::{self, maybe, text, value};

/// Without it, Excel reads the file in the system's old code page.
const BYTE_ORDER_MARK: char = '\u{feff}';

#[rustfmt::skip]
const HEADER: [&str; 20] = [
    "entry", "posted", "date", "due_date", "type", "vendor", "number", "category", "account",
    "amount", "currency", "recoverable_tax", "paid", "payable", "printed_amount", "printed_currency", "rate_date",
    "by", "reason", "document",
];

pub(super) fn write(entries: &[LedgerEntry], chart: &Chart) -> String {
    let rows = entries.iter().map(|posted| {
        let (entry, signature) = (&posted.entry, posted.signature.as_ref());
        [
            value(posted.reference()),
            value(entry.posted),
            value(entry.date),
            maybe(entry.due_date.map(value)),
            value(if entry.is_reversal { "reversal" } else { "booking" }),
            text(&entry.vendor),
            maybe(entry.number.as_ref().map(text)),
            text(&entry.category),
            maybe(chart.name(Account::Expense, entry).map(text)),
            value(entry.total.amount()),
            value(entry.total.currency()),
            value(entry.amount_in(Account::RecoverableTax)),
            value(entry.credit_in(Account::Paid)),
            value(entry.credit_in(Account::Payable)),
            value(entry.printed.amount()),
            value(entry.printed.currency()),
            maybe(entry.rate.map(|rate| value(rate.day))),
            maybe(signature.map(|signature| text(&signature.by))),
            maybe(signature.and_then(|signature| signature.reason.as_ref()).map(text)),
            value(&posted.document),
        ]
    });
    format!("{BYTE_ORDER_MARK}{}", sheet::write(HEADER, rows))
}
