//! The decision: booked, or review with every reason that holds.

use std::fmt;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::examine::Examination;
use crate::orders::{Match, match_invoice};
use crate::policy::{DEFAULT_CATEGORY, category_name};
use crate::{duplicates, party, payee};
use countersign_core::document::Document;
use countersign_core::exchange::{MAX_RATE_AGE_DAYS, Rate};
use countersign_core::money::Money;
use countersign_core::reason::{Code, Reason};

/// Goes up with each release that may decide a stored case differently.
pub const RULES_VERSION: u32 = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Booked,
    Review,
    Rejected,
    Reversed,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Decision {
    pub document: Document,
    pub category: String,
    pub home_total: Option<Money>,
    pub reasons: Vec<Reason>,
    pub order_match: Option<Match>,
}

impl Decision {
    pub fn outcome(&self) -> Outcome {
        if self.reasons.is_empty() { Outcome::Booked } else { Outcome::Review }
    }

    pub fn has(&self, code: Code) -> bool {
        self.reasons.iter().any(|reason| reason.code == code)
    }
}

pub fn decide(case: Case<'_>) -> Decision {
    let Case { paper, facts, policy, .. } = case;
    let Examination { document, mut reasons } = paper.examine(&facts.vendor);
    let home_total = home_total(case, &document);
    let (category, limit) = category_and_limit(case, &document);
    let tolerance = policy.orders.price_tolerance_percent.0;
    let order_match = facts.orders.as_ref().and_then(|orders| match_invoice(&document, orders, tolerance));

    reasons.extend(party::check(&document, &policy.company));
    reasons.extend(age(case, &document));
    reasons.extend(no_rate(case, &document, home_total));
    if !order_match.as_ref().is_some_and(|matched| matched.replaces_limit) {
        reasons.extend(over_limit(home_total, limit, &category));
    }
    reasons.extend(duplicates::check(&document, facts));
    reasons.extend(payee::changed_account(&document, &facts.payee));
    reasons.extend(payee::prepaid(&document, &facts.payee));
    reasons.extend(order_match.iter().flat_map(|matched| matched.reasons.clone()));

    Decision { document, category, home_total, reasons, order_match }
}

/// The rate in the facts, if it is the one for this document's day and currency.
pub(crate) fn rate(case: Case<'_>, document: &Document) -> Option<Rate> {
    let (date, currency) = (document.date?, document.currency?);
    case.facts
        .rate
        .filter(|rate| case.paper.corrections.charged.is_none() && rate.applies(date, currency, case.policy.currency))
}

fn home_total(case: Case<'_>, document: &Document) -> Option<Money> {
    let (total, home) = (document.money()?, case.policy.currency);
    match case.paper.corrections.charged {
        _ if total.currency() == home => Some(total),
        Some(charged) if total.amount() < Decimal::ZERO => Some(Money::new(-charged.abs(), home)),
        Some(charged) => Some(Money::new(charged.abs(), home)),
        None => rate(case, document)?.convert(total.amount()),
    }
}

/// Only a reviewer and the policy can raise a limit. A reader's category can lower one.
fn category_and_limit(case: Case<'_>, document: &Document) -> (String, Money) {
    let Case { paper, facts, policy, .. } = case;
    let mapped = || {
        document.vendor.as_deref().into_iter().chain(paper.vendor_as_read()).find_map(|name| policy.category_of(name))
    };
    let confirmed = || facts.vendor.category.as_deref().map(category_name);
    if let Some(category) = paper.corrections.category.as_deref().map(category_name).or_else(confirmed).or_else(mapped)
    {
        let limit = policy.limit(&category);
        return (category, limit);
    }
    let proposed = paper.proposal_as_read().and_then(|proposal| proposal.category.as_deref()).map(category_name);
    let default_limit = policy.limit(DEFAULT_CATEGORY);
    match proposed.filter(|category| policy.categories().contains(category)) {
        Some(category) => {
            let lower = std::cmp::min_by_key(policy.limit(&category), default_limit, |limit| limit.amount());
            (category, lower)
        }
        None => (DEFAULT_CATEGORY.to_owned(), default_limit),
    }
}

fn age(case: Case<'_>, document: &Document) -> Option<Reason> {
    let (date, today, allowed) = (document.date?, case.today, case.policy.max_age_days);
    let days = today.duration_since(date).as_hours() / 24;
    let reason = if days < 0 {
        Reason::new(Code::FutureDate, format!("It is dated {date}, which is after {today}, the day on which it came."))
    } else if days > i64::from(allowed) {
        Reason::new(
            Code::TooOld,
            format!("It is dated {date}, {days} days before it came; the policy allows {allowed}."),
        )
    } else {
        return None;
    };
    Some(reason.at(case.paper.proposal_as_read().and_then(|proposal| proposal.date.as_ref()?.region)))
}

fn no_rate(case: Case<'_>, document: &Document, home_total: Option<Money>) -> Option<Reason> {
    let (total, date, home) = (document.money()?, document.date?, case.policy.currency);
    home_total.is_none().then(|| {
        let from = total.currency();
        let message = format!(
            "No exchange rate from {from} to {home} is known for {date} or the {MAX_RATE_AGE_DAYS} days before."
        );
        Reason::new(Code::NoRate, message)
    })
}

fn over_limit(home_total: Option<Money>, limit: Money, category: &str) -> Option<Reason> {
    let total = home_total.filter(|total| total.amount().abs() > limit.amount())?;
    let scope = if category == DEFAULT_CATEGORY { String::new() } else { format!(" that applies to it ({category})") };
    Some(Reason::new(Code::OverLimit, format!("{total} is above the limit of {limit}{scope}.")))
}
