//! What the table knew when a document was decided. The audit record keeps it for replay.

use serde::{Deserialize, Serialize};

use crate::country::Country;
use crate::money::Currency;

/// What a reviewer confirmed for a vendor.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ConfirmedVendor {
    pub name: Option<String>,
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    pub category: Option<String>,
}
