//! The layers in their order.

use super::dense::Dense;
use super::depthwise::Depthwise;
use super::features::Features;

/// Value 0 is the input, and value `n + 1` is the result of step `n`.
pub struct ConvNet {
    pub(super) steps: Vec<Step>,
}

pub struct Step {
    pub layer: Layer,
    pub inputs: Vec<usize>,
}

pub enum Layer {
    Dense(Dense),
    Depthwise(Depthwise),
    /// A transposed convolution whose kernel is its stride: each pixel becomes a square of four.
    Doubling(Dense),
    /// Each pixel takes the maximum of the square of four that it begins.
    MaxOfFour,
    Mean,
    /// Repeats each pixel this many times each way.
    Enlarge(usize),
    Concat,
    Add,
    /// By one factor for each channel.
    Scale,
}

impl ConvNet {
    pub fn run(&self, input: Features) -> Features {
        let mut last_use = vec![0; self.steps.len() + 1];
        for (index, step) in self.steps.iter().enumerate() {
            step.inputs.iter().for_each(|input| last_use[*input] = index);
        }
        let mut values = vec![input];
        for (index, Step { layer, inputs }) in self.steps.iter().enumerate() {
            let reusable = |values: &mut [Features], input: usize| match last_use[input] == index {
                true => std::mem::take(&mut values[input]),
                false => values[input].clone(),
            };
            let first = &values[inputs[0]];
            let output = match layer {
                Layer::Dense(dense) => dense.apply(first),
                Layer::Depthwise(depthwise) => depthwise.apply(first),
                Layer::Doubling(dense) => dense.apply(first).spread_over_four(),
                Layer::MaxOfFour => first.max_of_four(),
                Layer::Mean => first.mean(),
                Layer::Enlarge(factor) => first.enlarged(*factor),
                Layer::Concat => Features::concat(&inputs.iter().map(|input| &values[*input]).collect::<Vec<_>>()),
                Layer::Add => reusable(&mut values, inputs[0]).combined(&values[inputs[1]], |a, b| a + b),
                Layer::Scale => reusable(&mut values, inputs[0]).combined(&values[inputs[1]], |a, b| a * b),
            };
            for input in inputs.iter().filter(|input| last_use[**input] == index) {
                values[*input] = Features::default();
            }
            values.push(output);
        }
        values.pop().unwrap_or_default()
    }
}
