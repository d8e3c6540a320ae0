//! What the table knew when a document was decided. The audit record keeps it for replay.

use serde::{Deserialize, Serialize};

use crate::country::Country;
use crate::duplicates::Holder;
use crate::exchange::Rate;
use crate::money::Currency;
use crate::orders::OrderFacts;
use crate::payee::PayeeFacts;
use crate::telecom::ContractFacts;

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
    /// `None` unless the document bills an account that has a contract.
    pub contract: Option<ContractFacts>,
}

/// What a reviewer confirmed for a vendor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConfirmedVendor {
    pub name: Option<String>,
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    pub category: Option<String>,
}
