//! One small record for each purchase on which something is owed, so that no report reads what is settled.

use std::collections::BTreeMap;
use std::future::ready;

use countersign_core::ids::DocumentId;
use countersign_core::money::Money;
use countersign_rules::payment::Owed;
use countersign_store::{Keys, Record, StoreError, Transaction};
use futures::stream::{self, BoxStream};
use futures::{StreamExt, TryFutureExt, TryStreamExt};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::books::Books;
use crate::documents::{self, DocumentRecord};
use crate::format_1;

/// The lists that an item can be in. Each has its own copy, under its name, the due day and the id.
const PAYABLE: &str = "payable";
const CREDIT: &str = "credit";
const CLAIM: &str = "claim";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenItem {
    pub id: DocumentId,
    pub vendor: String,
    pub number: Option<String>,
    pub date: Date,
    pub due_date: Option<Date>,
    pub printed: Money,
    pub total: Money,
    pub owed: Owed,
}

impl Record for OpenItem {
    const KIND: &'static str = "open-item";
}

impl OpenItem {
    pub fn of(record: &DocumentRecord) -> Option<Self> {
        let (entry, owed) = (&record.booking.as_ref()?.entry, record.owed());
        (!owed.is_nothing()).then(|| Self {
            id: record.id.clone(),
            vendor: entry.vendor.clone(),
            number: entry.number.clone(),
            date: entry.date,
            due_date: entry.due_date,
            printed: entry.printed,
            total: entry.total,
            owed,
        })
    }

    /// A document with no due date is due on its own date.
    pub fn due(&self) -> Date {
        self.due_date.unwrap_or(self.date)
    }

    /// Where it stands in each list.
    pub fn place(&self) -> String {
        format!("{}#{}", self.due(), self.id)
    }

    fn keys(&self) -> Vec<String> {
        let Owed { to_vendor, to_employees } = &self.owed;
        let lists =
            [(PAYABLE, !to_vendor.is_zero()), (CREDIT, *to_vendor < Decimal::ZERO), (CLAIM, !to_employees.is_empty())];
        lists.into_iter().filter(|(_, holds)| *holds).map(|(list, _)| format!("{list}#{}", self.place())).collect()
    }
}

/// What vendors are owed or owe us. The earliest due first.
pub fn payable(books: &Books) -> BoxStream<'_, Result<OpenItem, StoreError>> {
    listed(books, Keys::starting_with(PAYABLE))
}

/// Of those, the first `most` that are due on these days, behind the place `after`.
pub async fn payable_page(
    books: &Books,
    (first, last): (Option<Date>, Option<Date>),
    after: Option<&str>,
    most: usize,
) -> Result<Vec<OpenItem>, StoreError> {
    let key = |rest: &str| format!("{PAYABLE}#{rest}");
    let [first, last] = [first, last].map(|day| key(&day.map(|day| day.to_string()).unwrap_or_default()));
    let keys = Keys::between(&first, &last).after(after.map(key).as_deref());
    listed(books, keys.expecting(most)).take(most).try_collect().await
}

pub async fn credit_notes(books: &Books) -> Result<Vec<OpenItem>, StoreError> {
    listed(books, Keys::starting_with(CREDIT)).try_collect().await
}

/// Those on which an employee is owed something.
pub async fn claims(books: &Books) -> Result<Vec<OpenItem>, StoreError> {
    listed(books, Keys::starting_with(CLAIM)).try_collect().await
}

/// Of those, the first `most` behind the place `after`.
pub async fn claims_page(books: &Books, after: Option<&str>, most: usize) -> Result<Vec<OpenItem>, StoreError> {
    let keys = Keys::starting_with(CLAIM).after(after.map(|place| format!("{CLAIM}#{place}")).as_deref());
    listed(books, keys.expecting(most)).take(most).try_collect().await
}

/// An item comes once for each list that it is in.
pub fn all(books: &Books) -> BoxStream<'_, Result<OpenItem, StoreError>> {
    listed(books, Keys::all())
}

/// Format 1 kept none, so until its books are upgraded, all their documents are read.
fn listed(books: &Books, keys: Keys) -> BoxStream<'_, Result<OpenItem, StoreError>> {
    let listing = async move {
        if format_1::is_upgraded(books).await? {
            return Ok(books.records().list(keys).map_ok(|(_, item)| item).boxed());
        }
        let items = documents::all(books).try_filter_map(|record| ready(Ok(OpenItem::of(&record))));
        let items: Vec<OpenItem> = items.try_collect().await?;
        let keyed = items.iter().flat_map(|item| item.keys().into_iter().map(|key| (key, item.clone())));
        Ok::<_, StoreError>(stream::iter(keys.pick(BTreeMap::from_iter(keyed))).map(Ok).boxed())
    };
    listing.try_flatten_stream().boxed()
}

/// `before` is the item as the change found it.
pub async fn keep_in_step(
    transaction: &mut Transaction,
    before: Option<OpenItem>,
    record: &DocumentRecord,
) -> Result<(), StoreError> {
    let now = OpenItem::of(record);
    if before == now {
        return Ok(());
    }
    for key in before.as_ref().map(OpenItem::keys).unwrap_or_default() {
        transaction.delete::<OpenItem>(&key).await?;
    }
    now.map_or(Ok(()), |item| item.keys().iter().try_for_each(|key| transaction.put(key, &item)))
}

pub(crate) async fn are_in_step(books: &Books, record: &DocumentRecord) -> Result<bool, StoreError> {
    let Some(item) = OpenItem::of(record) else { return Ok(true) };
    for key in item.keys() {
        if books.records().get::<OpenItem>(&key).await?.as_ref() != Some(&item) {
            return Ok(false);
        }
    }
    Ok(true)
}
