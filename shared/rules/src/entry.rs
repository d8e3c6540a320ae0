//! A ledger entry: double entry in the tenant's currency.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::policy::Policy;
use countersign_core::exchange::Rate;
use countersign_core::money::Money;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The printed date, or the first open day where that one is closed.
    pub posted: Date,
    pub date: Date,
    pub due_date: Option<Date>,
    pub vendor: String,
    pub number: Option<String>,
    pub category: String,
    /// The amount that is booked, in the document's currency.
    pub printed: Money,
    /// `None` in the tenant's own currency, and where a reviewer gave the amount that was charged.
    pub rate: Option<Rate>,
    pub total: Money,
    /// Debits are positive, and credits negative. None is zero.
    pub postings: Vec<Posting>,
    pub is_reversal: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posting {
    pub account: Account,
    pub amount: Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Account {
    /// Of the entry's category.
    Expense,
    RecoverableTax,
    /// What the document shows as paid.
    Paid,
    Payable,
}

impl Entry {
    pub fn amount_in(&self, account: Account) -> Decimal {
        let postings = self.postings.iter().filter(|posting| posting.account == account);
        Money::new(postings.map(|posting| posting.amount).sum(), self.total.currency()).amount()
    }

    pub fn credit_in(&self, account: Account) -> Decimal {
        Money::new(-self.amount_in(account), self.total.currency()).amount()
    }

    pub fn is_balanced(&self) -> bool {
        let debits = self.amount_in(Account::Expense) + self.amount_in(Account::RecoverableTax);
        debits == self.total.amount() && self.postings.iter().map(|posting| posting.amount).sum::<Decimal>().is_zero()
    }

    /// Undoes this entry on its own day while that is open, and on the first open day otherwise.
    pub fn reversal(&self, policy: &Policy) -> Self {
        Self {
            posted: policy.first_open_day(self.posted),
            printed: -self.printed,
            total: -self.total,
            postings: self.postings.iter().map(|posting| Posting { amount: -posting.amount, ..*posting }).collect(),
            is_reversal: true,
            ..self.clone()
        }
    }
}
