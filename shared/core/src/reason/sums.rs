//! Figures that do not reconcile, and tax rates that did not apply.

use std::fmt;

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::code::Code;
use super::list::joined;
use crate::country::Country;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SumFault {
    Line {
        quantity: Decimal,
        price: Decimal,
        expected: Decimal,
        amount: Decimal,
    },
    Items {
        added: Decimal,
        printed: Decimal,
    },
    Tax {
        percent: Decimal,
        base: Decimal,
        tax: Decimal,
    },
    TooMuchTax {
        percent: Decimal,
        total: Decimal,
        tax: Decimal,
    },
    Taxes {
        added: Decimal,
        printed: Decimal,
    },
    TaxOverTotal {
        tax: Decimal,
        total: Decimal,
    },
    Total {
        start: Start,
        from: Decimal,
        steps: Steps,
        total: Decimal,
    },
    OddRounding {
        rounding: Decimal,
        total: Decimal,
    },
    Rounding {
        unrounded: Decimal,
        rounding: Decimal,
        total: Decimal,
    },
    Due {
        owed: Decimal,
        paid: Decimal,
        due: Decimal,
    },
    Payment {
        handed: Decimal,
        change: Option<Decimal>,
        total: Decimal,
    },
    /// In an e-invoice.
    Misstated {
        what: Stated,
        stated: Decimal,
        computed: Decimal,
    },
    TaxBases {
        added: Decimal,
        net: Decimal,
    },
    Rate {
        percent: Decimal,
        countries: Vec<Country>,
        day: Date,
    },
}

/// The sum from which the way to the total starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Start {
    Subtotal,
    Net,
    Items,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Steps {
    pub adjustments: Decimal,
    pub tax: Decimal,
    pub tip: Decimal,
    pub rounding: Decimal,
}

/// A sum in an e-invoice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stated {
    /// Counted from 1.
    Line(usize),
    Lines,
    Net,
    Tax {
        percent: Decimal,
        base: Decimal,
    },
    Taxes,
    Total,
    Due,
}

impl SumFault {
    pub fn code(&self) -> Code {
        if matches!(self, Self::Rate { .. }) { Code::TaxRate } else { Code::Arithmetic }
    }
}

impl fmt::Display for SumFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use SumFault::*;
        f.write_str(&match self {
            Line { quantity, price, expected, amount } => {
                format!("{quantity} x {price} comes to {expected}, but the line says {amount}.")
            }
            Items { added, printed } => format!("The items add up to {added}, but their sum is printed as {printed}."),
            Tax { percent, base, tax } => format!("{percent}% tax on {base} is not {tax}."),
            TooMuchTax { percent, total, tax } => format!("A total of {total} cannot hold {tax} of tax at {percent}%."),
            Taxes { added, printed } => format!("The taxes add up to {added}, but their sum is printed as {printed}."),
            TaxOverTotal { tax, total } => format!("The tax of {tax} is more than the total of {total}."),
            Total { start, from, steps, total } => way_to_total(*start, *from, steps, *total),
            OddRounding { rounding, total } => {
                format!("A rounding of {rounding} makes the total of {total} less round.")
            }
            Rounding { unrounded, rounding, total } => format!("{unrounded} rounded by {rounding} is not {total}."),
            Due { owed, paid, due } => format!("{owed} less payments of {paid} does not leave the {due} that is due."),
            Payment { handed, change, total } => {
                let change = change.map(|change| format!(" less change of {change}")).unwrap_or_default();
                format!("The payment of {handed}{change} does not match the total of {total}.")
            }
            Misstated { what, stated, computed } => format!("{what} is stated as {stated}, but comes to {computed}."),
            TaxBases { added, net } => format!("Tax is charged on {added}, but the total without tax is {net}."),
            Rate { percent, countries, day } => {
                format!("{}% was no tax rate in {} on {day}.", percent.normalize(), joined(countries, " or "))
            }
        })
    }
}

fn way_to_total(start: Start, from: Decimal, steps: &Steps, total: Decimal) -> String {
    let start = match start {
        Start::Subtotal => "subtotal",
        Start::Net => "net amount",
        Start::Items => "items' sum",
    };
    let Steps { adjustments, tax, tip, rounding } = *steps;
    let steps = [("charges and discounts", adjustments), ("tax", tax), ("tip", tip), ("rounding", rounding)];
    let named = steps.iter().filter(|(_, value)| !value.is_zero()).map(|(name, value)| format!("{name} of {value}"));
    let named = joined(named, " and ");
    if named.is_empty() {
        return format!("The {start} of {from} is not the total of {total}.");
    }
    let end = from + steps.iter().map(|(_, value)| value).sum::<Decimal>();
    format!("The {start} of {from} with {named} comes to {end}, but the total is {total}.")
}

impl fmt::Display for Stated {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "The amount of line {number}"),
            Self::Lines => f.write_str("The sum of the lines"),
            Self::Net => f.write_str("The total without tax"),
            Self::Tax { percent, base } => write!(f, "The tax of {percent}% on {base}"),
            Self::Taxes => f.write_str("The sum of the taxes"),
            Self::Total => f.write_str("The total with tax"),
            Self::Due => f.write_str("The amount due"),
        }
    }
}
