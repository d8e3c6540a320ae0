//! Entries summed by treatment and rate, and by the boxes of the country's form.

use std::collections::BTreeMap;

use countersign_core::country::Country;
use countersign_core::ids::DocumentId;
use countersign_core::money::{Currency, Money};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::Serialize;

use super::form::{BoxRule, Form, Measure};
use super::{Basis, germany, united_kingdom};
use crate::entry::{EntryKind, Supply};
use crate::ledger::LedgerEntry;
use crate::netting::without_undone;
use crate::part::{Part, Treatment};
use crate::tax_case::TaxCase;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct TaxReturn {
    pub country: Country,
    pub currency: Currency,
    /// The vendors' tax that we claim.
    pub input_tax: Decimal,
    /// The tax that we account for ourselves.
    pub reverse_charge_tax: Decimal,
    /// What we claim back of that.
    pub reverse_charge_claimed: Decimal,
    pub lines: Vec<Line>,
    /// `None` in a country whose form we do not know.
    pub form: Option<&'static str>,
    pub boxes: Vec<FormBox>,
}

/// The parts that have one treatment and one rate.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Line {
    pub treatment: Treatment,
    pub percent: Option<Decimal>,
    /// A reverse charge that is owed, and not claimed back.
    pub blocked: bool,
    #[serde(flatten)]
    pub sum: Taxed,
    pub documents: Vec<Share<Taxed>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FormBox {
    #[serde(rename = "box")]
    pub number: &'static str,
    /// As in `Box 4`.
    pub label: String,
    pub title: &'static str,
    pub amount: Decimal,
    /// As the form takes it: a value without its pence or cents.
    pub filed: Decimal,
    pub documents: Vec<Share<Figure>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Taxed {
    pub net: Decimal,
    pub tax: Decimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Figure {
    pub amount: Decimal,
}

/// What one entry adds to a line or a box.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Share<T> {
    #[serde(flatten)]
    pub source: Source,
    #[serde(flatten)]
    pub adds: T,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Source {
    pub id: DocumentId,
    pub vendor: String,
    pub number: Option<String>,
    pub date: Date,
    pub posted: Date,
    pub kind: EntryKind,
    pub reversal: bool,
}

impl TaxReturn {
    pub fn of(entries: &[LedgerEntry], country: Country, currency: Currency) -> Self {
        let purchases = without_undone(entries).into_iter().map(|posted| Purchase {
            posted: Some(posted),
            supply: posted.entry.supply.clone(),
            parts: posted.entry.parts(),
        });
        Self::summed(Summing { purchases: purchases.collect(), country, currency })
    }

    /// The same figures, without the documents that make them.
    pub fn of_sums(sums: impl Iterator<Item = (Basis, Taxed)>, country: Country, currency: Currency) -> Self {
        let purchases = sums.map(|(basis, sum)| basis.purchase(sum));
        let purchases = purchases.map(|(supply, part)| Purchase { posted: None, supply, parts: vec![part] });
        Self::summed(Summing { purchases: purchases.collect(), country, currency })
    }

    fn summed(books: Summing) -> Self {
        let Summing { country, currency, .. } = books;
        let form = form(country);
        let boxes = form.iter().flat_map(|form| form.boxes.iter().map(|rule| books.form_box(form.word, rule)));
        Self {
            country,
            currency,
            input_tax: books.total(Part::input_tax),
            reverse_charge_tax: books.total(Part::reverse_charge_tax),
            reverse_charge_claimed: books.total(Part::reverse_charge_claimed),
            lines: books.lines(),
            form: form.map(|form| form.name),
            boxes: boxes.collect(),
        }
    }
}

fn form(country: Country) -> Option<&'static Form> {
    match country.as_str() {
        "GB" => Some(&united_kingdom::FORM),
        "DE" => Some(&germany::FORM),
        _ => None,
    }
}

struct Purchase<'a> {
    /// `None` for the sum of many.
    posted: Option<&'a LedgerEntry>,
    supply: Supply,
    parts: Vec<Part>,
}

fn shares<T>(each: Vec<(&Purchase, T)>) -> Vec<Share<T>> {
    each.into_iter().filter_map(|(purchase, adds)| Some(Share { source: Source::of(purchase.posted?), adds })).collect()
}

struct Summing<'a> {
    purchases: Vec<Purchase<'a>>,
    country: Country,
    currency: Currency,
}

impl Summing<'_> {
    fn sum(&self, amounts: impl Iterator<Item = Decimal>) -> Decimal {
        Money::new(amounts.sum(), self.currency).amount()
    }

    fn total(&self, amount: fn(&Part) -> Decimal) -> Decimal {
        self.sum(self.purchases.iter().flat_map(|purchase| &purchase.parts).map(amount))
    }

    fn taxed(&self, each: impl Iterator<Item = Taxed> + Clone) -> Taxed {
        Taxed { net: self.sum(each.clone().map(|one| one.net)), tax: self.sum(each.map(|one| one.tax)) }
    }

    fn lines(&self) -> Vec<Line> {
        let place = |part: &Part| {
            let is_blocked = part.is_blocked && part.treatment == Treatment::ReverseCharge;
            let percent = part.percent.filter(|percent| !percent.is_zero()).map(|percent| percent.normalize());
            (part.treatment, is_blocked, std::cmp::Reverse(percent))
        };
        let mut lines: BTreeMap<_, Vec<(&Purchase, Taxed)>> = BTreeMap::new();
        for purchase in &self.purchases {
            let mut own: BTreeMap<_, Vec<Taxed>> = BTreeMap::new();
            for part in &purchase.parts {
                own.entry(place(part)).or_default().push(Taxed { net: part.net, tax: part.tax });
            }
            for (place, parts) in own {
                lines.entry(place).or_default().push((purchase, self.taxed(parts.iter().copied())));
            }
        }
        let lines = lines.into_iter().map(|((treatment, blocked, percent), each)| {
            let sum = self.taxed(each.iter().map(|(_, adds)| *adds));
            Line { treatment, percent: percent.0, blocked, sum, documents: shares(each) }
        });
        lines.collect()
    }

    fn form_box(&self, word: &str, rule: &BoxRule) -> FormBox {
        let each = self.purchases.iter().filter_map(|purchase| {
            let is_held = |part: &&Part| (rule.holds)(TaxCase::of(part, &purchase.supply, self.country), part.percent);
            let amount = self.sum(purchase.parts.iter().filter(is_held).map(|part| rule.sums.of(part)));
            (!amount.is_zero()).then_some((purchase, Figure { amount }))
        });
        let each: Vec<(&Purchase, Figure)> = each.collect();
        let amount = self.sum(each.iter().map(|(_, adds)| adds.amount));
        let filed = if rule.sums == Measure::Net { amount.trunc().normalize() } else { amount };
        FormBox {
            number: rule.number,
            label: format!("{word} {}", rule.number),
            title: rule.title,
            amount,
            filed,
            documents: shares(each),
        }
    }
}

impl Line {
    /// As in `Claimed, 20%`.
    pub fn label(&self) -> String {
        let percent = self.percent.map(|percent| format!(", {percent}%")).unwrap_or_default();
        format!("{}{percent}{}", self.treatment.label(), if self.blocked { ", not claimed back" } else { "" })
    }
}

impl Source {
    fn of(posted: &LedgerEntry) -> Self {
        let entry = &posted.entry;
        Self {
            id: posted.document.clone(),
            vendor: entry.vendor.clone(),
            number: entry.number.clone(),
            date: entry.date,
            posted: entry.posted,
            kind: entry.kind,
            reversal: entry.is_reversal,
        }
    }

    /// What sets it apart from a plain purchase.
    pub fn remark(&self) -> Option<&'static str> {
        match (self.kind, self.reversal) {
            (EntryKind::Discount, false) => Some("Discount"),
            (EntryKind::Discount, true) => Some("Reversal of a discount"),
            (_, true) => Some("Reversal"),
            _ => (self.date != self.posted).then_some("Booked late"),
        }
    }
}
