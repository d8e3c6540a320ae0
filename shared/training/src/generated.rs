//! Generated documents as samples: some to train on, and others to measure with.

use std::ops::Range;

use anyhow::Result;
use countersign_core::proposal::Reading;
use countersign_reader::Reader;

use crate::generator::{self, Generated};
use crate::report;
use crate::sample::{Evidence, Sample};
use crate::verdict::Verdict;

pub const TRAINING_SEEDS: Range<u16> = 0..600;
/// Training never sees these documents, though it sees their layouts and their wording.
/// The reader's rules were tuned on the seeds from 30,000 on.
const FIRST_UNSEEN_SEED: u16 = 20_000;

pub fn sample(seed: u16) -> Result<Sample> {
    let Generated { witness, label } = generator::document(seed);
    let name = format!("{}/{seed}", label["genre"].as_str().unwrap_or_default());
    let evidence = Evidence { witness, readings: Vec::new() };
    Ok(Sample { name, counted: None, label: serde_json::from_value(label)?, evidence })
}

/// Prints how the checked-in reader does on unseen seeds, by genre.
pub fn measure(count: usize, in_full: bool) -> Result<()> {
    let reader = Reader::builtin();
    let mut samples = (FIRST_UNSEEN_SEED..=u16::MAX).take(count).map(sample).collect::<Result<Vec<_>>>()?;
    samples.sort_by(|one, other| one.name.cmp(&other.name));
    for Sample { evidence, .. } in &mut samples {
        evidence.readings.push(Reading::Proposed(Box::new(reader.propose(&reader.survey(&evidence.witness)))));
    }
    let verdicts = samples.iter().map(|sample| Verdict::of(sample, &reader)).collect::<Result<Vec<_>>>()?;
    report::misses(&verdicts, in_full);
    report::table_by_set(&verdicts);
    Ok(())
}

/// Prints a document's label, and what the reader makes of it.
pub fn show(seed: u16) -> Result<()> {
    println!("{}", generator::document(seed).label);
    report::rows(&sample(seed)?);
    Ok(())
}
