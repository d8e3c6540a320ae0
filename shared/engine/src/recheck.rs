//! Decides again the tasks that only waited for a fact, from their stored proposals.

use countersign_core::ids::DocumentId;
use countersign_core::reason::Code;
use countersign_rules::decide::Outcome;
use countersign_store::FileHash;
use futures::stream::BoxStream;
use futures::{StreamExt, TryStreamExt};

use crate::audit::Event;
use crate::change::Change;
use crate::document::DocumentRecord;
use crate::ingest::{Evidence, Readers, Sheet};
use crate::tasks::Task;
use crate::{Books, EngineError, orders, until_settled};

/// A model that fails on a document every time must not be paid for on every schedule.
const MAX_ROUNDS: u32 = 3;

/// What a task can wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Awaited {
    Rate,
    /// An order, a change to one, or a delivery.
    Order,
    /// A reviewer's word on the vendor's country or currency.
    Vendor,
    Reader,
}

impl Task {
    /// What this task waits for. It is empty if any reason needs a person whatever comes.
    pub fn awaits(&self) -> Vec<Awaited> {
        let awaited = |code: &Code| match code {
            Code::NoRate => Some(Awaited::Rate),
            Code::UnknownOrder
            | Code::UnorderedItem
            | Code::PriceVariance
            | Code::QuantityVariance
            | Code::TaxVariance
            | Code::WrongVendor => Some(Awaited::Order),
            Code::OverLimit if self.cites_order => Some(Awaited::Order),
            Code::AmbiguousDate | Code::AmbiguousCurrency => Some(Awaited::Vendor),
            Code::ReaderFailed => Some(Awaited::Reader),
            _ => None,
        };
        self.reasons.iter().map(awaited).collect::<Option<_>>().filter(|_| !self.escalated).unwrap_or_default()
    }
}

impl Books {
    /// How many tasks a recheck may settle now that such a fact has come.
    pub async fn tasks_awaiting(&self, fact: Awaited) -> Result<usize, EngineError> {
        let count = async |count: usize, task: Task| Ok(count + usize::from(task.awaits().contains(&fact)));
        Ok(self.tasks(None).try_fold(0, count).await?)
    }

    /// Oldest first. Gives each document whose decision changed. Without `readers`, nothing is read again.
    pub fn recheck<'a>(&'a self, readers: Option<&'a Readers>) -> BoxStream<'a, Result<DocumentRecord, EngineError>> {
        let recheck = move |task: Task| async move { self.recheck_task(&task, readers).await };
        self.tasks(None).err_into().try_filter_map(recheck).boxed()
    }

    pub async fn recheck_task(
        &self,
        task: &Task,
        readers: Option<&Readers>,
    ) -> Result<Option<DocumentRecord>, EngineError> {
        let awaited = task.awaits();
        if awaited.is_empty() {
            return Ok(None);
        }
        let reread = match readers.filter(|_| awaited.contains(&Awaited::Reader)) {
            Some(readers) => self.read_again(&task.id, readers).await?,
            None => None,
        };
        let Some(record) = until_settled(|| self.try_recheck(&task.id, reread.as_ref())).await? else {
            return Ok(None);
        };
        Ok(Some(orders::ask_choosers(self, record, None).await))
    }

    async fn try_recheck(
        &self,
        id: &DocumentId,
        reread: Option<&Reread>,
    ) -> Result<Option<DocumentRecord>, EngineError> {
        let mut transaction = self.records.begin();
        let mut change = Change::open(self, &mut transaction, id).await?;
        if change.record.outcome != Outcome::Review || Task::of(&change.record).awaits().is_empty() {
            return Ok(None);
        }
        let reread = reread.filter(|reread| reread.replaces == change.record.evidence);
        if let Some(reread) = reread {
            change.record.evidence = reread.hash.clone();
        }
        let evidence = self.evidence(&change.record.evidence).await?;
        let before = change.record.decision.clone();
        change.record.usage = evidence.usage();
        change.decide(&mut transaction, &evidence).await?;
        if reread.is_none() && change.record.decision == before {
            return Ok(None);
        }
        self.follow_policy(&mut transaction, &mut change, &evidence).await?;
        change.commit(transaction, Event::Rechecked).await.map(Some)
    }

    /// `None` for a document that has a proposal, and while the readers are still down.
    async fn read_again(&self, id: &DocumentId, readers: &Readers) -> Result<Option<Reread>, EngineError> {
        let record = self.document(id).await?;
        let old = self.evidence(&record.evidence).await?;
        if old.paper(&record.corrections).proposal().is_some() || old.round + 1 >= MAX_ROUNDS {
            return Ok(None);
        }
        let mut evidence = Evidence { round: old.round + 1, ..old.clone() };
        let sheet = Sheet { id, bytes: self.original(id).await?.into(), today: record.arrival.day, deadline: None };
        self.take_turns(&sheet, &mut evidence, readers, None).await?;
        if evidence.readings == old.readings {
            return Ok(None);
        }
        Ok(Some(Reread { replaces: record.evidence, hash: self.records.attach(&evidence).await? }))
    }
}

struct Reread {
    replaces: FileHash,
    hash: FileHash,
}
