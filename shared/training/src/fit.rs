//! Fits one field's weights, and calibrates its thresholds on folds that the weights did not see.

use std::collections::{BTreeMap, BTreeSet};

use countersign_reader::Survey;
use countersign_reader::scorer::{Model, rank, softmax};

use crate::lesson::Lesson;
use crate::sample::Sample;

const STEPS: i32 = 80;
const STEP_SIZE: f32 = 0.25;
/// Pulls each weight towards 0, as strongly as this many documents would.
const SHRINKAGE: f32 = 4.0;
/// Generated documents are many and alike, so all of them count as this many real ones at most.
const GENERATED_WORTH: f32 = 400.0;
/// Real pages of exact text are few beside the receipts.
const EXACT_WORTH: f32 = 2.0;
/// Whatever the precision allows, a choice that is more likely wrong than right goes to review.
const LEAST_THRESHOLD: f32 = 0.5;
/// Exact text has too few doubtful choices to set its own, and under this fresh invoices got wrong names.
const LEAST_EXACT_THRESHOLD: f32 = 0.6;

struct Example {
    /// Each candidate's features by their numbers, and whether it is right.
    candidates: Vec<(Vec<(usize, f32)>, bool)>,
    pools: Vec<Option<usize>>,
    fold: Option<u8>,
    exact: bool,
    /// No threshold applies where XML states the field, or where only a picture has it.
    is_read_elsewhere: bool,
}

impl Example {
    fn probabilities(&self, weights: &[f32]) -> Vec<f32> {
        let score = |features: &[(usize, f32)]| features.iter().map(|(at, value)| weights[*at] * value).sum();
        let mut scores: Vec<f32> = self.candidates.iter().map(|(features, _)| score(features)).collect();
        softmax(&mut scores);
        scores
    }

    /// The likeliest candidate's probability, and whether it is right.
    fn choice(&self, weights: &[f32]) -> Option<(f32, bool)> {
        let (best, probability) = *rank(&self.probabilities(weights), &self.pools).first()?;
        Some((probability, self.candidates[best].1))
    }

    /// Of the negative logarithm of the probability that the right candidates have together.
    fn add_gradient(&self, weights: &[f32], worth: f32, gradient: &mut [f32]) {
        let probabilities = self.probabilities(weights);
        let marked = || self.candidates.iter().zip(&probabilities);
        let right: f32 = marked().filter(|((_, right), _)| *right).map(|(_, probability)| probability).sum();
        for ((features, is_right), probability) in marked() {
            let error =
                worth * (probability - if *is_right { probability / right.max(f32::MIN_POSITIVE) } else { 0.0 });
            features.iter().for_each(|(at, value)| gradient[*at] += error * value);
        }
    }
}

pub struct Course<'a> {
    lesson: &'a Lesson,
    numbers: BTreeMap<String, usize>,
    examples: Vec<Example>,
    /// The weights, by the folds that they did not see.
    fitted: BTreeMap<BTreeSet<u8>, Vec<f32>>,
}

impl<'a> Course<'a> {
    pub fn new(lesson: &'a Lesson, pages: impl Iterator<Item = (&'a Sample, Survey)>) -> Self {
        let (mut numbers, mut examples) = (BTreeMap::new(), Vec::new());
        for (sample, survey) in pages {
            let Some(marked) = (lesson.mark)(sample, &survey) else { continue };
            let mut numbered = |(name, value): (&str, f32)| {
                let next = numbers.len();
                (*numbers.entry(name.to_owned()).or_insert(next), value)
            };
            let candidates = marked.iter().map(|(found, right)| (found.iter().map(&mut numbered).collect(), *right));
            let pools = marked.iter().map(|(features, _)| features.pool).collect();
            examples.push(Example {
                candidates: candidates.collect(),
                pools,
                fold: sample.fold(),
                exact: survey.exact,
                is_read_elsewhere: sample.is_e_invoice()
                    || sample.has_artwork() && marked.iter().all(|(_, right)| !right),
            });
        }
        Self { lesson, numbers, examples, fitted: BTreeMap::new() }
    }

    /// Neither its weights nor its thresholds have seen the fold that is held out.
    pub fn model(&mut self, held_out: Option<u8>) -> Model {
        let folds = self.examples.iter().filter_map(|example| example.fold);
        let (mut recognised, mut exact) = (Vec::new(), Vec::new());
        for fold in folds.filter(|fold| Some(*fold) != held_out).collect::<BTreeSet<u8>>() {
            let weights = self.weights(held_out.into_iter().chain([fold]).collect());
            for example in
                self.examples.iter().filter(|example| example.fold == Some(fold) && !example.is_read_elsewhere)
            {
                if example.exact { &mut exact } else { &mut recognised }.extend(example.choice(&weights));
            }
        }
        let weights = self.weights(held_out.into_iter().collect());
        let model = Model {
            weights: self.numbers.iter().map(|(name, at)| (name.clone(), weights[*at])).collect(),
            threshold: threshold(recognised, self.lesson.precision),
            exact_threshold: threshold(exact, self.lesson.exact_precision).max(LEAST_EXACT_THRESHOLD),
        };
        // Rounded as in its file.
        Model::parse(&model.to_string())
    }

    fn weights(&mut self, unseen: BTreeSet<u8>) -> Vec<f32> {
        let is_seen = |example: &&Example| example.fold.is_none_or(|fold| !unseen.contains(&fold));
        let seen: Vec<&Example> = self.examples.iter().filter(is_seen).collect();
        self.fitted.entry(unseen).or_insert_with(|| descend(&seen, self.numbers.len())).clone()
    }
}

/// Adam over all examples at once, so nothing depends on chance.
fn descend(examples: &[&Example], features: usize) -> Vec<f32> {
    let generated = examples.iter().filter(|example| example.fold.is_none()).count();
    let generated_worth = (GENERATED_WORTH / generated as f32).min(1.0);
    let (mut weights, mut moments) = (vec![0.0; features], vec![(0.0, 0.0); features]);
    let (fading, slow_fading) = (0.8_f32, 0.95_f32);
    for step in 1..=STEPS {
        let mut gradient: Vec<f32> = weights.iter().map(|weight| weight * SHRINKAGE).collect();
        for example in examples {
            example.add_gradient(
                &weights,
                example.fold.map_or(generated_worth, |_| if example.exact { EXACT_WORTH } else { 1.0 }),
                &mut gradient,
            );
        }
        let size = STEP_SIZE * (STEPS + 1 - step) as f32 / STEPS as f32;
        for ((weight, (mean, square)), slope) in weights.iter_mut().zip(&mut moments).zip(gradient) {
            *mean = fading * *mean + (1.0 - fading) * slope;
            *square = slow_fading * *square + (1.0 - slow_fading) * slope * slope;
            let spread = (*square / (1.0 - slow_fading.powi(step))).sqrt() + 1e-6;
            *weight -= size * *mean / (1.0 - fading.powi(step)) / spread;
        }
    }
    weights
}

/// The lowest probability from which on that share of the choices is right.
fn threshold(mut choices: Vec<(f32, bool)>, precision: f32) -> f32 {
    choices.sort_by(|one, other| other.0.total_cmp(&one.0));
    let (mut right, mut least) = (0.0, 1.0_f32);
    for (before, (probability, is_right)) in choices.into_iter().enumerate() {
        right += f32::from(is_right);
        if is_right && right >= precision * (before + 1) as f32 {
            least = probability;
        }
    }
    least.max(LEAST_THRESHOLD)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_lets_through_as_much_as_the_precision_allows() {
        let choices = vec![(0.6, true), (0.9, true), (0.7, false), (0.8, true), (0.5, false)];
        assert_eq!(threshold(choices.clone(), 1.0), 0.8);
        assert_eq!(threshold(choices, 0.75), 0.6);
        assert_eq!(threshold(vec![(0.9, false)], 0.5), 1.0);
    }

    #[test]
    fn it_learns_the_right_candidate_and_when_there_is_none() {
        let page = |candidates| Example {
            candidates,
            pools: vec![None; 2],
            fold: Some(0),
            exact: false,
            is_read_elsewhere: false,
        };
        let named = page(vec![(vec![(0, 1.0)], false), (vec![(0, 1.0), (1, 1.0)], true)]);
        let unnamed = page(vec![(vec![(0, 1.0)], false)]);
        let weights = descend(&[&named, &unnamed].repeat(1000), 2);
        assert!(matches!(named.choice(&weights), Some((0.9.., true))));
        assert!(matches!(unnamed.choice(&weights), Some((..0.1, false))));
    }
}
