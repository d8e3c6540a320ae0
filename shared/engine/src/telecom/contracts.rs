//! The tenant's contracts, by account, and the bills that were booked before theirs came.

use std::collections::BTreeSet;

use countersign_core::document::Document;
use countersign_core::ids::DocumentId;
use countersign_core::names::resemble;
use countersign_rules::case::Paper;
use countersign_rules::decide::{Outcome, decide};
use countersign_store::{Record, StoreError, Transaction, key_part};
use countersign_telecom::{Contract, ContractFacts, account_key, account_on_page, read_bill};
use futures::TryStreamExt;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::accounts::{add_bill, audit_later_bills, cycles_before};
use crate::audit::Event;
use crate::change::Change;
use crate::document::DocumentRecord;
use crate::policy::ONLY;
use crate::{Books, EngineError, until_settled};

/// The keys of the accounts that have a contract.
#[derive(Default, Serialize, Deserialize)]
struct Contracted(BTreeSet<String>);

impl Record for Contracted {
    const KIND: &'static str = "contracted-accounts";
}

#[derive(Serialize, Deserialize)]
struct StoredContract(Contract);

impl Record for StoredContract {
    const KIND: &'static str = "contract";
}

/// A booked bill that a contract's import came upon. Its booking stands either way.
pub enum AuditedAgain {
    Done(Box<DocumentRecord>),
    /// With what kept it from being audited.
    Failed(DocumentId, String),
}

impl Books {
    /// Replaces the account's contract. Returns whether that changed it.
    pub async fn import_contract(&self, contract: &Contract) -> Result<bool, EngineError> {
        until_settled(|| async {
            let (mut transaction, account) = (self.records.begin(), account_key(&contract.account));
            let before = transaction.read(&key_part(&account)).await?.map(|StoredContract(contract)| contract);
            transaction.put(&key_part(&account), &StoredContract(contract.clone()))?;
            transaction.update(ONLY, |Contracted(accounts)| accounts.extend([account])).await?;
            transaction.commit().await?;
            Ok(before.as_ref() != Some(contract))
        })
        .await
    }

    /// Audits the account's booked bills that never were, and again those whose period starts on `from` or later.
    /// The others keep the contract of their day: a line that has since changed its plan was billed rightly then.
    pub async fn audit_booked_bills(
        &self,
        contract: &Contract,
        from: Option<Date>,
    ) -> Result<Vec<AuditedAgain>, EngineError> {
        let is_wanted = |record: &DocumentRecord| match &record.decision.audit {
            Some(audit) => from.is_some_and(|from| audit.bill.period.start >= from),
            None => record.decision.document.vendor.as_ref().is_some_and(|vendor| resemble(vendor, &contract.carrier)),
        };
        let wanted = async |record: DocumentRecord| {
            Ok((record.outcome == Outcome::Booked && is_wanted(&record))
                .then_some((record.decision.document.date, record.id)))
        };
        let oldest_first: BTreeSet<_> = self.documents().try_filter_map(wanted).try_collect().await?;
        let (account, mut audited) = (account_key(&contract.account), Vec::new());
        for (_, id) in oldest_first {
            audited.extend(until_settled(|| self.audit_booked_bill(&id, &account)).await?);
        }
        self.write_due_disputes().await?;
        Ok(audited)
    }

    async fn audit_booked_bill(&self, id: &DocumentId, account: &str) -> Result<Option<AuditedAgain>, EngineError> {
        let mut transaction = self.records.begin();
        let mut change = Change::open(self, &mut transaction, id).await?;
        let mut decided = self.last_decided(id).await?;
        let evidence = self.evidence(&decided.evidence).await?;
        let found = facts(&mut transaction, evidence.paper(&decided.corrections), &decided.decision.document).await?;
        let found = found.filter(|found| account_key(&found.contract.account) == account);
        if change.record.outcome != Outcome::Booked || found.is_none() || found == decided.facts.contract {
            return Ok(None);
        }
        decided.facts.contract.clone_from(&found);
        decided.decision = decide(decided.case(&evidence));
        if decided.decision.audit.is_none() {
            let new = decided.decision.reasons.iter().filter(|reason| !change.record.decision.reasons.contains(reason));
            let why = new.map(|reason| reason.message.as_str()).collect::<Vec<_>>().join(" ");
            return Ok(Some(AuditedAgain::Failed(id.clone(), why)));
        }
        change.adopt(decided, &evidence);
        add_bill(&mut transaction, &change.record, found.as_ref()).await?;
        let record = change.stage(&mut transaction, Event::Reaudited).await?;
        audit_later_bills(self, &mut transaction, &record).await?;
        transaction.commit().await?;
        Ok(Some(AuditedAgain::Done(Box::new(record))))
    }
}

pub(crate) async fn facts(
    transaction: &mut Transaction,
    paper: Paper<'_>,
    document: &Document,
) -> Result<Option<ContractFacts>, StoreError> {
    let Some(Contracted(accounts)) = transaction.read(ONLY).await? else { return Ok(None) };
    let (accounts, Some(proposal)) = (Vec::from_iter(accounts), paper.proposal()) else { return Ok(None) };
    let Some(account) = account_on_page(&accounts, &proposal, paper.witness) else { return Ok(None) };
    let Some(StoredContract(contract)) = transaction.read(&key_part(account)).await? else { return Ok(None) };
    let earlier = match read_bill(&proposal, paper.witness, document) {
        Ok(bill) => cycles_before(transaction, account, bill.period.start).await?,
        Err(_) => Vec::new(),
    };
    Ok(Some(ContractFacts { contract, earlier }))
}
