//! The built-in reader: pages of words to a proposal.
//!
//! `rules::text` gives each row its role. This crate picks the total, the rows that lead to it, and the items.

mod columns;
pub mod einvoice;
mod heading;
mod items;
mod summary;
pub mod text;

use crate::text::survey::Survey;
use countersign_core::page::Witness;
use countersign_core::proposal::{Origin, Proposal};

use crate::summary::Summary;

/// Proposes what is printed. What it does not find stays empty, and `examine` judges the rest.
pub fn read(witness: &Witness) -> Proposal {
    let survey = Survey::of(witness);
    let mut proposal = Proposal {
        origin: Origin::Builtin,
        kind: survey.kind,
        several: survey.second_document.is_some(),
        ..Proposal::default()
    };
    let summary = Summary::find(&survey);
    heading::read(&survey, summary.total, &mut proposal);
    summary.read(&mut proposal);
    items::read(&survey, &summary, &mut proposal);
    proposal
}
