//! What a reviewer typed in place of what was read. The proposal itself is never rewritten.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::country::Country;
use crate::money::Currency;
use crate::proposal::{Kind, Printed, Proposal, Tax};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Corrections {
    pub vendor: Option<String>,
    pub number: Option<String>,
    pub order_number: Option<String>,
    pub date: Option<Date>,
    pub due_date: Option<Date>,
    pub country: Option<Country>,
    pub currency: Option<Currency>,
    /// Negative for a refund.
    pub total: Option<Decimal>,
    pub tax: Option<Decimal>,
    pub category: Option<String>,
    /// What the card was charged, in the tenant's currency. It takes the place of a rate.
    pub charged: Option<Decimal>,
}

impl Corrections {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// These corrections, and the `earlier` ones where these are silent.
    pub fn over(self, earlier: Self) -> Self {
        Self {
            vendor: self.vendor.or(earlier.vendor),
            number: self.number.or(earlier.number),
            order_number: self.order_number.or(earlier.order_number),
            date: self.date.or(earlier.date),
            due_date: self.due_date.or(earlier.due_date),
            country: self.country.or(earlier.country),
            currency: self.currency.or(earlier.currency),
            total: self.total.or(earlier.total),
            tax: self.tax.or(earlier.tax),
            category: self.category.or(earlier.category),
            charged: self.charged.or(earlier.charged),
        }
    }

    pub(crate) fn apply(&self, proposal: &mut Proposal) {
        replace(&mut proposal.seller.name, self.vendor.as_ref());
        replace(&mut proposal.seller.country, self.country);
        replace(&mut proposal.number, self.number.as_ref());
        replace(&mut proposal.order_number, self.order_number.as_ref());
        replace(&mut proposal.date, self.date);
        replace(&mut proposal.due_date, self.due_date);
        replace(&mut proposal.currency, self.currency);
        replace(&mut proposal.total, self.total);
        // The reviewer's sign stands, also where the reader took an invoice for a credit note.
        if proposal.kind == Kind::CreditNote && self.total.is_some_and(|total| total > Decimal::ZERO) {
            proposal.kind = Kind::Invoice;
        }
        if let Some(tax) = self.tax {
            proposal.taxes = vec![Tax { amount: Some(Printed::canonical(tax.to_string())), ..Tax::default() }];
            proposal.tax_total = None;
        }
    }
}

fn replace(field: &mut Option<Printed>, typed: Option<impl ToString>) {
    if let Some(typed) = typed {
        let region = field.as_ref().and_then(|printed| printed.region);
        *field = Some(Printed { region, ..Printed::canonical(typed.to_string()) });
    }
}
