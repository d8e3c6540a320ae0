//! An invoice's lines against its order. One check, one reason.

use rust_decimal::{Decimal, dec};

use super::options::Adjusted;
use super::order::{Billing, Order, percent_of, plus_percent, share, sum};
use super::pairing::{Pair, Pairing, shown_price};
use countersign_core::document::Document;
use countersign_core::money::{Currency, Money};
use countersign_core::reason::{Code, Reason};

/// A reason names this many lines and counts the rest. The review page has them all.
const MAX_NAMED_LINES: usize = 5;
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
            let name: String = name.unwrap_or("a line").chars().take(MAX_NAME_CHARS).collect();
            format!("{name} for {}", self.money(item.amount))
        });
        let charges = self.document.adjustments * self.sign;
        let charges =
            (charges > Decimal::ZERO).then(|| format!("charges of {} on the whole invoice", self.money(charges)));
        let rest = self.outside_the_lines();
        let rest =
            (rest > self.cash_rounding()).then(|| format!("{} of the total that is in no line", self.money(rest)));
        reason(Code::UnorderedItem, &format!("Not on order {}", self.order.number), items.chain(charges).chain(rest))
    }

    pub fn prices(&self) -> Option<Reason> {
        let dearer = self.pairs().filter(|pair| pair.net > self.ceiling(pair)).map(|pair| {
            let (item, ordered) = (&pair.line.item, shown_price(pair.line.unit_price));
            match pair.price() {
                Some(billed) => format!("{item} is billed at {billed} {} and was ordered at {ordered}", self.currency),
                None => format!("{item} is billed at {} for no quantity", self.money(pair.net)),
            }
        });
        let tolerance = self.tolerance_percent.normalize();
        reason(Code::PriceVariance, &format!("More than {tolerance}% above order {}", self.order.number), dearer)
    }

    pub fn quantities(&self) -> Option<Reason> {
        let over = self.pairs().filter(|pair| pair.quantity > self.order.billable_of(pair.line)).map(|pair| {
            let [now, ordered, delivered, billed] = [
                pair.quantity,
                pair.line.quantity,
                self.order.delivered_of(pair.line),
                self.order.billed_of(pair.line),
            ]
            .map(|quantity| quantity.normalize());
            let item = &pair.line.item;
            format!(
                "{now} of {item} are billed, with {ordered} ordered, {delivered} delivered and {billed} billed before"
            )
        });
        let heading = format!("More than is left to bill on order {}", self.order.number);
        reason(Code::QuantityVariance, &heading, over.chain(self.used_by_unread_invoices()))
    }

    fn used_by_unread_invoices(&self) -> Option<String> {
        let value = sum(self.pairs().map(|pair| pair.line.value_of(pair.quantity)));
        let [value, used, left] = [value, self.order.unitemised, self.order.billable_value()]
            .map(|amount| Money::new(amount, self.order.currency.unwrap_or(self.currency)));
        (used.amount() > Decimal::ZERO && value.amount() > left.amount().saturating_add(self.unit()))
            .then(|| format!("{used} was booked from invoices whose lines were not read, which leaves {left}"))
    }

    pub fn taxes(&self) -> Option<Reason> {
        let differing = self.pairs().filter_map(|pair| {
            let billed = pair.tax_percents.iter().find(|percent| **percent != pair.line.tax_percent)?.normalize();
            Some(format!(
                "{} is taxed at {billed}% and was ordered at {}%",
                pair.line.item,
                pair.line.tax_percent.normalize()
            ))
        });
        let heading = format!("The tax differs from order {}", self.order.number);
        reason(Code::TaxVariance, &heading, differing)
            .or_else(|| reason(Code::TaxVariance, &heading, self.tax_amount()))
    }

    /// Catches the tax on lines that print no rate. What is in no order line may be taxed or not.
    fn tax_amount(&self) -> Option<String> {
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
        (tax + slack < least || tax - slack > most).then(|| {
            format!("{} is billed, and the order's rates give {}", self.money(tax), self.money(self.pairing.paired_tax))
        })
    }

    /// The last word, whatever the lines say: the order stands in for the spending limit.
    pub fn total(&self) -> Option<Reason> {
        let covered = sum(self.pairs().map(|pair| plus_percent(self.ceiling(pair), pair.line.tax_percent)));
        let slack = self.rounding_of(self.document.lines.len() + 1) + self.cash_rounding();
        let total = self.document.total? * self.sign;
        (total - slack > covered).then(|| {
            let (total, number, covered) = (self.money(total), &self.order.number, self.money(covered));
            Reason::new(
                Code::PriceVariance,
                format!("The total is {total}, and order {number} covers {covered} of it."),
            )
        })
    }

    /// For a credit note: more is taken back than was ever booked.
    pub fn credited_quantities(&self) -> Option<Reason> {
        let over = self.pairs().filter(|pair| pair.quantity > self.order.billed_of(pair.line)).map(|pair| {
            let (credited, billed) = (pair.quantity.normalize(), self.order.billed_of(pair.line).normalize());
            format!("{credited} of {} are credited, with {billed} billed", pair.line.item)
        });
        reason(Code::QuantityVariance, &format!("More than was booked against order {}", self.order.number), over)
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

    /// The most that rounding to the smallest coin adds to a total.
    fn cash_rounding(&self) -> Decimal {
        match self.currency.as_str() {
            "CZK" | "DKK" | "INR" | "NOK" | "SEK" => dec!(0.50),
            "HUF" => dec!(2.50),
            "NZD" => dec!(0.05),
            _ => self.unit() * Decimal::TWO,
        }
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

fn reason(code: Code, heading: &str, findings: impl IntoIterator<Item = String>) -> Option<Reason> {
    let mut findings = findings.into_iter();
    let named: Vec<String> = findings.by_ref().take(MAX_NAMED_LINES).collect();
    let more = match findings.count() {
        0 => String::new(),
        count => format!("; and {count} more"),
    };
    (!named.is_empty()).then(|| Reason::new(code, format!("{heading}: {}{more}.", named.join("; "))))
}
