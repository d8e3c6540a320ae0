//! What reviewers confirmed about a vendor, which holds for its later documents.
//!
//! A vendor's record is under the key of its name in the books. Its tax number, and a name that a
//! reviewer replaced, have records that lead there.

use countersign_core::country::Country;
use countersign_core::document::Document;
use countersign_core::money::Currency;
use countersign_core::names::{same_vendor, vendor_key};
use countersign_rules::corrections::{Correctable, Corrections};
use countersign_rules::facts::ConfirmedVendor;
use countersign_rules::policy::{Policy, category_name};
use countersign_rules::vendor::{is_read_as, sure_tax_number};
use countersign_store::{Record, StoreError, Transaction, key_part};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
struct Vendor {
    name: Option<String>,
    country: Option<Country>,
    currency: Option<Currency>,
    category: Option<String>,
}

impl Record for Vendor {
    const KIND: &'static str = "vendor";
}

/// A change to one record, kept so that it can be taken back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lesson {
    key: String,
    before: Vendor,
    after: Vendor,
}

/// A document as it was read, before any correction.
#[derive(Clone, Copy)]
pub struct AsRead<'a> {
    pub document: &'a Document,
    /// An e-invoice says which party is the seller, so its name identifies them.
    pub names_its_seller: bool,
}

pub fn key(name: &str) -> String {
    key_part(&vendor_key(name))
}

/// The distinct keys of a vendor's name and of that name as it was read.
pub(crate) fn keys(name: Option<&str>, as_read: Option<&str>) -> Vec<String> {
    let names = name.into_iter().chain(as_read).filter(|name| !vendor_key(name).is_empty());
    let mut keys: Vec<String> = names.map(key).collect();
    keys.dedup();
    keys
}

fn tax_key(read: AsRead<'_>, policy: &Policy) -> Option<String> {
    sure_tax_number(read.document, &policy.company).map(|number| format!("tax#{}", key_part(&number)))
}

async fn under(transaction: &mut Transaction, key: Option<String>) -> Result<Vendor, StoreError> {
    let Some(key) = key else { return Ok(Vendor::default()) };
    Ok(transaction.read(&key).await?.unwrap_or_default())
}

/// The record of the vendor who has this name in the books. One that only leads elsewhere says nothing of them.
async fn named(transaction: &mut Transaction, name: Option<&str>) -> Result<Vendor, StoreError> {
    let known = under(transaction, keys(name, None).pop()).await?;
    Ok(if known.name.as_ref().zip(name).is_none_or(|(kept, name)| same_vendor(kept, name)) {
        known
    } else {
        Vendor::default()
    })
}

/// Who a document is from, going by what was read.
struct Identity {
    /// As a reviewer gave it on an earlier document.
    name: Option<String>,
    was_replaced: bool,
}

async fn identify(transaction: &mut Transaction, read: AsRead<'_>, policy: &Policy) -> Result<Identity, StoreError> {
    let by_name = under(transaction, keys(read.document.vendor.as_deref(), None).pop()).await?.name;
    let is_sure = |name: &String| read.names_its_seller || is_read_as(read.document, name, &policy.company);
    let name = under(transaction, tax_key(read, policy)).await?.name.or(by_name.clone().filter(is_sure));
    Ok(Identity { was_replaced: name.is_none() && by_name.is_some(), name })
}

/// What is known of a document's vendor under `typed`, or else under the name that it has. A vendor
/// who is surely the same takes what is known along to a new name.
async fn known(
    transaction: &mut Transaction,
    read: AsRead<'_>,
    identity: &Identity,
    typed: Option<&str>,
    policy: &Policy,
) -> Result<Vendor, StoreError> {
    let so_far = named(transaction, identity.name.as_deref().or(read.document.vendor.as_deref())).await?;
    let Some(typed) = typed else { return Ok(so_far) };
    let is_same =
        read.names_its_seller || tax_key(read, policy).is_some() || is_read_as(read.document, typed, &policy.company);
    let own = named(transaction, Some(typed)).await?;
    Ok(if own == Vendor::default() && is_same { Vendor { name: None, ..so_far } } else { own })
}

/// What holds for a document's vendor. A name that is `typed` is taken as it is.
pub async fn confirmed(
    transaction: &mut Transaction,
    read: AsRead<'_>,
    typed: Option<&str>,
    policy: &Policy,
) -> Result<ConfirmedVendor, StoreError> {
    let identity = identify(transaction, read, policy).await?;
    let known = known(transaction, read, &identity, typed, policy).await?;
    let Identity { name, was_replaced } = identity;
    let is_misspelt = |category: &String| {
        let category = category_name(category);
        !policy.has_category(&category) && policy.misspelt(&category).is_some()
    };
    let misspelt_category = known.category.clone().filter(is_misspelt);
    let category = known.category.filter(|_| misspelt_category.is_none());
    Ok(ConfirmedVendor {
        name,
        country: known.country,
        currency: known.currency,
        category,
        was_replaced,
        misspelt_category,
    })
}

/// Keeps what a reviewer has just booked under the name `vendor`.
pub async fn learn(
    transaction: &mut Transaction,
    read: AsRead<'_>,
    vendor: Option<&str>,
    typed: &Corrections,
    policy: &Policy,
) -> Result<Vec<Lesson>, StoreError> {
    let Some(own_key) = keys(vendor, None).pop().filter(|_| typed.this_document_only != Some(true)) else {
        return Ok(Vec::new());
    };
    let mut lessons = Vec::new();
    let read_key = keys(read.document.vendor.as_deref(), None).pop().filter(|key| *key != own_key);
    let identity = identify(transaction, read, policy).await?;
    let known = known(transaction, read, &identity, vendor, policy).await?;
    let own = Vendor {
        name: typed.vendor.clone().or(known.name),
        country: typed.replace(Correctable::Country, &typed.country, known.country),
        currency: typed.currency.or(known.currency),
        category: typed.replace(Correctable::Category, &typed.category, known.category),
    };
    // Booked as it was read, a name that was once replaced is in doubt no more.
    teach(transaction, own_key, |known| *known = own, &mut lessons).await?;
    for key in tax_key(read, policy).into_iter().chain(read_key).filter(|_| typed.vendor.is_some()) {
        teach(transaction, key, |known| known.name = vendor.map(str::to_owned), &mut lessons).await?;
    }
    Ok(lessons)
}

async fn teach(
    transaction: &mut Transaction,
    key: String,
    change: impl FnOnce(&mut Vendor),
    lessons: &mut Vec<Lesson>,
) -> Result<(), StoreError> {
    let before: Vendor = transaction.read(&key).await?.unwrap_or_default();
    let mut after = before.clone();
    change(&mut after);
    if after != before {
        transaction.put(&key, &after)?;
        lessons.push(Lesson { key, before, after });
    }
    Ok(())
}

/// What was taught since stays.
pub async fn unlearn(transaction: &mut Transaction, lessons: &[Lesson]) -> Result<(), StoreError> {
    fn take_back<T: Clone + PartialEq>(known: &mut T, before: &T, after: &T) {
        if known == after {
            known.clone_from(before);
        }
    }
    for Lesson { key, before, after } in lessons {
        let restore = |known: &mut Vendor| {
            take_back(&mut known.name, &before.name, &after.name);
            take_back(&mut known.country, &before.country, &after.country);
            take_back(&mut known.currency, &before.currency, &after.currency);
            take_back(&mut known.category, &before.category, &after.category);
        };
        transaction.update(key, restore).await?;
    }
    Ok(())
}
