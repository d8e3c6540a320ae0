//! An order with its deliveries and what was booked against it.
//!
//! It is one stored item, so an invoice of any length commits with one write.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use countersign_core::money::{Currency, round};
use countersign_core::names::{fold, same_vendor};

/// As JSON. Each invoice rewrites its whole order, and keeps a copy in its audit record.
pub const MAX_ORDER_BYTES: usize = 300_000;

/// What stays the same between two spellings of an order's or a delivery's number.
pub fn order_key(number: &str) -> String {
    fold(number)
}

/// An item's code or description, folded. A break between digits stays, since `1.5 l` is not `15 l`.
pub fn item_key(text: &str) -> String {
    let mut key = String::new();
    for part in text.split(|c: char| !c.is_alphanumeric()).map(fold) {
        if key.ends_with(|c: char| c.is_ascii_digit()) && part.starts_with(|c: char| c.is_ascii_digit()) {
            key.push('.');
        }
        key.push_str(&part);
    }
    key
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderRow {
    pub order: String,
    pub vendor: String,
    pub currency: Currency,
    /// The item's code, or its description where it has none.
    pub item: String,
    pub description: String,
    pub quantity: Decimal,
    /// Before tax.
    pub unit_price: Decimal,
    pub tax_percent: Decimal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeliveryRow {
    pub delivery: String,
    pub order: String,
    pub item: String,
    /// Negative for goods that were sent back.
    pub quantity: Decimal,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    #[error("invoices are booked against order {0}, so its vendor and currency cannot change: use a new order number")]
    AlreadyBilled(String),
    #[error(
        "order {0} with its deliveries is larger than {MAX_ORDER_BYTES} bytes, about 1,500 lines: split it into several orders"
    )]
    TooLarge(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Order {
    pub number: String,
    /// With `currency`, `None` while only deliveries have named this order.
    pub vendor: Option<String>,
    pub currency: Option<Currency>,
    pub lines: Vec<OrderLine>,
    /// Quantities by item key, then by the delivery's key.
    pub deliveries: BTreeMap<String, BTreeMap<String, Decimal>>,
    /// Quantities by item key, over all booked invoices.
    pub billed: BTreeMap<String, Decimal>,
    /// The sum of [`Billing::unitemised`] over all booked invoices.
    pub unitemised: Decimal,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderLine {
    pub item: String,
    pub description: String,
    pub quantity: Decimal,
    pub unit_price: Decimal,
    pub tax_percent: Decimal,
}

/// What one booking uses up of an order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Billing {
    /// By item key. A credit note's are negative.
    pub quantities: BTreeMap<String, Decimal>,
    /// The total of an invoice whose lines were not read. It still used up some of the deliveries.
    pub unitemised: Decimal,
}

impl Billing {
    pub fn is_empty(&self) -> bool {
        self.quantities.is_empty() && self.unitemised.is_zero()
    }
}

impl OrderLine {
    pub fn key(&self) -> String {
        item_key(&self.item)
    }

    /// With tax, and not rounded.
    pub(super) fn value_of(&self, quantity: Decimal) -> Decimal {
        plus_percent(quantity.saturating_mul(self.unit_price), self.tax_percent)
    }
}

impl Order {
    pub fn new(number: &str) -> Self {
        Self { number: number.to_owned(), ..Self::default() }
    }

    /// Adds this order's rows. A row for an item that it already has amends that line.
    pub fn with_rows<'a>(mut self, rows: impl IntoIterator<Item = &'a OrderRow>) -> Result<Self, OrderError> {
        let mut places: BTreeMap<String, usize> = self.lines.iter().map(OrderLine::key).zip(0..).collect();
        for row in rows {
            let same_terms = self.currency == Some(row.currency)
                && self.vendor.as_ref().is_some_and(|vendor| same_vendor(vendor, &row.vendor));
            if !same_terms && (!self.billed.is_empty() || !self.unitemised.is_zero()) {
                return Err(OrderError::AlreadyBilled(self.number));
            }
            if !same_terms {
                (self.number, self.vendor) = (row.order.clone(), Some(row.vendor.clone()));
                self.currency = Some(row.currency);
            }
            let OrderRow { item, description, quantity, unit_price, tax_percent, .. } = row.clone();
            let line = OrderLine { item, description, quantity, unit_price, tax_percent };
            let place = *places.entry(line.key()).or_insert(self.lines.len());
            match self.lines.get_mut(place) {
                Some(known) => *known = line,
                None => self.lines.push(line),
            }
        }
        self.within_limit()
    }

    /// Adds this order's deliveries. A row for a known delivery and item corrects its quantity.
    pub fn with_deliveries<'a>(mut self, rows: impl IntoIterator<Item = &'a DeliveryRow>) -> Result<Self, OrderError> {
        for row in rows {
            self.deliveries.entry(item_key(&row.item)).or_default().insert(item_key(&row.delivery), row.quantity);
        }
        self.within_limit()
    }

    fn within_limit(self) -> Result<Self, OrderError> {
        match serde_json::to_vec(&self) {
            Ok(json) if json.len() <= MAX_ORDER_BYTES => Ok(self),
            _ => Err(OrderError::TooLarge(self.number)),
        }
    }

    pub fn bill(&mut self, billing: &Billing) {
        self.add(billing, Decimal::ONE);
    }

    pub fn unbill(&mut self, billing: &Billing) {
        self.add(billing, Decimal::NEGATIVE_ONE);
    }

    fn add(&mut self, billing: &Billing, sign: Decimal) {
        for (key, quantity) in &billing.quantities {
            let billed = self.billed.entry(key.clone()).or_default();
            *billed = billed.saturating_add(quantity * sign);
        }
        self.billed.retain(|_, quantity| !quantity.is_zero());
        self.unitemised = self.unitemised.saturating_add(billing.unitemised * sign);
    }

    /// Whether the vendor still has something to bill, delivered or not.
    pub fn has_open_lines(&self) -> bool {
        let unbilled = self.value(|line| (line.quantity - self.billed_of(line)).max(Decimal::ZERO));
        unbilled > self.unitemised
    }

    pub fn delivered_of(&self, line: &OrderLine) -> Decimal {
        self.deliveries.get(&line.key()).into_iter().flat_map(BTreeMap::values).sum()
    }

    /// Never below zero, as it would be once an invoice is reversed and its credit note is not.
    pub fn billed_of(&self, line: &OrderLine) -> Decimal {
        self.billed.get(&line.key()).copied().unwrap_or_default().max(Decimal::ZERO)
    }

    /// What was ordered and delivered, and is not yet billed.
    pub fn billable_of(&self, line: &OrderLine) -> Decimal {
        (line.quantity.min(self.delivered_of(line)) - self.billed_of(line)).max(Decimal::ZERO)
    }

    /// What may still be billed at the order's prices, with tax.
    pub(super) fn billable_value(&self) -> Decimal {
        (self.value(|line| self.billable_of(line)) - self.unitemised).max(Decimal::ZERO)
    }

    fn value(&self, quantity: impl Fn(&OrderLine) -> Decimal) -> Decimal {
        let value = sum(self.lines.iter().map(|line| line.value_of(quantity(line))));
        round(value, self.currency.map_or(2, Currency::scale))
    }
}

pub(super) fn percent_of(amount: Decimal, percent: Decimal) -> Decimal {
    amount.saturating_mul(percent / Decimal::ONE_HUNDRED)
}

pub(super) fn plus_percent(amount: Decimal, percent: Decimal) -> Decimal {
    amount.saturating_add(percent_of(amount, percent))
}

pub(super) fn sum(amounts: impl Iterator<Item = Decimal>) -> Decimal {
    amounts.fold(Decimal::ZERO, Decimal::saturating_add)
}
