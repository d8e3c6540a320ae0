//! What is owed: to vendors by age, and to employees.

use std::collections::BTreeMap;

use countersign_books::Books;
use countersign_books::index::{self, Figure};
use countersign_books::open_items::{self, OpenItem};
use countersign_core::days::days_between;
use countersign_core::ids::DocumentId;
use countersign_core::money::{Currency, Money};
use futures::TryStreamExt;
use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Serialize;

use crate::error::EngineError;
use crate::lookup;

/// How long past its due date. A document with none is due on its own date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Age {
    #[serde(rename = "not_due")]
    NotDue,
    #[serde(rename = "1_to_30")]
    Month,
    #[serde(rename = "31_to_60")]
    TwoMonths,
    #[serde(rename = "61_to_90")]
    ThreeMonths,
    #[serde(rename = "over_90")]
    Older,
}

impl Age {
    pub const ALL: [Self; 5] = [Self::NotDue, Self::Month, Self::TwoMonths, Self::ThreeMonths, Self::Older];

    /// The first and the last due day that have this age on the day `on`.
    fn days(self, on: Date) -> (Option<Date>, Option<Date>) {
        let ago = |days: i32| Some(on.saturating_sub(days.days()));
        match self {
            Self::NotDue => (ago(0), None),
            Self::Month => (ago(30), ago(1)),
            Self::TwoMonths => (ago(60), ago(31)),
            Self::ThreeMonths => (ago(90), ago(61)),
            Self::Older => (None, ago(91)),
        }
    }

    fn of(due: Date, on: Date) -> Self {
        Self::ALL.into_iter().find(|age| age.days(on).0.is_some_and(|first| first <= due)).unwrap_or(Self::Older)
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::NotDue => "Not due",
            Self::Month => "1–30 days",
            Self::TwoMonths => "31–60 days",
            Self::ThreeMonths => "61–90 days",
            Self::Older => "Over 90 days",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Payables {
    pub currency: Currency,
    pub total: Decimal,
    /// The day from which the ages count.
    pub on: Date,
    pub ages: BTreeMap<Age, Decimal>,
    /// The earliest due first. An open credit note is negative.
    pub documents: Vec<Payable>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Payable {
    pub id: DocumentId,
    pub vendor: String,
    pub number: Option<String>,
    pub date: Date,
    pub due_date: Option<Date>,
    pub days_overdue: i64,
    pub age: Age,
    pub home_total: Decimal,
    pub payable: Decimal,
    /// Where it stands in the list.
    #[serde(skip)]
    pub place: String,
}

impl Payable {
    fn of(item: OpenItem, on: Date) -> Self {
        let (due, place) = (item.due(), item.place());
        let OpenItem { id, vendor, number, date, due_date, total, owed, .. } = item;
        let (days_overdue, age) = (days_between(due, on).max(0), Age::of(due, on));
        let (home_total, payable) = (total.amount(), owed.to_vendor);
        Self { id, vendor, number, date, due_date, days_overdue, age, home_total, payable, place }
    }
}

/// A page of those of one age, or of any, and how many those are on all pages. The sums are from the totals.
pub async fn payables_page(
    books: &Books,
    on: Date,
    (age, after): (Option<Age>, Option<&str>),
    most: usize,
) -> Result<(Payables, usize), EngineError> {
    let (currency, totals) =
        (lookup::policy(books).await?.currency, index::totals(books, Age::Older.days(on).1).await?);
    let sum = |(first, last)| Money::new(totals.sum(&Figure::Payable, first, last), currency).amount();
    let (total, ages) = (sum((None, None)), Age::ALL.map(|age| (age, sum(age.days(on)))).into());
    let (first, last) = age.map(|age| age.days(on)).unwrap_or_default();
    let items = open_items::payable_page(books, (first, last), after, most).await?;
    let documents = items.into_iter().map(|item| Payable::of(item, on)).collect();
    Ok((Payables { currency, total, on, ages, documents }, totals.count(&Figure::Unpaid, first, last)))
}

/// All of them, and their sums.
pub async fn payables(books: &Books, on: Date) -> Result<Payables, EngineError> {
    let currency = lookup::policy(books).await?.currency;
    let items = open_items::payable(books);
    let documents: Vec<Payable> = items.map_ok(|item| Payable::of(item, on)).try_collect().await?;
    let sum = |age: Option<Age>| {
        let of_age = documents.iter().filter(|payable| age.is_none_or(|age| payable.age == age));
        Money::new(of_age.map(|payable| payable.payable).sum(), currency).amount()
    };
    Ok(Payables { currency, total: sum(None), on, ages: Age::ALL.map(|age| (age, sum(Some(age)))).into(), documents })
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claims {
    pub currency: Currency,
    pub total: Decimal,
    /// By name.
    pub employees: Vec<Employee>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Employee {
    pub name: String,
    pub total: Decimal,
    /// Oldest first.
    pub documents: Vec<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Claim {
    pub id: DocumentId,
    pub vendor: String,
    pub date: Date,
    pub amount: Decimal,
}

pub async fn claims(books: &Books) -> Result<Claims, EngineError> {
    claims_with(books, open_items::claims(books).await?).await
}

/// All that each employee is owed, and of their documents those among `items`.
pub async fn claims_with(books: &Books, mut items: Vec<OpenItem>) -> Result<Claims, EngineError> {
    let (currency, totals) = (lookup::policy(books).await?.currency, index::totals(books, None).await?);
    items.sort_by(|one, other| (one.date, &one.id).cmp(&(other.date, &other.id)));
    let mut employees: BTreeMap<String, Employee> = BTreeMap::new();
    let named = |name: &str| Employee { name: name.to_owned(), total: Decimal::ZERO, documents: Vec::new() };
    for OpenItem { id, vendor, date, owed, .. } in items {
        for (name, amount) in owed.to_employees {
            let employee = employees.entry(name.to_lowercase()).or_insert_with(|| named(&name));
            employee.documents.push(Claim { id: id.clone(), vendor: vendor.clone(), date, amount });
        }
    }
    for (name, owed) in totals.owed_to_employees() {
        employees.entry(name.to_lowercase()).or_insert_with(|| named(name)).total += owed;
    }
    let money = |amount| Money::new(amount, currency).amount();
    let employees = Vec::from_iter(employees.into_values().map(|it| Employee { total: money(it.total), ..it }));
    Ok(Claims { currency, total: money(employees.iter().map(|employee| employee.total).sum()), employees })
}
