//! What each of a line's charges is, under the contract.

use rust_decimal::Decimal;

use super::bill::Charge;
use super::contract::{Addon, Contract};
use super::period::{Period, Span};
use super::words::{ABROAD, DATA, EXTRA, Label, OCCASIONAL, ONE_OFF, OVERAGE, PLAN, SOME_EXTRAS, USAGE, VOICE};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Role<'a> {
    Plan,
    Addon(&'a Addon),
    /// Recurring, and unknown to the contract.
    Extra(Label),
    Overage(Overage),
    Credit,
    /// Taxes, use, goods and one-off fees, on which the contract is silent.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Overage {
    Data,
    Voice,
}

impl Overage {
    /// Roaming has prices of its own, and a data pack is a recurring extra.
    pub(super) fn of(label: &Label) -> Option<Self> {
        let is_pack = label.has("pack|package|add on|addon|bolt on|*paket|monthly");
        // A column may be headed `Data` and no more.
        let is_plain_data = label.has(DATA)
            && label.words().all(|word| [DATA, USAGE, "charge*|cost*"].iter().any(|list| Label::new(word).has(list)));
        if !(label.has(OVERAGE) || is_plain_data) || label.has(ABROAD) || label.has("sms|mms|text|texts") || is_pack {
            return None;
        }
        Some(if label.has(VOICE) && !label.has(DATA) { Self::Voice } else { Self::Data })
    }
}

pub(super) struct Billed<'a> {
    pub charge: &'a Charge,
    pub role: Role<'a>,
    pub span: Span,
}

/// The names of a contract's plans and add-ons, longest first, so `Pro Max` is not taken for `Pro`.
pub(super) struct Catalogue<'a>(Vec<(Label, Role<'a>)>);

impl<'a> Catalogue<'a> {
    pub(super) fn of(contract: &'a Contract) -> Self {
        let plans = contract.plans.iter().map(|plan| (Label::new(&plan.name), Role::Plan));
        let addons = contract.addons.iter().map(|addon| (Label::new(&addon.name), Role::Addon(addon)));
        let mut names: Vec<_> = addons.chain(plans).collect();
        names.sort_by_key(|(name, _)| std::cmp::Reverse(name.words().count()));
        Self(names)
    }

    /// `given` holds the add-ons that the contract gives this line.
    pub(super) fn sort(
        &self,
        charges: &'a [Charge],
        given: &[&'a Addon],
        fee: Decimal,
        period: Period,
    ) -> Vec<Billed<'a>> {
        let billed = |charge: &'a Charge| Billed {
            charge,
            role: self.role(charge),
            span: Span::of(&charge.description, period),
        };
        let mut rows: Vec<Billed> = charges.iter().map(billed).collect();
        adopt(&mut rows, &Role::Plan, |_| true, fee);
        // One column for all of a line's extras does not say which of several add-ons it holds.
        let is_lump =
            |charge: &Charge| Label::new(&charge.description).words().all(|word| Label::new(word).has(SOME_EXTRAS));
        for row in
            rows.iter_mut().filter(|row| given.len() > 1 && matches!(row.role, Role::Extra(_)) && is_lump(row.charge))
        {
            row.role = Role::Other;
        }
        for addon in given {
            let name = Label::new(&addon.name);
            let resembles = |charge: &Charge| {
                let label = Label::new(&charge.description);
                let shared = name.words().filter(|word| word.len() > 3 && label.has(word)).count();
                charge.amount == addon.fee.0 || is_lump(charge) || shared * 2 > name.words().count()
            };
            adopt(&mut rows, &Role::Addon(addon), resembles, addon.fee.0);
        }
        // Likewise, `Monthly charges` may hold the add-ons together with the plan.
        if !given.is_empty()
            && rows
                .iter()
                .all(|row| row.role == Role::Plan || !is_lump(row.charge) && !matches!(row.role, Role::Addon(_)))
        {
            rows.iter_mut()
                .filter(|row| row.role == Role::Plan && row.charge.amount > fee && is_lump(row.charge))
                .for_each(|row| row.role = Role::Other);
        }
        rows
    }

    fn role(&self, charge: &Charge) -> Role<'a> {
        let label = Label::new(&charge.description);
        let named = self.0.iter().find_map(|(name, role)| Some((label.without(name)?, role)));
        let rest = named.as_ref().map_or(&label, |(rest, _)| rest);
        if charge.amount <= Decimal::ZERO {
            return Role::Credit;
        }
        if let Some(overage) = Overage::of(rest) {
            return Role::Overage(overage);
        }
        if rest.has(ONE_OFF) {
            return Role::Other;
        }
        match named {
            Some((rest, Role::Plan))
                if rest.has(OCCASIONAL) && !rest.has(PLAN) && !rest.has(EXTRA) && !rest.has(VOICE) =>
            {
                Role::Other
            }
            Some((_, role)) => role.clone(),
            None if charge.is_tax() || label.has(OCCASIONAL) && !label.has(EXTRA) && !label.has(PLAN) => Role::Other,
            None if label.has(PLAN) && label.has("change|upgrade|usage") => Role::Other,
            // One-off charges have few names, and extras have brand names, so what is left counts as an extra.
            None => Role::Extra(label),
        }
    }
}

/// A bill may call a contracted item by another name. If no row names it, the likeliest extra is it.
fn adopt<'a>(rows: &mut [Billed<'a>], wanted: &Role<'a>, resembles: impl Fn(&Charge) -> bool, fee: Decimal) {
    if rows.iter().any(|row| row.role == *wanted && row.span.is_month()) {
        return;
    }
    let is_plan = *wanted == Role::Plan;
    let has_part = rows.iter().any(|row| row.role == *wanted);
    let candidates = rows.iter().filter_map(|row| match &row.role {
        Role::Extra(label) if resembles(row.charge) && (!has_part || is_plan && label.has(PLAN)) => Some((row, label)),
        _ => None,
    });
    let likeliest = candidates.min_by_key(|(row, label)| {
        (
            is_plan && (!label.has(PLAN) || label.has("protection|insurance") || label.has(ABROAD)),
            (row.charge.amount - fee).abs(),
        )
    });
    if let Some(role) = likeliest.map(|(row, _)| row.role.clone()) {
        rows.iter_mut().filter(|row| row.role == role).for_each(|row| row.role = wanted.clone());
    }
}
