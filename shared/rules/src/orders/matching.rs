//! What a tenant's orders say about one document.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::checks::Comparison;
use super::options::{Adjusted, Offer, Size, options};
use super::order::{Billing, Order, order_key};
use super::pairing::{Pairing, Row, rows};
use countersign_core::document::Document;
use countersign_core::money::Money;
use countersign_core::names::same_vendor;
use countersign_core::proposal::Kind;
use countersign_core::reason::{OrderFault, Reason};

/// What e-invoices put in the field for the order, which some formats require, when there is none.
const PLACEHOLDERS: [&str; 7] = ["", "na", "none", "notapplicable", "keine", "ohne", "nvt"];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct OrderFacts {
    /// The order whose number the document prints.
    pub cited: Option<Order>,
    pub vendor_has_open_lines: bool,
    pub vendor_was_paid_short: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Match {
    /// Empty for a full match.
    pub reasons: Vec<Reason>,
    /// The order judges the amount, so the spending limit does not.
    pub replaces_limit: bool,
    /// What booking the document as it stands uses up.
    pub as_billed: Billing,
    /// The short payment, where one is possible and is more than nothing.
    pub adjusted: Option<Adjusted>,
    /// The part of the total that the order does not cover. `None` for a full match or an unread total.
    pub size: Option<Size>,
    pub rows: Vec<Row>,
}

impl Match {
    pub fn options(&self, total: Money) -> Vec<Offer> {
        options(total, self.adjusted.as_ref())
    }

    fn exception(fault: OrderFault) -> Self {
        Self { reasons: vec![fault.into()], ..Self::default() }
    }
}

/// `None` when orders have nothing to say about this document.
pub fn match_invoice(document: &Document, facts: &OrderFacts, price_tolerance_percent: Decimal) -> Option<Match> {
    let is_credit = match document.total.filter(|total| !total.is_zero()) {
        // A reviewer's sign stands, whatever the title says.
        Some(total) => total < Decimal::ZERO,
        None => document.kind == Kind::CreditNote,
    };
    let is_invoice = matches!(document.kind, Kind::Invoice | Kind::CreditNote);
    let order = facts.cited.as_ref().filter(|order| !order.lines.is_empty());
    // Shops and restaurants number their own orders, so a receipt counts only with the order's vendor.
    let order = order.filter(|order| is_invoice || (document.kind == Kind::Receipt && is_from_vendor(document, order)));
    let number = document.order_number.as_ref().filter(|number| !PLACEHOLDERS.contains(&order_key(number).as_str()));

    let mut found = match (order, number) {
        (Some(order), _) => against(document, order, is_credit, price_tolerance_percent),
        (None, _) if !is_invoice => return None,
        (None, Some(number)) => {
            Match { replaces_limit: true, ..Match::exception(OrderFault::Unknown { order: number.clone() }) }
        }
        (None, None) if is_credit && facts.vendor_was_paid_short => Match::default(),
        (None, None) if !is_credit && facts.vendor_has_open_lines => Match::exception(OrderFault::NoneCited),
        (None, None) => return None,
    };
    if is_credit && facts.vendor_was_paid_short {
        found.reasons.push(OrderFault::PaidShort.into());
    }
    if !found.reasons.is_empty() && found.size.is_none() {
        found.size = document.money().map(|total| Size::of(total, Decimal::ZERO));
    }
    Some(found)
}

fn against(document: &Document, order: &Order, is_credit: bool, tolerance_percent: Decimal) -> Match {
    let sign = if is_credit { Decimal::NEGATIVE_ONE } else { Decimal::ONE };
    let pairing = Pairing::of(document, order, sign);
    let mut found = Match { rows: rows(order, pairing.as_ref()), replaces_limit: true, ..Match::default() };
    found.reasons.extend(vendor(document, order));
    let other_currency = currency(document, order);
    let comparable = other_currency.is_none();
    found.reasons.extend(other_currency);

    match pairing.zip(document.currency.or(order.currency)) {
        Some((pairing, currency)) => {
            let comparison = Comparison { document, order, pairing, currency, sign, tolerance_percent };
            found.as_billed = comparison.as_billed();
            if is_credit { credit_note(&comparison, &mut found) } else { invoice(&comparison, comparable, &mut found) }
        }
        None if is_credit => found.replaces_limit = false,
        None => {
            found.reasons.push(OrderFault::UnreadLines { order: order.number.clone() }.into());
            found.as_billed.unitemised =
                document.total.filter(|_| comparable).unwrap_or_else(|| order.billable_value());
        }
    }
    found
}

fn invoice(comparison: &Comparison, comparable: bool, found: &mut Match) {
    let can_adjust = found.reasons.is_empty() && comparison.order.unitemised.is_zero();
    found.reasons.extend(comparison.unordered());
    found.reasons.extend(comparison.prices().filter(|_| comparable));
    found.reasons.extend(comparison.quantities());
    found.reasons.extend(comparison.taxes());
    if found.reasons.is_empty() {
        found.reasons.extend(comparison.total());
    }
    if let Some(total) = comparison.document.money().filter(|_| can_adjust && !found.reasons.is_empty()) {
        let adjusted = comparison.adjusted();
        let due = adjusted.total.amount();
        found.size = Some(Size::of(total, due));
        found.adjusted = (Decimal::ZERO < due && due < total.amount()).then_some(adjusted);
    }
}

/// A credit that the order does not explain is judged like any other: by the spending limit.
fn credit_note(comparison: &Comparison, found: &mut Match) {
    found.reasons.extend(comparison.credited_quantities());
    let unexplained = comparison.unordered().or_else(|| comparison.prices()).or_else(|| comparison.total());
    found.replaces_limit = unexplained.is_none();
}

fn is_from_vendor(document: &Document, order: &Order) -> bool {
    document.vendor.as_ref().zip(order.vendor.as_ref()).is_some_and(|(billing, ordered)| same_vendor(billing, ordered))
}

fn vendor(document: &Document, order: &Order) -> Option<Reason> {
    (!is_from_vendor(document, order)).then(|| {
        let (ordered, billing) = (order.vendor.clone().unwrap_or_default(), document.vendor.clone());
        OrderFault::Vendor { order: order.number.clone(), ordered, billing }.into()
    })
}

fn currency(document: &Document, order: &Order) -> Option<Reason> {
    let (billed, ordered) = document.currency.zip(order.currency).filter(|(billed, ordered)| billed != ordered)?;
    Some(OrderFault::Currency { order: order.number.clone(), billed, ordered }.into())
}
