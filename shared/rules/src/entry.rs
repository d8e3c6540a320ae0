//! A ledger entry: double entry in the tenant's currency.

use countersign_core::country::Country;
use countersign_core::exchange::Rate;
use countersign_core::money::Money;
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::part::{Part, Treatment};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    #[serde(default, skip_serializing_if = "EntryKind::is_purchase")]
    pub kind: EntryKind,
    /// The `date`, or the first open day where that one is closed.
    pub posted: Date,
    /// The printed date, or the day of a payment.
    pub date: Date,
    pub due_date: Option<Date>,
    pub vendor: String,
    pub number: Option<String>,
    /// Of the document. Its parts may have others.
    pub category: String,
    /// The amount that is booked or settled, in the document's currency.
    pub printed: Money,
    /// `None` in the tenant's own currency, and where the amount that was charged is known.
    pub rate: Option<Rate>,
    /// The parts' gross amounts. It is zero for a payment, and negative for a discount.
    pub total: Money,
    /// Empty in a payment, and in an entry of format 1. Read them through [`Entry::parts`].
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "Supply::is_unknown")]
    pub supply: Supply,
    /// Debits are positive, and credits negative. None is zero.
    pub postings: Vec<Posting>,
    pub is_reversal: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntryKind {
    #[default]
    Purchase,
    /// It moves what is owed, to a vendor or an employee, and is no expense.
    Payment,
    /// What paying early took off a purchase and its tax.
    Discount,
}

/// What a tax return asks about a purchase, beside its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Supply {
    /// The seller's.
    pub country: Option<Country>,
    pub tax_number: Option<String>,
    /// Its reverse charge is for goods from another member state.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_acquisition: bool,
}

impl Supply {
    pub fn seller(&self) -> Option<Country> {
        self.country.or_else(|| Country::of_tax_number(self.tax_number.as_deref()?))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posting {
    pub account: Account,
    /// Which one of its kind: see [`Account`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub amount: Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Account {
    /// Named by its category, where that is not the entry's.
    Expense,
    RecoverableTax,
    /// What we claim back of a reverse charge.
    ReverseChargeInput,
    /// What we owe the tax office under a reverse charge.
    ReverseChargeOutput,
    /// Named by the bank account or the card, where that is known.
    Paid,
    /// Named by the employee who paid, and is owed.
    Employee,
    /// Kept back from the vendor, and owed to the tax office.
    Withheld,
    Payable,
    /// A credit note and the invoice that it is set off against each post here, and cancel out.
    SetOff,
    ExchangeDifference,
}

impl EntryKind {
    pub fn is_purchase(&self) -> bool {
        *self == Self::Purchase
    }
}

impl Supply {
    fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

impl Posting {
    pub fn new(account: Account, amount: Decimal) -> Self {
        Self { account, name: None, amount }
    }

    /// The debits that parts come to, and what they owe under a reverse charge.
    pub fn of_parts(parts: &[Part], category: &str) -> Vec<Self> {
        let expense = |part: &Part| Self {
            name: (part.category != category).then(|| part.category.clone()),
            ..Self::new(Account::Expense, part.expense())
        };
        let sum = |amount: fn(&Part) -> Decimal| parts.iter().map(amount).sum::<Decimal>();
        let taxes = [
            Self::new(Account::RecoverableTax, sum(Part::input_tax)),
            Self::new(Account::ReverseChargeInput, sum(Part::reverse_charge_claimed)),
            Self::new(Account::ReverseChargeOutput, -sum(Part::reverse_charge_tax)),
        ];
        Self::merged(parts.iter().map(expense).chain(taxes))
    }

    /// One posting for each account, and none of zero.
    pub fn merged(postings: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut merged: Vec<Self> = Vec::new();
        for posting in postings {
            match merged.iter_mut().find(|known| (known.account, &known.name) == (posting.account, &posting.name)) {
                Some(known) => known.amount += posting.amount,
                None => merged.push(posting),
            }
        }
        merged.retain(|posting| !posting.amount.is_zero());
        merged
    }
}

impl Entry {
    /// An entry of format 1 has the one part that its postings show.
    pub fn parts(&self) -> Vec<Part> {
        if !self.parts.is_empty() || !self.kind.is_purchase() {
            return self.parts.clone();
        }
        let (net, tax) = (self.amount_in(Account::Expense), self.amount_in(Account::RecoverableTax));
        let treatment = if tax.is_zero() { Treatment::NotClaimed } else { Treatment::Claimed };
        vec![Part { category: self.category.clone(), net, tax, percent: None, treatment, is_blocked: false }]
    }

    /// Without what an entry of format 1 does not have.
    pub fn as_in_format_1(&self) -> Self {
        Self { parts: Vec::new(), supply: Supply::default(), ..self.clone() }
    }

    /// A payment stands through an amendment that changes nothing that it names.
    pub fn moves_the_same_as(&self, other: &Self) -> bool {
        let moved = |entry: &Self| {
            (
                entry.kind,
                entry.date,
                entry.vendor.clone(),
                entry.number.clone(),
                entry.parts.clone(),
                entry.postings.clone(),
            )
        };
        moved(self) == moved(other)
            && (self.parts.is_empty() || (&self.category, &self.supply) == (&other.category, &other.supply))
    }

    pub fn amount_in(&self, account: Account) -> Decimal {
        let postings = self.postings.iter().filter(|posting| posting.account == account);
        Money::new(postings.map(|posting| posting.amount).sum(), self.total.currency()).amount()
    }

    pub fn credit_in(&self, account: Account) -> Decimal {
        Money::new(-self.amount_in(account), self.total.currency()).amount()
    }

    pub fn is_balanced(&self) -> bool {
        let gross: Decimal = self.parts().iter().map(Part::gross).sum();
        gross == self.total.amount() && self.postings.iter().map(|posting| posting.amount).sum::<Decimal>().is_zero()
    }

    /// Undoes this entry on the day `posted`.
    pub fn reversal(&self, posted: Date) -> Self {
        let negated = |posting: &Posting| Posting { amount: -posting.amount, ..posting.clone() };
        Self {
            posted,
            printed: -self.printed,
            total: -self.total,
            parts: self.parts.iter().map(Part::negated).collect(),
            postings: self.postings.iter().map(negated).collect(),
            is_reversal: true,
            ..self.clone()
        }
    }
}
