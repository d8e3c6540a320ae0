//! What reviewers confirmed about a vendor, which holds for its later documents.

use countersign_core::names::{same_vendor, vendor_key};
use countersign_rules::case::Paper;
use countersign_rules::facts::ConfirmedVendor;
use countersign_store::{Record, StoreError, Transaction, key_part};
use serde::{Deserialize, Serialize};

use crate::change::Change;

#[derive(Default, Serialize, Deserialize)]
struct Vendor(ConfirmedVendor);

impl Record for Vendor {
    const KIND: &'static str = "vendor";
}

pub(crate) fn key(name: &str) -> String {
    key_part(&vendor_key(name))
}

/// The distinct keys of a vendor's name and of that name as it was read.
pub(crate) fn keys(name: Option<&str>, as_read: Option<&str>) -> Vec<String> {
    let names = name.into_iter().chain(as_read).filter(|name| !vendor_key(name).is_empty());
    let mut keys: Vec<String> = names.map(key).collect();
    keys.dedup();
    keys
}

pub(crate) async fn confirmed(transaction: &mut Transaction, paper: Paper<'_>) -> Result<ConfirmedVendor, StoreError> {
    let name = paper.corrections.vendor.as_deref().or(paper.vendor_as_read());
    let Some(key) = keys(name, None).pop() else { return Ok(ConfirmedVendor::default()) };
    Ok(transaction.read::<Vendor>(&key).await?.unwrap_or_default().0)
}

/// Keeps the corrections that a reviewer has just booked.
pub(crate) async fn learn(transaction: &mut Transaction, change: &Change<'_>) -> Result<(), StoreError> {
    let (typed, document) = (&change.record.corrections, &change.record.decision.document);
    if typed.vendor.is_none() && typed.country.is_none() && typed.currency.is_none() && typed.category.is_none() {
        return Ok(());
    }
    // Where the reader took the buyer for the seller, that name is on every vendor's invoices.
    let our_names = change.decided.iter().flat_map(|decided| &decided.policy.company.names).chain(&document.buyer);
    let is_ours = |name: &str| our_names.clone().any(|ours| same_vendor(ours, name));
    for key in keys(document.vendor.as_deref(), change.vendor_as_read().filter(|name| !is_ours(name))) {
        let confirm = |Vendor(known): &mut Vendor| {
            known.name = typed.vendor.clone().or(known.name.take());
            known.country = typed.country.or(known.country);
            known.currency = typed.currency.or(known.currency);
            known.category = typed.category.clone().or(known.category.take());
        };
        transaction.update(&key, confirm).await?;
    }
    Ok(())
}
