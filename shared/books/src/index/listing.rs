//! A document as the lists show it. What it adds to the totals, and the lists that hold it, follow from this alone.

use std::collections::{BTreeMap, BTreeSet};

use countersign_core::reason::Code;
use countersign_rules::decide::Outcome;
use countersign_store::{Record, StoreError};
use jiff::civil::Date;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::figures::{Figure, Totals};
use super::lists::{List, place};
use crate::audit::AuditRecord;
use crate::books::Books;
use crate::bundles;
use crate::documents::DocumentRecord;
use crate::evidence::Usage;
use crate::open_items::OpenItem;
use crate::spot_checks::{SpotCheck, Verdict};
use crate::tasks::Task;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    /// Its key.
    pub place: String,
    /// Its values, also where it is no task.
    pub task: Task,
    /// Of its arrival.
    pub day: Date,
    pub outcome: Outcome,
    pub check: Option<Check>,
    pub(super) past: Past,
    /// A reviewer has split or joined it. Its task is closed as rejected.
    is_split: bool,
    usage: Usage,
    /// The day on which the vendor is due to get it, and how much.
    payable: Option<(Date, Decimal)>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    owed_to_employees: BTreeMap<String, Decimal>,
}

impl Record for Listing {
    const KIND: &'static str = "listing";
}

/// Of a document that was drawn for a spot check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Check {
    Open,
    Right,
    Wrong,
}

impl From<SpotCheck> for Check {
    fn from(check: SpotCheck) -> Self {
        match check.verdict {
            None => Self::Open,
            Some(Verdict::Right) => Self::Right,
            Some(Verdict::Wrong) => Self::Wrong,
        }
    }
}

/// What only its history says. A correction or a later fact takes away the reason that it answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Past {
    first_reasons: BTreeSet<Code>,
    /// Whether it was first settled with no person. `None` until it is settled.
    was_automatic: Option<bool>,
    was_booked: bool,
}

impl Past {
    pub fn with(mut self, audit: &AuditRecord) -> Self {
        if let Some(decided) = audit.decided.as_ref().filter(|_| audit.revision == 1) {
            self.first_reasons = decided.decision.codes();
        }
        if audit.outcome != Outcome::Review && *self.was_automatic.get_or_insert(audit.event.signature().is_none()) {
            self.first_reasons.clear();
        }
        self.was_booked |= audit.booking.is_some();
        self
    }
}

impl Listing {
    pub(super) fn new(record: &DocumentRecord, past: Past, check: Option<Check>, is_split: bool) -> Self {
        let item = OpenItem::of(record);
        let payable = item.as_ref().map(|item| (item.due(), item.owed.to_vendor));
        Self {
            place: place(&record.arrival, &record.id),
            task: Task::of(record),
            day: record.arrival.day,
            outcome: record.outcome,
            check,
            past,
            is_split,
            usage: record.usage,
            payable: payable.filter(|(_, amount)| !amount.is_zero()),
            owed_to_employees: item.map(|item| item.owed.to_employees).unwrap_or_default(),
        }
    }

    /// What its commits would have kept.
    pub(super) async fn derive(
        books: &Books,
        record: &DocumentRecord,
        history: &[AuditRecord],
    ) -> Result<Self, StoreError> {
        let past = history.iter().fold(Past::default(), Past::with);
        let check = books.records().get::<SpotCheck>(record.id.as_str()).await?.map(Check::from);
        let is_split = record.outcome == Outcome::Rejected && bundles::get(books, &record.id).await?.is_some();
        Ok(Self::new(record, past, check, is_split))
    }

    /// It was first booked or attached with no person.
    pub fn is_automatic(&self) -> bool {
        self.past.was_automatic == Some(true)
    }

    /// Those with which it first went to review, unless it is automatic.
    pub fn first_reasons(&self) -> &BTreeSet<Code> {
        &self.past.first_reasons
    }

    pub fn waits(&self) -> bool {
        self.outcome == Outcome::Review
    }

    /// Beside [`List::All`].
    pub(super) fn lists(&self) -> BTreeSet<List> {
        let lists = [
            (List::Rejected, self.outcome == Outcome::Rejected),
            (List::OpenChecks, self.check == Some(Check::Open)),
            (List::DoneChecks, matches!(self.check, Some(Check::Right | Check::Wrong))),
            (List::Unbooked, self.past.was_booked && self.outcome != Outcome::Booked),
        ];
        let reasons = self.first_reasons().iter().map(|code| List::WentToReview(*code));
        lists.into_iter().filter_map(|(list, holds)| holds.then_some(list)).chain(reasons).collect()
    }

    /// Without its entries.
    pub(super) fn totals(&self) -> Totals {
        let (mut totals, month) = (Totals::default(), Some(self.day.first_of_month()));
        let mut count = |figure, day, holds: bool| totals.add(figure, day, u8::from(holds));
        count(if self.is_split { Figure::SplitFiles } else { Figure::Are(self.outcome) }, None, true);
        count(Figure::Tasks(self.task.cause()), None, self.waits());
        count(Figure::DatedTasks, self.task.date, self.waits() && self.task.date.is_some());
        count(Figure::Arrived, month, true);
        count(Figure::Automatic, month, self.is_automatic());
        for code in self.first_reasons() {
            count(Figure::WentToReview(*code), month, true);
            count(Figure::StillInReview(*code), month, self.waits());
        }
        count(Figure::OpenChecks, None, self.check == Some(Check::Open));
        count(Figure::FoundRight, month, self.check == Some(Check::Right));
        count(Figure::FoundWrong, month, self.check == Some(Check::Wrong));
        if let Some((due, amount)) = self.payable {
            totals.add(Figure::Unpaid, Some(due), 1);
            totals.add(Figure::Payable, Some(due), amount);
        }
        totals.extend(self.owed_to_employees.iter().map(|(name, owed)| (Figure::OwedTo(name.clone()), None, *owed)));
        totals.add(Figure::ModelCalls, None, self.usage.model_calls);
        totals.add(Figure::InputTokens, None, self.usage.input_tokens);
        totals.add(Figure::OutputTokens, None, self.usage.output_tokens);
        totals
    }
}
