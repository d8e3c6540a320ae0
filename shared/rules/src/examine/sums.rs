//! A proposal's figures as numbers, signed as on a purchase.

use rust_decimal::Decimal;

use super::Case;
use countersign_core::document::{Document, Item};
use countersign_core::money::MAX_NUMBER;
use countersign_core::page::Region;
use countersign_core::proposal::{Adjustment, AdjustmentKind, Kind, Line, Origin, PaymentMethod, Printed, Proposal};
use countersign_core::reason::Code;
use countersign_reader::text::amount::Notation;
use countersign_reader::text::locale::single;

#[derive(Clone, Copy, Debug)]
pub struct Sum<'a> {
    pub value: Decimal,
    pub printed: &'a Printed,
}

impl Sum<'_> {
    pub fn region(&self) -> Option<Region> {
        self.printed.region
    }
}

pub fn value_of(sum: Option<Sum>) -> Decimal {
    sum.map_or(Decimal::ZERO, |sum| sum.value)
}

pub struct LineSums<'a> {
    pub line: &'a Line,
    pub quantity: Option<Sum<'a>>,
    pub price: Option<Sum<'a>>,
    /// The quantity that the price is for.
    pub per: Option<Sum<'a>>,
    /// Discounts are negative.
    pub steps: Vec<Sum<'a>>,
    pub adjustments: Decimal,
    pub percent: Option<Sum<'a>>,
    pub amount: Sum<'a>,
}

impl LineSums<'_> {
    fn per(&self) -> Decimal {
        self.per.map(|per| per.value).filter(|per| !per.is_zero()).unwrap_or(Decimal::ONE)
    }

    /// Quantity times price, before the line's own discounts and charges.
    pub fn extended(&self) -> Option<Decimal> {
        self.quantity?
            .value
            .checked_mul(self.price?.value)?
            .checked_div(self.per())
            .filter(|sum| sum.abs() <= MAX_NUMBER)
    }
}

pub struct TaxSums<'a> {
    pub percent: Option<Sum<'a>>,
    pub base: Option<Sum<'a>>,
    pub amount: Option<Sum<'a>>,
}

/// An e-invoice's values keep their signs. Pages print signs in every way, so only a line's and a rounding's count.
pub struct Sums<'a> {
    pub notation: Notation,
    /// The total is printed with a minus.
    pub is_negative: bool,
    pub lines: Vec<LineSums<'a>>,
    pub subtotal: Option<Sum<'a>>,
    /// Discounts are negative.
    pub adjustments: Vec<Sum<'a>>,
    pub net: Option<Sum<'a>>,
    pub taxes: Vec<TaxSums<'a>>,
    pub tax_total: Option<Sum<'a>>,
    pub tip: Option<Sum<'a>>,
    pub rounding: Option<Sum<'a>>,
    pub unrounded: Option<Sum<'a>>,
    pub total: Option<Sum<'a>>,
    pub prepaid: Option<Sum<'a>>,
    pub due: Option<Sum<'a>>,
    pub payments: Vec<(PaymentMethod, Sum<'a>)>,
    pub change: Option<Sum<'a>>,
}

struct Parser<'c, 'a> {
    case: &'c mut Case<'a>,
    notation: Notation,
}

impl<'a> Parser<'_, 'a> {
    fn with(&mut self, printed: Option<&'a Printed>, read: fn(Notation, &str) -> Option<Decimal>) -> Option<Sum<'a>> {
        let printed = printed?;
        let value =
            if printed.canonical { printed.text.trim().parse().ok() } else { read(self.notation, &printed.text) };
        let value = value.filter(|value: &Decimal| value.abs() <= MAX_NUMBER);
        if value.is_none() {
            self.case.object(Code::LowConfidence, format!("\"{}\" is not a number.", printed.text), printed.region);
        }
        Some(Sum { value: value?, printed })
    }

    fn number(&mut self, printed: Option<&'a Printed>) -> Option<Sum<'a>> {
        self.with(printed, Notation::number)
    }

    fn signed(&mut self, printed: Option<&'a Printed>) -> Option<Sum<'a>> {
        self.with(printed, Notation::money)
    }

    fn money(&mut self, printed: Option<&'a Printed>) -> Option<Sum<'a>> {
        let keeps_sign = self.case.proposal.origin == Origin::EInvoice;
        self.signed(printed).map(|sum| if keeps_sign { sum } else { Sum { value: sum.value.abs(), ..sum } })
    }

    fn adjustment(&mut self, adjustment: &'a Adjustment) -> Option<Sum<'a>> {
        let sum = self.money(Some(&adjustment.amount))?;
        Some(if adjustment.kind == AdjustmentKind::Discount { Sum { value: -sum.value, ..sum } } else { sum })
    }

    fn line(&mut self, line: &'a Line) -> Option<LineSums<'a>> {
        let steps: Vec<Sum> = line.adjustments.iter().filter_map(|adjustment| self.adjustment(adjustment)).collect();
        Some(LineSums {
            line,
            quantity: self.number(line.quantity.as_ref()),
            price: self.number(line.unit_price.as_ref()),
            per: self.number(line.base_quantity.as_ref()),
            adjustments: steps.iter().map(|step| step.value).sum(),
            steps,
            percent: self.number(line.tax_percent.as_ref()),
            amount: self.signed(Some(&line.amount))?,
        })
    }
}

impl<'a> Sums<'a> {
    pub fn parse(case: &mut Case<'a>, notation: Notation) -> Self {
        let proposal = case.proposal;
        let mut read = Parser { case, notation };
        let mut lines: Vec<LineSums> = proposal.lines.iter().filter_map(|line| read.line(line)).collect();
        let is_negative = value_of(read.signed(proposal.total.as_ref())) < Decimal::ZERO;
        let lines_are_negative = lines.iter().map(|line| line.amount.value).sum::<Decimal>() < Decimal::ZERO;
        if proposal.origin != Origin::EInvoice
            && lines_are_negative
            && (is_negative || proposal.kind == Kind::CreditNote)
        {
            lines.iter_mut().for_each(|line| line.amount.value = -line.amount.value);
        }
        let taxes = proposal.taxes.iter().map(|tax| TaxSums {
            percent: read.number(tax.percent.as_ref()),
            base: read.money(tax.base.as_ref()),
            amount: read.money(tax.amount.as_ref()),
        });
        let sums = Self {
            notation,
            is_negative,
            lines,
            taxes: taxes.collect(),
            subtotal: read.money(proposal.subtotal.as_ref()),
            adjustments: proposal.adjustments.iter().filter_map(|adjustment| read.adjustment(adjustment)).collect(),
            net: read.money(proposal.net_total.as_ref()),
            tax_total: read.money(proposal.tax_total.as_ref()),
            tip: read.money(proposal.tip.as_ref()),
            rounding: read.signed(proposal.rounding.as_ref()),
            unrounded: read.money(proposal.total_before_rounding.as_ref()),
            total: read.money(proposal.total.as_ref()),
            prepaid: read.money(proposal.prepaid.as_ref()),
            due: read.money(proposal.amount_due.as_ref()),
            payments: proposal.payments.iter().filter_map(|p| Some((p.method, read.money(Some(&p.amount))?))).collect(),
            change: read.money(proposal.change.as_ref()),
        };
        if sums.total.is_none() {
            case.object(Code::MissingField, "No total was found. One that is not printed is never worked out.", None);
        }
        sums
    }

    pub fn line_sum(&self) -> Decimal {
        self.lines.iter().map(|line| line.amount.value).sum()
    }

    pub fn tax_sum(&self) -> Decimal {
        self.taxes.iter().map(|tax| value_of(tax.amount)).sum()
    }

    pub fn tax(&self) -> Decimal {
        self.tax_total.map_or_else(|| self.tax_sum(), |total| total.value)
    }

    /// After change.
    pub fn paid(&self) -> Decimal {
        self.payments.iter().map(|(_, payment)| payment.value).sum::<Decimal>() - value_of(self.change)
    }

    pub fn fill(&self, document: &mut Document, proposal: &Proposal, adjustments: Decimal) {
        let total = value_of(self.total);
        let is_refund = document.kind == Kind::CreditNote || self.is_negative;
        let signed =
            |value: Decimal| if is_refund && total > Decimal::ZERO && !value.is_zero() { -value } else { value };
        let paid = match document.kind {
            _ if proposal.origin == Origin::EInvoice => value_of(self.prepaid) + self.paid(),
            Kind::Receipt | Kind::CardSlip => total,
            _ if self.due.is_some_and(|due| due.value.is_zero()) => total,
            _ => (value_of(self.prepaid) + self.paid()).min(total).max(Decimal::ZERO),
        };
        let only_rate = single(self.taxes.iter().map(|tax| tax.percent.map(|percent| percent.value))).flatten();
        let text = |printed: &Option<Printed>| printed.as_ref().map(|printed| printed.text.trim().to_owned());
        let items = self.lines.iter().map(|line| Item {
            code: text(&line.line.code),
            description: text(&line.line.description).unwrap_or_default(),
            quantity: line.quantity.map(|quantity| quantity.value),
            unit_price: line
                .price
                .and_then(|price| price.value.checked_div(line.per()))
                .filter(|p| p.abs() <= MAX_NUMBER),
            tax_percent: line.percent.map(|percent| percent.value).or(only_rate),
            amount: signed(line.amount.value),
        });
        let without_tax = self.line_sum() + adjustments + value_of(self.tip) + value_of(self.rounding);
        document.lines = items.collect();
        document.lines_complete = proposal.lines_complete && self.lines.len() == proposal.lines.len();
        document.lines_include_tax = proposal.origin != Origin::EInvoice
            && !self.lines.is_empty()
            && (without_tax - total).abs() < (without_tax + self.tax() - total).abs();
        document.total = self.total.map(|_| signed(total));
        document.tax = signed(self.tax());
        document.paid = signed(paid);
        document.prepaid = signed(value_of(self.prepaid));
        document.adjustments = signed(adjustments);
    }
}
