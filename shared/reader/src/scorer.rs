//! Chooses among a field's candidates: a linear model over named features, with a softmax over the candidates and
//! "none of them". `shared/training` fits the files in `weights/`.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

const THRESHOLD: &str = "threshold";
const EXACT_THRESHOLD: &str = "threshold for exact text";

/// Each field's name, which is its file's too, with the weights that are checked in.
const FILES: &[(&str, &str)] = &[("seller", include_str!("weights/seller.txt"))];

/// What speaks for or against one candidate. One that all candidates share weighs them against "none of them".
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Features {
    values: Vec<(Cow<'static, str>, f32)>,
    /// Candidates with the same number say the same, and pool their probabilities.
    pub pool: Option<usize>,
}

impl Features {
    pub fn flag(&mut self, name: impl Into<Cow<'static, str>>, holds: bool) {
        self.measure(name, f32::from(holds));
    }

    /// Training suits values of about -1 to 1.
    pub fn measure(&mut self, name: impl Into<Cow<'static, str>>, value: f32) {
        if value != 0.0 && value.is_finite() {
            self.values.push((name.into(), value));
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, f32)> {
        self.values.iter().map(|(name, value)| (name.as_ref(), *value))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// A feature that is not here weighs nothing.
    pub weights: BTreeMap<String, f32>,
    /// The least probability that needs no review, on a page that came through OCR.
    pub threshold: f32,
    pub exact_threshold: f32,
}

impl Model {
    /// Reads what `Display` writes: a number and a name on each line.
    pub fn parse(file: &str) -> Self {
        let lines = file.lines().filter_map(|line| line.trim().split_once(' '));
        let mut weights: BTreeMap<String, f32> =
            lines.filter_map(|(number, name)| Some((name.to_owned(), number.parse().ok()?))).collect();
        let [threshold, exact_threshold] = [THRESHOLD, EXACT_THRESHOLD].map(|name| weights.remove(name).unwrap_or(1.0));
        Self { weights, threshold, exact_threshold }
    }

    /// One for each candidate. What they leave of 1 is the probability that none is right.
    pub fn probabilities<'a>(&self, candidates: impl IntoIterator<Item = &'a Features>) -> Vec<f32> {
        let weighed = |(name, value): (&str, f32)| self.weights.get(name).map_or(0.0, |weight| weight * value);
        let mut scores: Vec<f32> = candidates.into_iter().map(|features| features.iter().map(weighed).sum()).collect();
        softmax(&mut scores);
        scores
    }

    /// Each candidate's place and pooled probability, the likeliest first.
    pub fn ranked(&self, candidates: &[Features]) -> Vec<(usize, f32)> {
        rank(&self.probabilities(candidates), &candidates.iter().map(|features| features.pool).collect::<Vec<_>>())
    }

    pub fn is_sure(&self, probability: f32, exact: bool) -> bool {
        probability >= if exact { self.exact_threshold } else { self.threshold }
    }
}

/// By the probability of their pools, and within a pool by their own.
pub fn rank(probabilities: &[f32], pools: &[Option<usize>]) -> Vec<(usize, f32)> {
    let pooled = |at: usize| match pools[at] {
        None => probabilities[at],
        pool => pools.iter().zip(probabilities).filter(|(other, _)| **other == pool).map(|(_, share)| share).sum(),
    };
    let mut ranked: Vec<(usize, f32)> = (0..probabilities.len()).map(|at| (at, pooled(at))).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1).then(probabilities[b.0].total_cmp(&probabilities[a.0])));
    ranked
}

/// Turns scores into probabilities, beside "none of them", whose score is 0.
pub fn softmax(scores: &mut [f32]) {
    let most = scores.iter().copied().fold(0.0, f32::max);
    scores.iter_mut().for_each(|score| *score = (*score - most).exp());
    let sum = scores.iter().sum::<f32>() + (-most).exp();
    scores.iter_mut().for_each(|score| *score /= sum);
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "# Written by `cargo run --release -p countersign-training`.")?;
        writeln!(f, "{:6.3} {THRESHOLD}\n{:6.3} {EXACT_THRESHOLD}\n", self.threshold, self.exact_threshold)?;
        self.weights.iter().try_for_each(|(name, weight)| writeln!(f, "{weight:6.2} {name}"))
    }
}

/// A model for each field. Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Models(Arc<BTreeMap<&'static str, Model>>);

impl Models {
    pub fn builtin() -> Self {
        static BUILTIN: LazyLock<Models> = LazyLock::new(|| {
            Models(Arc::new(FILES.iter().map(|(field, file)| (*field, Model::parse(file))).collect()))
        });
        BUILTIN.clone()
    }

    /// That of an unknown field is sure of nothing.
    pub fn of(&self, field: &str) -> &Model {
        static UNTRAINED: Model = Model { weights: BTreeMap::new(), threshold: 1.0, exact_threshold: 1.0 };
        self.0.get(field).unwrap_or(&UNTRAINED)
    }

    pub fn set(&mut self, field: &'static str, model: Model) {
        Arc::make_mut(&mut self.0).insert(field, model);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Model)> {
        self.0.iter().map(|(field, model)| (*field, model))
    }
}
