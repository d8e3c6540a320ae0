//! The built-in reader. The survey gives each row its role; this picks the total, the rows that lead to it, and the items.

mod columns;
mod heading;
mod items;
mod summary;

use countersign_core::proposal::{Origin, Proposal};

use self::summary::Summary;
use crate::text::survey::Survey;

pub fn propose(survey: &Survey) -> Proposal {
    let mut proposal = Proposal {
        origin: Origin::Builtin,
        kind: survey.kind,
        several: survey.second_document.is_some(),
        ..Proposal::default()
    };
    let summary = Summary::find(survey);
    heading::read(survey, summary.total, &mut proposal);
    summary.read(&mut proposal);
    items::read(survey, &summary, &mut proposal);
    proposal
}
