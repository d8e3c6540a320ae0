//! A decision against its label, and the sums over a folder.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use countersign_books::evidence::Usage;
use countersign_core::names::{fold, vendor_key};
use countersign_core::reason::Code;
use countersign_engine::queries::report::Report;
use serde::Serialize;

use super::label::Label;

/// A booking with one of these misread is a wrong booking.
const BOOKED_FIELDS: [&str; 3] = ["total", "date", "currency"];
/// A shorter name would be found inside too many others.
const MIN_CONTAINED_NAME_CHARS: usize = 3;

#[derive(Serialize)]
pub struct Scored {
    pub file: String,
    /// Booked, or waiting for nothing but an exchange rate.
    pub booked: bool,
    pub wrong: bool,
    pub reasons: Vec<Code>,
    pub right: Vec<&'static str>,
    pub misread: Vec<Misread>,
    pub seconds: f64,
    #[serde(flatten)]
    pub usage: Usage,
    #[serde(skip)]
    bookable: bool,
}

#[derive(Serialize)]
pub struct Misread {
    field: &'static str,
    read: Option<String>,
    label: String,
}

impl fmt::Display for Misread {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}, labelled {}", self.field, self.read.as_deref().unwrap_or("not read"), self.label)
    }
}

impl Scored {
    pub fn new(label: &Label, report: &Report, usage: Usage, time: Duration) -> Self {
        let reasons: Vec<Code> = report.reasons.iter().map(|reason| reason.code).collect();
        let mut scored = Self {
            file: label.file.display().to_string(),
            booked: reasons.iter().all(|code| *code == Code::NoRate),
            wrong: false,
            reasons,
            right: Vec::new(),
            misread: Vec::new(),
            seconds: time.as_secs_f64(),
            usage,
            bookable: label.date.is_some() && label.total.is_some() && !label.never_book,
        };
        scored.compare("total", &report.total, &label.total, |read, total| {
            read == total || label.rounded_total == Some(*read)
        });
        scored.compare("date", &report.date, &label.date, PartialEq::eq);
        scored.compare("currency", &report.currency, &label.currency, PartialEq::eq);
        scored.compare("number", &report.number, &label.number, |read, number| fold(read) == fold(number));
        scored.compare("vendor", &report.vendor, &label.vendor, |read, vendor| {
            std::iter::once(vendor).chain(&label.trading_name).any(|name| same_name(read, name))
        });
        let misbooked = scored.misread.iter().any(|misread| BOOKED_FIELDS.contains(&misread.field));
        Self { wrong: scored.booked && (misbooked || label.never_book), ..scored }
    }

    fn compare<T: ToString>(
        &mut self,
        field: &'static str,
        read: &Option<T>,
        label: &Option<T>,
        agree: impl Fn(&T, &T) -> bool,
    ) {
        match (read, label) {
            (_, None) => {}
            (Some(read), Some(label)) if agree(read, label) => self.right.push(field),
            (_, Some(label)) => {
                self.misread.push(Misread { field, read: read.as_ref().map(T::to_string), label: label.to_string() });
            }
        }
    }
}

/// A label often holds a shorter or a longer form of the printed name.
fn same_name(one: &str, other: &str) -> bool {
    let (one, other) = (vendor_key(one), vendor_key(other));
    let holds = |long: &str, short: &str| short.chars().count() >= MIN_CONTAINED_NAME_CHARS && long.contains(short);
    one == other || holds(&one, &other) || holds(&other, &one)
}

#[derive(Default, Serialize)]
pub struct Share {
    pub count: usize,
    pub of: usize,
}

impl Share {
    fn add(&mut self, counts: bool) {
        self.count += usize::from(counts);
        self.of += 1;
    }
}

#[derive(Default, Serialize)]
pub struct Summary {
    /// For each field, among the documents that have a label for it.
    pub right: BTreeMap<&'static str, Share>,
    /// Among the documents whose date and total are labelled.
    pub booked: Share,
    pub wrong: usize,
    pub seconds: f64,
    #[serde(flatten)]
    pub usage: Usage,
    pub results: Vec<Scored>,
}

impl Summary {
    pub fn of(results: Vec<Scored>) -> Self {
        let mut summary = Self::default();
        for result in &results {
            let right = result.right.iter().map(|field| (*field, true));
            for (field, is_right) in right.chain(result.misread.iter().map(|misread| (misread.field, false))) {
                summary.right.entry(field).or_default().add(is_right);
            }
            if result.bookable {
                summary.booked.add(result.booked);
            }
            summary.wrong += usize::from(result.wrong);
            summary.seconds += result.seconds;
            summary.usage += result.usage;
        }
        Self { results, ..summary }
    }
}
