//! All that the rules know of one phone line.

use countersign_core::bill::{Charge, Period};
use countersign_core::money::round;
use rust_decimal::Decimal;

use super::cycle::CycleLine;
use super::finding::{Finding, Rule, Term};
use super::roles::{Billed, Role};
use crate::contract::{Addon, ContractLine, Plan};

pub struct Line<'a> {
    pub terms: &'a ContractLine,
    pub plan: &'a Plan,
    pub addons: Vec<&'a Addon>,
    pub rows: Vec<Billed<'a>>,
    /// Oldest first, and this bill last.
    pub history: Vec<&'a CycleLine>,
    pub period: Period,
    /// Outside its term, the contract's prices bind nobody.
    pub in_term: bool,
    pub scale: u32,
}

impl Line<'_> {
    /// A cycle knows no contract, so it takes an add-on named `Extra data` for overage.
    pub fn has_overage(&self) -> bool {
        self.rows.iter().any(|row| matches!(row.role, Role::Overage(_)))
    }

    pub fn unpriced(&self) -> impl Iterator<Item = &Charge> {
        let rows = self
            .rows
            .iter()
            .filter(|row| row.role == Role::Other && self.terms.cancelled_before(self.period).is_none());
        rows.filter(|row| !row.meaning.is_tax).map(|row| row.charge)
    }

    /// `None` where nothing is to be gained.
    pub fn finding<'r>(
        &self,
        rule: Rule,
        billed: Decimal,
        due: Decimal,
        term: Term,
        rows: impl IntoIterator<Item = &'r Charge>,
    ) -> Option<Finding> {
        let (billed, due) = (round(billed, self.scale), round(due, self.scale));
        (billed > due).then(|| Finding {
            rule,
            service: self.terms.number.clone(),
            amount: billed - due,
            billed,
            due,
            term,
            rows: rows.into_iter().cloned().collect(),
            usage: Vec::new(),
        })
    }
}
