//! Where an invoice and its order differ.

use std::fmt;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::list::joined;
use crate::money::{Currency, Money};

/// A reason names this many lines and counts the rest. The review page has them all.
const MAX_NAMED_LINES: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OrderFault {
    Unknown {
        order: String,
    },
    NoneCited,
    PaidShort,
    UnreadLines {
        order: String,
    },
    /// `billing` is `None` where no vendor was read.
    Vendor {
        order: String,
        ordered: String,
        billing: Option<String>,
    },
    Currency {
        order: String,
        billed: Currency,
        ordered: Currency,
    },
    Unordered {
        order: String,
        lines: Deviations,
    },
    Prices {
        order: String,
        tolerance_percent: Decimal,
        lines: Deviations,
    },
    Quantities {
        order: String,
        lines: Deviations,
    },
    Credited {
        order: String,
        lines: Deviations,
    },
    Taxes {
        order: String,
        lines: Deviations,
    },
    Total {
        order: String,
        total: Money,
        covered: Money,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deviations {
    named: Vec<Deviation>,
    more: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Deviation {
    Item { item: Option<String>, amount: Money },
    Charges(Money),
    InNoLine(Money),
    Price { item: String, billed: Decimal, currency: Currency, ordered: Decimal },
    NoQuantity { item: String, billed: Money },
    Quantity { item: String, now: Decimal, ordered: Decimal, delivered: Decimal, before: Decimal },
    Unitemised { used: Money, left: Money },
    Credited { item: String, credited: Decimal, billed: Decimal },
    TaxRate { item: String, billed: Decimal, ordered: Decimal },
    Tax { billed: Money, ordered: Money },
}

impl Deviations {
    /// `None` where there are none.
    pub fn of(all: impl IntoIterator<Item = Deviation>) -> Option<Self> {
        let mut all = all.into_iter();
        let named: Vec<Deviation> = all.by_ref().take(MAX_NAMED_LINES).collect();
        (!named.is_empty()).then(|| Self { named, more: all.count() })
    }
}

impl OrderFault {
    pub fn code(&self) -> Code {
        match self {
            Self::Unknown { .. } => Code::UnknownOrder,
            Self::NoneCited | Self::PaidShort => Code::MissingOrder,
            Self::UnreadLines { .. } | Self::Vendor { billing: None, .. } => Code::MissingField,
            Self::Vendor { .. } => Code::WrongVendor,
            Self::Unordered { .. } => Code::UnorderedItem,
            Self::Currency { .. } | Self::Prices { .. } | Self::Total { .. } => Code::PriceVariance,
            Self::Quantities { .. } | Self::Credited { .. } => Code::QuantityVariance,
            Self::Taxes { .. } => Code::TaxVariance,
        }
    }
}

impl fmt::Display for OrderFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Unknown { order } => format!("Order {order} is not among the imported orders."),
            Self::NoneCited => "The invoice cites no order, and its vendor has open order lines.".into(),
            Self::PaidShort => {
                "This vendor was paid short. The credit note may repeat a cut that is already in the books.".into()
            }
            Self::UnreadLines { order } => {
                format!("Not every line and quantity was read, so order {order} cannot be checked.")
            }
            Self::Vendor { order, ordered, billing: Some(billing) } => {
                format!("Order {order} went to {ordered}, not to {billing}.")
            }
            Self::Vendor { order, ordered, billing: None } => {
                format!("Order {order} went to {ordered}, and no vendor was read.")
            }
            Self::Currency { order, billed, ordered } => {
                format!("The prices are in {billed}, and those of order {order} are in {ordered}.")
            }
            Self::Unordered { order, lines } => format!("Not on order {order}: {lines}."),
            Self::Prices { order, tolerance_percent, lines } => {
                format!("More than {tolerance_percent}% above order {order}: {lines}.")
            }
            Self::Quantities { order, lines } => format!("More than is left to bill on order {order}: {lines}."),
            Self::Credited { order, lines } => format!("More than was booked against order {order}: {lines}."),
            Self::Taxes { order, lines } => format!("The tax differs from order {order}: {lines}."),
            Self::Total { order, total, covered } => {
                format!("The total is {total}, and order {order} covers {covered} of it.")
            }
        })
    }
}

impl fmt::Display for Deviations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(&self.named, "; "))?;
        if self.more > 0 { write!(f, "; and {} more", self.more) } else { Ok(()) }
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&match self {
            Self::Item { item, amount } => format!("{} for {amount}", item.as_deref().unwrap_or("a line")),
            Self::Charges(charges) => format!("charges of {charges} on the whole invoice"),
            Self::InNoLine(rest) => format!("{rest} of the total that is in no line"),
            Self::Price { item, billed, currency, ordered } => {
                format!("{item} is billed at {billed} {currency} and was ordered at {ordered}")
            }
            Self::NoQuantity { item, billed } => format!("{item} is billed at {billed} for no quantity"),
            Self::Quantity { item, now, ordered, delivered, before } => {
                format!("{now} of {item} are billed, with {ordered} ordered, {delivered} delivered and {before} billed before")
            }
            Self::Unitemised { used, left } => {
                format!("{used} was booked from invoices whose lines were not read, which leaves {left}")
            }
            Self::Credited { item, credited, billed } => format!("{credited} of {item} are credited, with {billed} billed"),
            Self::TaxRate { item, billed, ordered } => format!("{item} is taxed at {billed}% and was ordered at {ordered}%"),
            Self::Tax { billed, ordered } => format!("{billed} is billed, and the order's rates give {ordered}"),
        })
    }
}
