//! All that any line or box asks of a part, so that parts which share it can be summed beforehand.

use countersign_core::country::Country;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::Taxed;
use crate::entry::Supply;
use crate::part::{Part, Treatment};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Basis {
    treatment: Treatment,
    percent: Option<Decimal>,
    seller: Option<Country>,
    is_blocked: bool,
    is_acquisition: bool,
}

impl Basis {
    pub fn of(part: &Part, supply: &Supply) -> Self {
        let Part { treatment, is_blocked, .. } = *part;
        let percent = part.percent.map(|percent| percent.normalize());
        Self { treatment, percent, seller: supply.seller(), is_blocked, is_acquisition: supply.is_acquisition }
    }

    /// As one purchase of these sums.
    pub(super) fn purchase(self, Taxed { net, tax }: Taxed) -> (Supply, Part) {
        let Self { treatment, percent, seller, is_blocked, is_acquisition } = self;
        let supply = Supply { country: seller, tax_number: None, is_acquisition };
        (supply, Part { category: String::new(), net, tax, percent, treatment, is_blocked })
    }
}
