//! How every format words an entry and its day.

use countersign_core::country::Country;
use countersign_rules::chart::Chart;
use countersign_rules::entry::Entry;
use jiff::civil::Date;

/// Xero and QuickBooks read dates in the order of the company's region.
pub(super) fn regional(chart: &Chart, day: Date) -> String {
    day.strftime(if chart.country == Country::known(b"US") { "%m/%d/%Y" } else { "%d/%m/%Y" }).to_string()
}

/// What an entry is, in a few words.
pub(super) fn describe(entry: &Entry) -> String {
    let number = entry.number.iter().map(|number| format!(" {number}"));
    let foreign = (entry.printed.currency() != entry.total.currency()).then(|| format!(", {}", entry.printed));
    let dated = (entry.date != entry.posted).then(|| format!(", dated {}", entry.date));
    let reversal = entry.is_reversal.then(|| ", reversal".to_owned());
    [entry.vendor.clone()].into_iter().chain(number).chain(foreign).chain(dated).chain(reversal).collect()
}
