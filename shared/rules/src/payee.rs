//! Checks against a vendor's earlier bookings: its bank account, and deposits.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::money::Money;
use countersign_core::reason::{BooksFault, Reason};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct PayeeFacts {
    /// The accounts on this vendor's standing bookings.
    pub ibans: Vec<String>,
    /// The earlier booking that is most likely the deposit which this document deducts.
    pub deposit: Option<Booked>,
    /// A final invoice, booked in full, that deducts a deposit which may be this document.
    pub deducted_by: Option<Booked>,
}

/// An amount that another document of the same vendor booked or deducted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Booked {
    pub id: DocumentId,
    pub date: Date,
    pub amount: Money,
}

impl Booked {
    /// How far this booking is from the deposit that `document` deducts, if it can be that deposit
    /// or one of several.
    pub fn distance_as_deposit_of(&self, document: &Document) -> Option<Decimal> {
        let (total, booked) = (document.total?, self.amount.amount());
        if Some(self.amount.currency()) != document.currency || self.date > document.date? || booked <= Decimal::ZERO {
            return None;
        }
        // Some invoices deduct the deposit before tax.
        let with_tax = document.prepaid.checked_mul(total)?.checked_div(total - document.tax)?;
        let most = Money::new(with_tax.max(document.prepaid), self.amount.currency()).amount();
        // An invoice that is simply paid in full says nothing about smaller purchases before it.
        let possible = if document.prepaid == total { booked == total } else { booked <= most };
        possible.then(|| (booked - document.prepaid).abs())
    }

    /// Whether `document` can be the deposit that this final invoice deducted.
    pub fn may_deduct(&self, document: &Document) -> bool {
        let is_earlier = document.date.is_some_and(|date| date <= self.date);
        is_earlier && document.prepaid.is_zero() && document.money() == Some(self.amount)
    }
}

pub(crate) fn changed_account(document: &Document, facts: &PayeeFacts) -> Option<Reason> {
    let iban = document.ibans.iter().find(|iban| !facts.ibans.is_empty() && !facts.ibans.contains(iban))?;
    Some(BooksFault::ChangedAccount { iban: iban.clone(), known: facts.ibans.clone() }.into())
}

pub(crate) fn prepaid(document: &Document, facts: &PayeeFacts) -> Option<Reason> {
    let Booked { id, date, amount } = facts.deposit.as_ref().or(facts.deducted_by.as_ref())?.clone();
    let (other, deducted) = (id.clone(), Money::new(document.prepaid, amount.currency()));
    let fault = match facts.deposit {
        Some(_) => BooksFault::DeductsDeposit { deducted, other, date, amount },
        None => BooksFault::DeductedDeposit { other, date, amount },
    };
    Some(Reason::from(fault).about(id))
}
