//! Sets an invoice's lines beside the order's.

use std::collections::BTreeMap;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::order::{Order, OrderLine, item_key, plus_percent, sum};
use countersign_core::document::{Document, Item};
use countersign_core::money::{round, share};

/// A shorter code at the start of a description could as well be a quantity or a position.
const MIN_LEADING_CODE_CHARS: usize = 4;
const PRICE_DECIMALS: u32 = 4;

/// One item, as ordered, delivered and billed. The order's side is `None` for an item that nobody
/// ordered, and the invoice's side for one that this invoice does not bill. Prices are before tax.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Row {
    pub item: String,
    pub description: String,
    pub ordered: Option<Decimal>,
    pub delivered: Option<Decimal>,
    pub already_billed: Option<Decimal>,
    pub billed_now: Option<Decimal>,
    pub ordered_price: Option<Decimal>,
    pub billed_price: Option<Decimal>,
    pub ordered_tax_percent: Option<Decimal>,
    pub billed_tax_percent: Option<Decimal>,
}

/// An order line, and the sum of the invoice's lines that bill it.
pub(super) struct Pair<'a> {
    pub line: &'a OrderLine,
    pub quantity: Decimal,
    /// Before tax, and after this line's share of the discounts on the whole invoice.
    pub net: Decimal,
    /// The rates that those lines print.
    pub tax_percents: Vec<Decimal>,
    /// How many lines, each of which was rounded.
    pub count: usize,
}

/// A credit note is paired with its signs turned, as if it were the invoice that it takes back.
pub(super) struct Pairing<'a> {
    pub pairs: BTreeMap<usize, Pair<'a>>,
    pub unordered: Vec<&'a Item>,
    /// The tax that the paired lines come to before any discount on the whole, at the printed rate or else the order's.
    pub paired_tax: Decimal,
    /// Discounts on the whole invoice, as a positive amount.
    pub discount: Decimal,
    /// Negative lines that are no ordered item, as a positive amount. Such a line may be a deposit
    /// or an old credit, so unlike a discount it excuses no price.
    pub deductions: Decimal,
}

impl<'a> Pairing<'a> {
    /// `None` unless every line and its quantity was read.
    pub fn of(document: &'a Document, order: &'a Order, sign: Decimal) -> Option<Self> {
        if !document.lines_complete || document.lines.is_empty() {
            return None;
        }
        let index = Index::of(order);
        let discount = -(document.adjustments * sign).min(Decimal::ZERO);
        let (paired_tax, deductions) = (Decimal::ZERO, Decimal::ZERO);
        let mut pairing = Self { pairs: BTreeMap::new(), unordered: Vec::new(), paired_tax, discount, deductions };
        for item in &document.lines {
            let amount = item.amount * sign;
            match index.find(item).and_then(|place| Some((place, order.lines.get(place)?))) {
                Some((place, line)) => pairing.add(place, line, item, sign, document.lines_include_tax)?,
                None if amount > Decimal::ZERO => pairing.unordered.push(item),
                None => pairing.deductions -= amount,
            }
        }
        let before = sum(document.lines.iter().map(|item| item.amount * sign)) + pairing.deductions;
        for pair in pairing.pairs.values_mut().filter(|_| !discount.is_zero()) {
            pair.net = share(pair.net, before - discount, before);
        }
        Some(pairing)
    }

    fn add(&mut self, place: usize, line: &'a OrderLine, item: &Item, sign: Decimal, with_tax: bool) -> Option<()> {
        let amount = item.amount * sign;
        let percent = item.tax_percent.unwrap_or(line.tax_percent);
        let net = if with_tax { amount.checked_div(plus_percent(Decimal::ONE, percent))? } else { amount };
        self.paired_tax = self.paired_tax.saturating_add(plus_percent(net, percent).saturating_sub(net));

        let empty = Pair { line, quantity: Decimal::ZERO, net: Decimal::ZERO, tax_percents: Vec::new(), count: 0 };
        let pair = self.pairs.entry(place).or_insert(empty);
        pair.quantity = pair.quantity.saturating_add(quantity(item, line, sign)?);
        pair.net = pair.net.saturating_add(net);
        pair.tax_percents.extend(item.tax_percent.filter(|_| !amount.is_zero()));
        pair.count += 1;
        Some(())
    }
}

fn quantity(item: &Item, line: &OrderLine, sign: Decimal) -> Option<Decimal> {
    let amount = item.amount * sign;
    if amount < Decimal::ZERO {
        // Goods taken back print a negative quantity. Any other deduction only lowers the price.
        let taken_back = item.quantity.filter(|quantity| quantity.is_sign_negative() && sign.is_sign_positive());
        return Some(taken_back.unwrap_or_default());
    }
    let is_single = line.quantity == Decimal::ONE || item.unit_price.unwrap_or(line.unit_price).abs() == amount;
    item.quantity.map(|quantity| quantity.abs()).or(is_single.then_some(Decimal::ONE))
}

/// The order's lines by what an invoice may call them. `None` marks a name that several share.
struct Index {
    codes: BTreeMap<String, usize>,
    names: BTreeMap<String, Option<usize>>,
}

impl Index {
    fn of(order: &Order) -> Self {
        let mut names = BTreeMap::new();
        for (place, OrderLine { item, description, .. }) in order.lines.iter().enumerate() {
            for name in [item, description, &format!("{item} {description}"), &format!("{description} {item}")] {
                let known = names.entry(item_key(name)).or_insert(Some(place));
                *known = known.filter(|known| *known == place);
            }
        }
        names.remove("");
        Self { codes: order.lines.iter().map(OrderLine::key).zip(0..).collect(), names }
    }

    fn find(&self, item: &Item) -> Option<usize> {
        let by_code = |code: &str| self.codes.get(&item_key(code)).copied();
        let by_name = || self.names.get(&item_key(&item.description)).copied().flatten();
        // A page with no column for the code often prints it before the description.
        let leading = item.description.split_whitespace().next().filter(|word| {
            item.code.is_none() && word.len() >= MIN_LEADING_CODE_CHARS && word.contains(|c: char| c.is_ascii_digit())
        });
        item.code.as_deref().and_then(by_code).or_else(by_name).or_else(|| by_code(leading?))
    }
}

impl Pair<'_> {
    pub fn price(&self) -> Option<Decimal> {
        self.net.checked_div(self.quantity).map(shown_price)
    }
}

/// With two to four decimals.
pub(super) fn shown_price(price: Decimal) -> Decimal {
    let price = round(price, PRICE_DECIMALS).normalize();
    round(price, price.scale().max(2))
}

pub(super) fn rows(order: &Order, pairing: Option<&Pairing>) -> Vec<Row> {
    let ordered = order.lines.iter().enumerate().map(|(place, line)| {
        let pair = pairing.and_then(|pairing| pairing.pairs.get(&place));
        Row {
            item: line.item.clone(),
            description: line.description.clone(),
            ordered: Some(line.quantity.normalize()),
            delivered: Some(order.delivered_of(line).normalize()),
            already_billed: Some(order.billed_of(line).normalize()),
            billed_now: pair.map(|pair| pair.quantity.normalize()),
            ordered_price: Some(shown_price(line.unit_price)),
            billed_price: pair.and_then(Pair::price),
            ordered_tax_percent: Some(line.tax_percent.normalize()),
            billed_tax_percent: pair.and_then(|pair| pair.tax_percents.iter().max()).map(Decimal::normalize),
        }
    });
    let unordered = pairing.into_iter().flat_map(|pairing| &pairing.unordered).map(|item| Row {
        item: item.code.clone().unwrap_or_default(),
        description: item.description.clone(),
        billed_now: item.quantity.map(|quantity| quantity.normalize()),
        billed_price: item.amount.checked_div(item.quantity.unwrap_or(Decimal::ONE)).map(shown_price),
        billed_tax_percent: item.tax_percent.map(|percent| percent.normalize()),
        ..Row::default()
    });
    ordered.chain(unordered).collect()
}
