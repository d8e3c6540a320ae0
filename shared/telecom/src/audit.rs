//! One bill against its contract and the account's earlier cycles.

use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::bill::{Bill, Charge};
use super::contract::{Addon, Contract, ContractLine, Plan};
use super::cycle::{Cycle, CycleLine, run_before};
use super::finding::{Finding, Rule, Term};
use super::numbers::NumberIndex;
use super::period::Period;
use super::read::read_bill;
use super::roles::{Billed, Catalogue, Role};
use super::{errors, savings};
use countersign_core::document::Document;
use countersign_core::money::round;
use countersign_core::page::Witness;
use countersign_core::proposal::{Origin, Proposal};
use countersign_core::reason::{Code, Reason};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContractFacts {
    pub contract: Contract,
    /// The account's booked cycles, in any order. Of two for one period, the later in the list counts.
    pub earlier: Vec<Cycle>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Audit {
    pub bill: Bill,
    /// By rule, then in the bill's order.
    pub findings: Vec<Finding>,
    /// The lines' one-off and usage charges, which no rule judges.
    pub unpriced: Vec<Charge>,
    /// The unbroken run that ends with this bill, up to `RUN_CYCLES`. A shorter one shows no savings.
    pub cycles: usize,
}

/// A bill that cannot be read and added up has reasons, and never an empty list of findings.
pub fn audit(
    proposal: &Proposal,
    witness: &Witness,
    document: &Document,
    facts: &ContractFacts,
) -> Result<Audit, Vec<Reason>> {
    let bill = read_bill(proposal, witness, document)?;
    let contract = &facts.contract;
    if let Some(currency) = document.currency.filter(|currency| *currency != contract.currency) {
        let message = format!("The bill is in {currency}, and its contract is in {}.", contract.currency);
        return Err(vec![Reason::new(Code::AmbiguousCurrency, message)]);
    }
    // The sum alone does not show a line whose charges were passed off as the account's or another line's.
    let sum_proves_lines = proposal.origin != Origin::Model && bill.account_charges.is_empty();
    if let Some(line) = omitted_line(&bill, contract, witness).filter(|_| !sum_proves_lines) {
        let message = format!("The bill shows line {}, but its charges were not read.", line.number);
        return Err(vec![Reason::new(Code::MissingField, message)]);
    }
    Ok(Audit::of(bill, facts))
}

fn omitted_line<'a>(bill: &Bill, contract: &'a Contract, witness: &Witness) -> Option<&'a ContractLine> {
    let (contracted, read) = (contract.index(), NumberIndex::new(bill.services.iter().map(|s| s.number.as_str())));
    let mut printed = witness.rows().filter_map(|row| contract.lines.get(contracted.find_in(&row.words)?));
    printed.find(|line| read.find(&line.number).is_none())
}

impl Audit {
    /// Applies the seven rules. A line that the contract does not list has no terms to hold it to.
    pub fn of(bill: Bill, ContractFacts { contract, earlier }: &ContractFacts) -> Self {
        let now = bill.cycle();
        let indexed = |cycle| (cycle, index_of(cycle));
        let run: Vec<(&Cycle, NumberIndex)> = run_before(bill.period, earlier).into_iter().rev().map(indexed).collect();
        let (contracted, catalogue) = (contract.index(), Catalogue::of(contract));
        let (mut findings, mut unpriced) = (Vec::new(), Vec::new());
        for (service, latest) in bill.services.iter().zip(&now.lines) {
            let Some(terms) = contracted.find(&service.number).and_then(|at| contract.lines.get(at)) else { continue };
            let Some(plan) = contract.plan(&terms.plan) else { continue };
            let addons: Vec<&Addon> = terms.addons.iter().filter_map(|name| contract.addon(name)).collect();
            let before = run.iter().filter_map(|(cycle, index)| cycle.lines.get(index.find(&service.number)?));
            let line = Line {
                rows: catalogue.sort(&service.charges, &addons, plan.fee.0, bill.period),
                history: before.chain([latest]).collect(),
                period: bill.period,
                in_term: contract.covers(bill.period),
                scale: contract.currency.scale(),
                terms,
                plan,
                addons,
            };
            findings.extend(line.findings(&contract.plans));
            unpriced.extend(line.unpriced().cloned());
        }
        findings.sort_by_key(|finding| finding.rule);
        Self { cycles: run.len() + 1, findings, unpriced, bill }
    }
}

fn index_of(cycle: &Cycle) -> NumberIndex {
    NumberIndex::new(cycle.lines.iter().map(|line| line.number.as_str()))
}

/// All that the rules know of one phone line.
pub(super) struct Line<'a> {
    pub terms: &'a ContractLine,
    pub plan: &'a Plan,
    pub addons: Vec<&'a Addon>,
    pub rows: Vec<Billed<'a>>,
    /// Oldest first, and this bill last.
    pub history: Vec<&'a CycleLine>,
    pub period: Period,
    /// Outside its term, the contract's prices bind nobody.
    pub in_term: bool,
    scale: u32,
}

impl Line<'_> {
    fn findings(&self, plans: &[Plan]) -> Vec<Finding> {
        if let Some(cancelled) = self.cancelled_before() {
            return errors::billed_after_cancellation(self, cancelled).into_iter().collect();
        }
        errors::overcharges(self).into_iter().chain(savings::saving(self, plans)).collect()
    }

    fn cancelled_before(&self) -> Option<Date> {
        self.terms.cancelled.filter(|cancelled| *cancelled < self.period.start)
    }

    /// A cycle knows no contract, so it takes an add-on named `Extra data` for overage.
    pub(super) fn has_overage(&self) -> bool {
        self.rows.iter().any(|row| matches!(row.role, Role::Overage(_)))
    }

    fn unpriced(&self) -> impl Iterator<Item = &Charge> {
        let rows = self.rows.iter().filter(|row| row.role == Role::Other && self.cancelled_before().is_none());
        rows.map(|row| row.charge).filter(|charge| !charge.is_tax())
    }

    /// `None` where nothing is to be gained.
    pub(super) fn finding<'r>(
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
