//! What the table knew when a document was decided. The audit record keeps it for replay.

use serde::{Deserialize, Serialize};

use crate::duplicates::Holder;
use crate::orders::OrderFacts;
use crate::payee::PayeeFacts;
use countersign_core::country::Country;
use countersign_core::exchange::Rate;
use countersign_core::money::Currency;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub vendor: ConfirmedVendor,
    pub rate: Option<Rate>,
    /// Other documents that hold one of this document's claims, and came first or are booked.
    pub same_number: Vec<Holder>,
    pub same_amount: Vec<Holder>,
    pub payee: PayeeFacts,
    /// `None` for a tenant that has imported no orders.
    pub orders: Option<OrderFacts>,
}

/// What a reviewer confirmed for a vendor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConfirmedVendor {
    pub name: Option<String>,
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    pub category: Option<String>,
    /// A reviewer replaced the name that was read, and nothing shows that this is the same seller.
    pub was_replaced: bool,
    /// The category that was remembered, where it looks like a misspelling of one in the policy.
    pub misspelt_category: Option<String>,
}
