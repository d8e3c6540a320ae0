//! Looks up what a decision needs. Every read goes through the transaction that will commit it.

use countersign_core::ids::DocumentId;
use countersign_rules::case::{Case, Paper};
use countersign_rules::corrections::Corrections;
use countersign_rules::decide::decide;
use countersign_rules::facts::Facts;
use countersign_rules::policy::Policy;
use countersign_store::{FileHash, Transaction};
use jiff::civil::Date;

use crate::audit::Decided;
use crate::ingest::Evidence;
use crate::{Books, EngineError, claims, orders, payees, rates, telecom, vendors};

impl Books {
    pub(crate) async fn decide(
        &self,
        transaction: &mut Transaction,
        id: &DocumentId,
        (hash, evidence): (&FileHash, &Evidence),
        corrections: Corrections,
        today: Date,
    ) -> Result<Decided, EngineError> {
        let policy = self.policy_in(transaction).await?;
        let paper = evidence.paper(&corrections);
        let facts = self.facts(transaction, id, paper, &policy).await?;
        let decision = decide(Case { paper, facts: &facts, policy: &policy, today });
        Ok(Decided { evidence: hash.clone(), corrections, facts, policy, today, decision })
    }

    pub(crate) async fn facts(
        &self,
        transaction: &mut Transaction,
        id: &DocumentId,
        paper: Paper<'_>,
        policy: &Policy,
    ) -> Result<Facts, EngineError> {
        let vendor = vendors::confirmed(transaction, paper).await?;
        let document = paper.examine(&vendor).document;
        let rate = match document.date.zip(document.currency) {
            Some((date, currency)) => rates::find(transaction, date, currency, policy.currency).await?,
            None => None,
        };
        let as_read = paper.vendor_as_read();
        let (same_number, same_amount) = claims::rivals(&self.records, transaction, id, &document, as_read).await?;
        Ok(Facts {
            vendor,
            rate,
            same_number,
            same_amount,
            payee: payees::facts(&self.records, transaction, id, &document, as_read).await?,
            orders: orders::facts(transaction, &document).await?,
            contract: telecom::facts(transaction, paper, &document).await?,
        })
    }
}
