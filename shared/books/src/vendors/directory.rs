//! The vendors as people list and edit them.

use std::collections::BTreeMap;
use std::future::ready;

use countersign_core::country::Country;
use countersign_core::money::Currency;
use countersign_core::sender::Senders;
use countersign_rules::part::Treatment;
use countersign_store::{Keys, StoreError, Transaction, until_settled};
use futures::{StreamExt, TryStreamExt};
use serde::Serialize;

use super::record::{TAX_PREFIX, Vendor, key, named, under};
use crate::books::Books;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Listed {
    pub name: String,
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    pub category: Option<String>,
    pub treatment: Option<Treatment>,
    pub tax_numbers: Vec<String>,
    /// Folded: those that a reviewer replaced with this name, and those that were merged into it.
    pub aliases: Vec<String>,
    pub senders: Vec<Senders>,
}

impl Listed {
    fn with(self, name: String, own: &Vendor) -> Self {
        let Vendor { country, currency, category, treatment, senders, .. } = own.clone();
        Self { name, country, currency, category, treatment, senders, ..self }
    }
}

/// By name. Reads every record.
pub async fn all(books: &Books) -> Result<Vec<Listed>, StoreError> {
    let records: BTreeMap<String, Vendor> = books.records().list(Keys::all()).try_collect().await?;
    let mut vendors: BTreeMap<String, Listed> = BTreeMap::new();
    for (own_key, record) in &records {
        let merged_on = |name: &&String| records.get(&key(name)).filter(|next| next.is_merged)?.name.as_ref();
        let names = std::iter::successors(Some(record.name.as_ref().unwrap_or(own_key)), merged_on);
        let Some(name) = names.take(records.len() + 1).last() else { continue };
        let listed = vendors.entry(key(name)).or_insert_with(|| Listed { name: name.clone(), ..Listed::default() });
        if let Some(number) = own_key.strip_prefix(TAX_PREFIX) {
            listed.tax_numbers.push(number.to_uppercase());
        } else if *own_key == key(name) {
            *listed = std::mem::take(listed).with(name.clone(), record);
        } else {
            listed.aliases.push(own_key.clone());
        }
    }
    Ok(vendors.into_values().collect())
}

/// The first `most` behind the one that is called `after`, without their tax numbers and aliases.
pub async fn page(books: &Books, after: Option<&str>, most: usize) -> Result<Vec<Listed>, StoreError> {
    let records = books.records().list::<Vendor>(Keys::all().after(after.map(key).as_deref()).expecting(most));
    let own = |(own_key, record): (String, Vendor)| {
        let name = record.name.clone().unwrap_or_else(|| own_key.clone());
        let is_own = own_key == key(&name) && !own_key.starts_with(TAX_PREFIX);
        ready(Ok(is_own.then(|| Listed::default().with(name, &record))))
    };
    records.try_filter_map(own).take(most).try_collect().await
}

/// Under its name or one of its aliases.
pub async fn get(books: &Books, name: &str) -> Result<Option<Listed>, StoreError> {
    let (wanted, vendors) = (key(name), all(books).await?);
    let by_name = vendors.iter().find(|listed| key(&listed.name) == wanted);
    Ok(by_name.or_else(|| vendors.iter().find(|listed| listed.aliases.contains(&wanted))).cloned())
}

/// Makes the record where there is none. Returns the vendor's name.
pub async fn set(
    transaction: &mut Transaction,
    name: &str,
    change: impl FnOnce(&mut Vendor),
) -> Result<String, StoreError> {
    let mut known = named(transaction, Some(name)).await?;
    let name = known.name.get_or_insert_with(|| name.to_owned()).clone();
    change(&mut known);
    transaction.put(&key(&name), &known).map(|()| name)
}

/// Whatever is read as `from`, or leads there, is booked as `into` from now on. What `into` has goes first.
pub async fn merge(transaction: &mut Transaction, from: &str, into: &str) -> Result<(), StoreError> {
    let old = named(transaction, Some(from)).await?;
    let old_name = old.name.clone().unwrap_or_else(|| from.to_owned());
    let new = named(transaction, Some(into)).await?;
    // Where `into` is the same name in another spelling, or one that was merged into this one, it is the name now.
    let is_same = new.name.as_deref().map_or(key(into), key) == key(&old_name);
    let name = new.name.clone().filter(|_| !is_same).unwrap_or_else(|| into.to_owned());
    let mut merged = Vendor { name: Some(name.clone()), ..new }.or(old);
    merged.former_names.retain(|former| key(former) != key(&name));
    if key(&old_name) != key(&name) {
        let lead = Vendor { name: Some(name.clone()), is_merged: true, ..Vendor::default() };
        transaction.put(&key(&old_name), &lead)?;
        merged.former_names.push(old_name);
    }
    under(transaction, Some(&key(&name))).await?;
    transaction.put(&key(&name), &merged)
}

/// Its bookings stay, and with them the accounts that they name.
pub async fn forget(books: &Books, vendor: &Listed) -> Result<(), StoreError> {
    let numbers = vendor.tax_numbers.iter().map(|number| format!("{TAX_PREFIX}{}", number.to_lowercase()));
    // Its own record goes last, so that a second try finds what the first left.
    for key in numbers.chain(vendor.aliases.iter().cloned()).chain([key(&vendor.name)]).collect::<Vec<_>>() {
        until_settled(|| async {
            let mut transaction = books.begin();
            transaction.delete::<Vendor>(&key).await?;
            transaction.commit().await
        })
        .await?;
    }
    Ok(())
}
