//! The things that are counted or summed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use countersign_core::reason::Code;
use countersign_rules::decide::Outcome;
use countersign_rules::entry::Entry;
use countersign_rules::part::Part;
use countersign_rules::tax_return::{Basis, Taxed};
use jiff::civil::Date;
use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};

use crate::tasks::Cause;

/// A figure of a month is dated on its first day, so ask for those in whole months.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Figure {
    // These have no date.
    Are(Outcome),
    Tasks(Cause),
    SplitFiles,
    OpenChecks,
    ModelCalls,
    InputTokens,
    OutputTokens,
    /// An employee, by the name as it was typed.
    OwedTo(String),

    // By the month of arrival.
    Arrived,
    Automatic,
    WentToReview(Code),
    StillInReview(Code),
    FoundRight,
    FoundWrong,

    // By the month of posting: of one category, or of all.
    Entries(Option<String>),
    Spend(Option<String>),
    Tax(Option<String>),
    // By the month of posting, for the tax return.
    NetOn(Basis),
    TaxOn(Basis),

    /// By the day on the document, of those that have one.
    DatedTasks,
    // By the day on which it is due.
    Unpaid,
    Payable,
}

type Row = (Figure, Option<Date>, Decimal);

/// Each figure on its days, and under no day for all time. None is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<Row>", into = "Vec<Row>")]
pub struct Totals(BTreeMap<(Figure, Option<Date>), Decimal>);

impl Totals {
    pub fn sum(&self, figure: &Figure, first: Option<Date>, last: Option<Date>) -> Decimal {
        let from = |start: Bound<Date>| {
            let days =
                (start.map(|day| (figure.clone(), Some(day))), Bound::Included((figure.clone(), Some(Date::MAX))));
            self.0.range(days).map(|(_, amount)| amount).sum::<Decimal>()
        };
        // So that the years before the first day that is named need not be read.
        let ever = || self.0.get(&(figure.clone(), None)).copied().unwrap_or_default();
        first.map_or_else(ever, |first| from(Bound::Included(first)))
            - last.map_or(Decimal::ZERO, |last| from(Bound::Excluded(last)))
    }

    pub fn count(&self, figure: &Figure, first: Option<Date>, last: Option<Date>) -> usize {
        self.sum(figure, first, last).to_usize().unwrap_or_default()
    }

    pub fn count_all(&self, figure: &Figure) -> usize {
        self.count(figure, None, None)
    }

    pub fn figures(&self) -> BTreeSet<&Figure> {
        self.0.keys().map(|(figure, _)| figure).collect()
    }

    /// How many wait for each cause.
    pub fn tasks(&self) -> impl Iterator<Item = (&Cause, usize)> {
        self.figures().into_iter().filter_map(|figure| match figure {
            Figure::Tasks(cause) => Some((cause, self.count_all(figure))),
            _ => None,
        })
    }

    /// What was posted in these whole months.
    pub fn taxed(&self, first: Date, last: Date) -> impl Iterator<Item = (Basis, Taxed)> {
        let bases = self.0.keys().filter_map(|(figure, _)| match figure {
            Figure::NetOn(basis) | Figure::TaxOn(basis) => Some(*basis),
            _ => None,
        });
        let sums = BTreeSet::from_iter(bases).into_iter().map(move |basis| {
            let [net, tax] =
                [Figure::NetOn(basis), Figure::TaxOn(basis)].map(|it| self.sum(&it, Some(first), Some(last)));
            (basis, Taxed { net, tax })
        });
        sums.filter(|(_, sum)| !sum.net.is_zero() || !sum.tax.is_zero())
    }

    pub fn owed_to_employees(&self) -> impl Iterator<Item = (&str, Decimal)> {
        self.0.iter().filter_map(|((figure, _), amount)| match figure {
            Figure::OwedTo(name) => Some((name.as_str(), *amount)),
            _ => None,
        })
    }

    pub(super) fn of_entry(entry: &Entry) -> Self {
        let (mut totals, month, parts) = (Self::default(), Some(entry.posted.first_of_month()), entry.parts());
        let categories: BTreeSet<&String> = parts.iter().map(|part| &part.category).collect();
        for category in categories.into_iter().map(Some).chain([None]) {
            let own = || parts.iter().filter(|part| category.is_none_or(|category| part.category == *category));
            let tax: Decimal = own().map(|part| part.input_tax() + part.reverse_charge_tax()).sum();
            totals.add(Figure::Entries(category.cloned()), month, 1);
            totals.add(Figure::Spend(category.cloned()), month, own().map(Part::gross).sum::<Decimal>());
            totals.add(Figure::Tax(category.cloned()), month, tax);
        }
        for part in &parts {
            let basis = Basis::of(part, &entry.supply);
            totals.add(Figure::NetOn(basis), month, part.net);
            totals.add(Figure::TaxOn(basis), month, part.tax);
        }
        totals
    }

    pub(super) fn add(&mut self, figure: Figure, day: Option<Date>, amount: impl Into<Decimal>) {
        let key = (figure, day);
        let sum = self.0.remove(&key).unwrap_or_default().saturating_add(amount.into());
        if !sum.is_zero() {
            self.0.insert(key, sum);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn negated(self) -> Self {
        self.into_iter().map(|(figure, day, amount)| (figure, day, -amount)).collect()
    }

    /// What a commit adds names each amount once. This also counts the dated ones towards all time.
    pub(super) fn with_all_time(self) -> Self {
        let dated = self.clone().into_iter().filter(|(_, day, _)| day.is_some());
        self.into_iter().chain(dated.map(|(figure, _, amount)| (figure, None, amount))).collect()
    }
}

impl IntoIterator for Totals {
    type Item = Row;
    type IntoIter = std::vec::IntoIter<Row>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from(self).into_iter()
    }
}

impl Extend<Row> for Totals {
    fn extend<I: IntoIterator<Item = Row>>(&mut self, rows: I) {
        rows.into_iter().for_each(|(figure, day, amount)| self.add(figure, day, amount));
    }
}

impl FromIterator<Row> for Totals {
    fn from_iter<I: IntoIterator<Item = Row>>(rows: I) -> Self {
        let mut totals = Self::default();
        totals.extend(rows);
        totals
    }
}

impl From<Vec<Row>> for Totals {
    fn from(rows: Vec<Row>) -> Self {
        rows.into_iter().collect()
    }
}

impl From<Totals> for Vec<Row> {
    fn from(totals: Totals) -> Self {
        totals.0.into_iter().map(|((figure, day), amount)| (figure, day, amount)).collect()
    }
}
