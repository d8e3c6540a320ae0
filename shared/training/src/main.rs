//! Fits the reader's weights to labelled documents, and measures them on vendors that they were not fitted to.

mod corpus;
mod fit;
mod generated;
mod generator;
mod label;
mod lesson;
mod report;
mod sample;
mod seller;
mod verdict;

use std::fs;
use std::path::Path;

use anyhow::Result;
use clap::Parser;
use countersign_reader::Reader;
use countersign_reader::scorer::Models;

use crate::corpus::{Corpus, UNMEASURED};
use crate::fit::Course;
use crate::lesson::Lesson;
use crate::sample::{FOLDS, Sample};
use crate::verdict::Verdict;

const WEIGHTS: &str = "shared/reader/src/weights";
/// A field's features may depend on the fields before it.
const LESSONS: &[Lesson] = &[seller::LESSON];

/// Trains the reader, writes its weights, and prints how it does out of fold. Run it in the repository's root.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    corpus: Corpus,
    /// Write only this field's weights
    #[arg(long, value_name = "FIELD")]
    only: Vec<String>,
    /// Train nothing, and measure the weights that are checked in. They have seen these documents
    #[arg(long, conflicts_with = "only")]
    checked_in: bool,
    /// List each document that was missed
    #[arg(long)]
    misses: bool,
    /// Train nothing, and measure the checked-in weights on this many generated documents that training does not use
    #[arg(long, value_name = "COUNT")]
    generated: Option<usize>,
    /// Only print this generated document
    #[arg(long, value_name = "SEED")]
    show: Option<u16>,
    /// Only print the rows of the documents whose names hold this, with the role of each amount
    #[arg(long, value_name = "NAME")]
    explain: Vec<String>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    if let Some(seed) = arguments.show {
        return generated::show(seed);
    }
    if let Some(count) = arguments.generated {
        return generated::measure(count, arguments.misses);
    }
    let mut samples = arguments.corpus.samples()?;
    if !arguments.explain.is_empty() {
        samples.iter().filter(|it| arguments.explain.iter().any(|name| it.name.contains(name))).for_each(report::rows);
        return Ok(());
    }
    samples.extend(generated::TRAINING_SEEDS.map(generated::sample).collect::<Result<Vec<_>>>()?);
    let (whole, by_fold) = train(if arguments.checked_in { &[] } else { LESSONS }, &samples);
    let is_asked = |field: &str| arguments.only.is_empty() || arguments.only.iter().any(|only| only == field);
    for (field, model) in whole.iter().filter(|(field, _)| !arguments.checked_in && is_asked(field)) {
        fs::write(Path::new(WEIGHTS).join(field).with_extension("txt"), model.to_string())?;
    }
    let readers: Vec<Reader> = by_fold.into_iter().map(|models| Reader::builtin().with_models(models)).collect();
    samples.retain(|sample| sample.counted.is_some_and(|(_, group)| group != UNMEASURED));
    let verdicts = samples.iter().filter_map(|sample| Some(Verdict::of(sample, &readers[usize::from(sample.fold()?)])));
    let verdicts = verdicts.collect::<Result<Vec<_>>>()?;
    report::misses(&verdicts, arguments.misses);
    report::table(&verdicts);
    Ok(())
}

/// The models that have seen everything, and for each fold those that have not seen it.
fn train(lessons: &[Lesson], samples: &[Sample]) -> (Models, Vec<Models>) {
    let (mut whole, mut by_fold) = (Models::builtin(), vec![Models::builtin(); FOLDS.into()]);
    for lesson in lessons {
        let reader = Reader::builtin().with_models(whole.clone());
        let mut course = Course::new(lesson, samples.iter().map(|it| (it, reader.survey(&it.evidence.witness))));
        whole.set(lesson.field, course.model(None));
        (0..FOLDS).zip(&mut by_fold).for_each(|(fold, models)| models.set(lesson.field, course.model(Some(fold))));
    }
    (whole, by_fold)
}
