//! The part of a proposal that only a telecom bill has.

use serde::{Deserialize, Serialize};

use crate::proposal::Printed;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintedBill {
    pub account: Option<Printed>,
    pub period_start: Option<Printed>,
    pub period_end: Option<Printed>,
    /// This period's charges, before tax.
    pub subtotal: Option<Printed>,
    /// Charges on the account, which belong to no phone line.
    pub account_charges: Vec<PrintedCharge>,
    pub services: Vec<PrintedService>,
}

/// One phone line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintedService {
    pub number: Printed,
    pub charges: Vec<PrintedCharge>,
    /// With its unit, as in `5.70 GB`.
    pub data_used: Option<Printed>,
    pub minutes_used: Option<Printed>,
    pub total: Option<Printed>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PrintedCharge {
    pub description: Printed,
    pub amount: Printed,
}
