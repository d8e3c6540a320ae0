//! Audits one bill, line by line.

use countersign_core::bill::{Bill, Charge, GroundedBill, ReadBill};
use countersign_core::document::Document;
use countersign_core::reason::{BillFault, Reason};
use serde::{Deserialize, Serialize};

use super::cycle::{Cycle, run_before};
use super::finding::Finding;
use super::line::Line;
use super::roles::Catalogue;
use super::{errors, savings, sums};
use crate::contract::{Addon, Contract, Plan};
use crate::numbers::NumberIndex;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ContractFacts {
    pub contract: Contract,
    /// The account's booked cycles, in any order. Of two for one period, the later in the list counts.
    pub earlier: Vec<Cycle>,
    /// The lines that the page prints, as positions in the contract's, from top to bottom.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub printed_lines: Vec<usize>,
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
pub fn audit(read: Option<&ReadBill>, document: &Document, facts: &ContractFacts) -> Result<Audit, Vec<Reason>> {
    let read = match read {
        Some(ReadBill::Grounded(grounded)) => grounded,
        Some(ReadBill::Unread(reasons)) => return Err(reasons.clone()),
        None => return Err(vec![BillFault::NoCharges.into()]),
    };
    let gaps: Vec<Reason> =
        sums::check(read, document).map(Reason::from).into_iter().chain(read.unread_use.clone()).collect();
    if !gaps.is_empty() {
        return Err(gaps);
    }
    match other_currency(document, &facts.contract).or_else(|| omitted_line(read, facts)) {
        Some(fault) => Err(vec![fault.into()]),
        None => Ok(Audit::of(read, facts)),
    }
}

fn other_currency(document: &Document, contract: &Contract) -> Option<BillFault> {
    let billed = document.currency.filter(|currency| *currency != contract.currency)?;
    Some(BillFault::OtherCurrency { billed, contracted: contract.currency })
}

/// The sum alone does not show a line whose charges were passed off as the account's or another line's.
fn omitted_line(GroundedBill { bill, by_model, .. }: &GroundedBill, facts: &ContractFacts) -> Option<BillFault> {
    if !by_model && bill.account_charges.is_empty() {
        return None;
    }
    let read = NumberIndex::new(bill.services.iter().map(|service| service.number.as_str()));
    let mut printed = facts.printed_lines.iter().filter_map(|at| facts.contract.lines.get(*at));
    printed.find(|line| read.find(&line.number).is_none()).map(|line| BillFault::LineUnread(line.number.clone()))
}

impl Audit {
    /// Applies the seven rules. A line that the contract does not list has no terms to hold it to.
    fn of(read: &GroundedBill, ContractFacts { contract, earlier, .. }: &ContractFacts) -> Self {
        let (bill, now) = (&read.bill, Cycle::of(read));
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
                rows: catalogue.sort(read, &service.charges, &addons, plan.fee.0),
                history: before.chain([latest]).collect(),
                period: bill.period,
                in_term: contract.covers(bill.period),
                scale: contract.currency.scale(),
                terms,
                plan,
                addons,
            };
            findings.extend(findings_of(&line, &contract.plans));
            unpriced.extend(line.unpriced().cloned());
        }
        findings.sort_by_key(|finding| finding.rule);
        Self { cycles: run.len() + 1, findings, unpriced, bill: bill.clone() }
    }
}

fn findings_of(line: &Line, plans: &[Plan]) -> Vec<Finding> {
    if let Some(cancelled) = line.terms.cancelled_before(line.period) {
        return errors::billed_after_cancellation(line, cancelled).into_iter().collect();
    }
    errors::overcharges(line).into_iter().chain(savings::saving(line, plans)).collect()
}

fn index_of(cycle: &Cycle) -> NumberIndex {
    NumberIndex::new(cycle.lines.iter().map(|line| line.number.as_str()))
}
