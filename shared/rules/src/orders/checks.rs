//! An invoice's lines against its order. One check, one reason.

use rust_decimal::Decimal;

use super::options::Adjusted;
use super::order::{Billing, Order, percent_of, plus_percent, sum};
use super::pairing::{Pair, Pairing, shown_price};
use countersign_core::cash;
use countersign_core::document::Document;
use countersign_core::money::{Currency, Money, share};
use countersign_core::reason::{Deviation, Deviations, OrderFault, Reason};

const MAX_NAME_CHARS: usize = 80;

pub(super) struct Comparison<'a> {
    pub document: &'a Document,
    pub order: &'a Order,
    pub pairing: Pairing<'a>,
    /// The invoice's.
    pub currency: Currency,
    /// -1 for a credit note.
    pub sign: Decimal,
    pub tolerance_percent: Decimal,
}

impl Comparison<'_> {
    pub fn unordered(&self) -> Option<Reason> {
        let items = self.pairing.unordered.iter().map(|item| {
            let name = if item.description.is_empty() { item.code.as_deref() } else { Some(item.description.as_str()) };
            let name = name.map(|name| name.chars().take(MAX_NAME_CHARS).collect());
            Deviation::Item { item: name, amount: self.money(item.amount) }
        });
        let charges = self.document.adjustments * self.sign;
        let charges = (charges > Decimal::ZERO).then(|| Deviation::Charges(self.money(charges)));
        let rest = self.outside_the_lines();
        let rest = (rest > cash::on_invoice(self.currency)).then(|| Deviation::InNoLine(self.money(rest)));
        let lines = Deviations::of(items.chain(charges).chain(rest))?;
        Some(OrderFault::Unordered { order: self.order.number.clone(), lines }.into())
    }

    pub fn prices(&self) -> Option<Reason> {
        let dearer = self.pairs().filter(|pair| pair.net > self.ceiling(pair)).map(|pair| {
            let (item, ordered) = (pair.line.item.clone(), shown_price(pair.line.unit_price));
            match pair.price() {
                Some(billed) => Deviation::Price { item, billed, currency: self.currency, ordered },
                None => Deviation::NoQuantity { item, billed: self.money(pair.net) },
            }
        });
        let (lines, tolerance_percent) = (Deviations::of(dearer)?, self.tolerance_percent.normalize());
        Some(OrderFault::Prices { order: self.order.number.clone(), tolerance_percent, lines }.into())
    }

    pub fn quantities(&self) -> Option<Reason> {
        let over = self.pairs().filter(|pair| pair.quantity > self.order.billable_of(pair.line));
        let over = over.map(|pair| Deviation::Quantity {
            item: pair.line.item.clone(),
            now: pair.quantity.normalize(),
            ordered: pair.line.quantity.normalize(),
            delivered: self.order.delivered_of(pair.line).normalize(),
            before: self.order.billed_of(pair.line).normalize(),
        });
        let lines = Deviations::of(over.chain(self.used_by_unread_invoices()))?;
        Some(OrderFault::Quantities { order: self.order.number.clone(), lines }.into())
    }

    fn used_by_unread_invoices(&self) -> Option<Deviation> {
        let value = sum(self.pairs().map(|pair| pair.line.value_of(pair.quantity)));
        let [value, used, left] = [value, self.order.unitemised, self.order.billable_value()]
            .map(|amount| Money::new(amount, self.order.currency.unwrap_or(self.currency)));
        (used.amount() > Decimal::ZERO && value.amount() > left.amount().saturating_add(self.unit()))
            .then_some(Deviation::Unitemised { used, left })
    }

    pub fn taxes(&self) -> Option<Reason> {
        let differing = self.pairs().filter_map(|pair| {
            let billed = pair.tax_percents.iter().find(|percent| **percent != pair.line.tax_percent)?.normalize();
            Some(Deviation::TaxRate {
                item: pair.line.item.clone(),
                billed,
                ordered: pair.line.tax_percent.normalize(),
            })
        });
        let lines = Deviations::of(differing).or_else(|| Deviations::of(self.tax_amount()))?;
        Some(OrderFault::Taxes { order: self.order.number.clone(), lines }.into())
    }

    /// Catches the tax on lines that print no rate. What is in no order line may be taxed or not.
    fn tax_amount(&self) -> Option<Deviation> {
        let tax = self.document.tax * self.sign;
        if self.document.lines_include_tax && tax.is_zero() {
            return None;
        }
        let printed = self.document.lines.iter().filter_map(|item| item.tax_percent);
        let top_rate = printed.chain(self.order.lines.iter().map(|line| line.tax_percent)).max()?;
        let charges = (self.document.adjustments * self.sign).max(Decimal::ZERO);
        let extras = sum(self.pairing.unordered.iter().map(|item| item.amount * self.sign)) + charges;
        let slack = self.rounding_of(self.document.lines.len() + 1);
        let reductions = self.pairing.discount + self.pairing.deductions;
        let least = self.pairing.paired_tax.saturating_sub(percent_of(reductions, top_rate));
        let most = self.pairing.paired_tax.saturating_add(percent_of(extras, top_rate));
        (tax + slack < least || tax - slack > most)
            .then(|| Deviation::Tax { billed: self.money(tax), ordered: self.money(self.pairing.paired_tax) })
    }

    /// The last word, whatever the lines say: the order stands in for the spending limit.
    pub fn total(&self) -> Option<Reason> {
        let covered = sum(self.pairs().map(|pair| plus_percent(self.ceiling(pair), pair.line.tax_percent)));
        let slack = self.rounding_of(self.document.lines.len() + 1) + cash::on_invoice(self.currency);
        let total = self.document.total? * self.sign;
        (total - slack > covered).then(|| {
            let (total, covered) = (self.money(total), self.money(covered));
            OrderFault::Total { order: self.order.number.clone(), total, covered }.into()
        })
    }

    /// For a credit note: more is taken back than was ever booked.
    pub fn credited_quantities(&self) -> Option<Reason> {
        let over = self.pairs().filter(|pair| pair.quantity > self.order.billed_of(pair.line)).map(|pair| {
            let (credited, billed) = (pair.quantity.normalize(), self.order.billed_of(pair.line).normalize());
            Deviation::Credited { item: pair.line.item.clone(), credited, billed }
        });
        Some(OrderFault::Credited { order: self.order.number.clone(), lines: Deviations::of(over)? }.into())
    }

    /// Only a refund at the full price frees a quantity to be billed again. A rebate does not.
    pub fn as_billed(&self) -> Billing {
        self.billing(|pair| {
            let quantity = pair.quantity.saturating_mul(self.sign);
            let ordered = pair.quantity.abs().saturating_mul(pair.line.unit_price);
            let refunded = pair.net.abs().saturating_add(self.rounding_of(pair.count)) >= ordered;
            match quantity < Decimal::ZERO {
                true if refunded => quantity.max(-self.order.billed_of(pair.line)),
                true => Decimal::ZERO,
                false => quantity,
            }
        })
    }

    /// For each ordered line, the lesser quantity at the lesser price, with the order's tax.
    /// Tax that the invoice does not charge is never added, since it could not be reclaimed.
    pub fn adjusted(&self) -> Adjusted {
        let payable = |pair: &Pair| pair.quantity.min(self.order.billable_of(pair.line)).max(Decimal::ZERO);
        let (mut net, mut tax) = (Decimal::ZERO, Decimal::ZERO);
        for pair in self.pairs() {
            let at_ordered_price = payable(pair).saturating_mul(pair.line.unit_price);
            let amount = match pair.net < Decimal::ZERO {
                true => pair.net,
                false => share(pair.net, payable(pair), pair.quantity).min(at_ordered_price),
            };
            let percent = pair
                .tax_percents
                .iter()
                .max()
                .map_or(pair.line.tax_percent, |billed| pair.line.tax_percent.min(*billed));
            net = net.saturating_add(amount);
            tax = tax.saturating_add(percent_of(amount, percent));
        }
        let whole = if self.document.lines_include_tax { net.saturating_add(tax) } else { net };
        let [net, tax] = [net, tax].map(|amount| share(amount, whole.saturating_sub(self.pairing.deductions), whole));
        let charged = tax.min(self.document.tax);
        let total = self.money(net.saturating_add(if self.document.lines_include_tax { tax } else { charged }));
        Adjusted { total, tax: self.money(charged).amount(), billing: self.billing(payable) }
    }

    fn billing(&self, quantity: impl Fn(&Pair) -> Decimal) -> Billing {
        let quantities = self.pairs().map(|pair| (pair.line.key(), quantity(pair).normalize()));
        Billing { quantities: quantities.filter(|(_, quantity)| !quantity.is_zero()).collect(), ..Billing::default() }
    }

    fn pairs(&self) -> impl Iterator<Item = &Pair<'_>> {
        self.pairing.pairs.values()
    }

    /// The most that a line may cost before tax.
    fn ceiling(&self, pair: &Pair) -> Decimal {
        let ordered = pair.quantity.saturating_mul(pair.line.unit_price);
        // A shelf price with tax is rounded for each unit.
        let units = if self.document.lines_include_tax { pair.quantity.abs() } else { Decimal::ZERO };
        let per_unit = (units * self.unit() / Decimal::TWO).min(percent_of(ordered.abs(), Decimal::ONE));
        plus_percent(ordered, self.tolerance_percent).saturating_add(self.rounding_of(pair.count) + per_unit)
    }

    /// A tip, rounding, or a figure that the reader placed nowhere.
    fn outside_the_lines(&self) -> Decimal {
        let Document { lines, adjustments, tax, lines_include_tax, total, .. } = self.document;
        let added_tax = if *lines_include_tax { Decimal::ZERO } else { *tax };
        let explained = sum(lines.iter().map(|item| item.amount)) + adjustments + added_tax;
        total.map_or(Decimal::ZERO, |total| (total - explained) * self.sign)
    }

    /// The most that rounding so many amounts can add.
    fn rounding_of(&self, amounts: usize) -> Decimal {
        self.unit() * Decimal::from(amounts) / Decimal::TWO
    }

    fn unit(&self) -> Decimal {
        Decimal::new(1, self.currency.scale())
    }

    fn money(&self, amount: Decimal) -> Money {
        Money::new(amount, self.currency)
    }
}
