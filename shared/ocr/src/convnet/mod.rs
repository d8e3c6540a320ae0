//! Runs the convolutional layers of the two models, which are nearly all of their work.
//!
//! `rten` keeps each channel as a plane. On these narrow networks it then spends two thirds of its time on
//! depthwise layers and on repacking. With the channels of a pixel side by side neither is needed. The tests hold
//! the results to `rten`'s.

mod activation;
#[cfg(target_arch = "x86_64")]
mod bytes;
mod dense;
mod depthwise;
mod features;
mod floats;
mod plan;
mod tiles;

use fearless_simd::Level;

use activation::Activation;
pub use dense::Dense;
use depthwise::Depthwise;
pub use features::Features;

/// Value 0 is the input, and value `n + 1` is the result of step `n`.
pub struct ConvNet {
    steps: Vec<Step>,
}

struct Step {
    layer: Layer,
    inputs: Vec<usize>,
}

enum Layer {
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

/// What the layers run on.
#[derive(Clone, Copy)]
pub struct Machine {
    pub level: Level,
    /// Whether large layers may round to bytes.
    pub rounds: bool,
}

/// A square kernel, padded so that with a stride of 1 the size stays the same.
#[derive(Clone, Copy)]
pub struct Window {
    side: usize,
    stride_down: usize,
    stride_across: usize,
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

impl Window {
    const POINT: Self = Self { side: 1, stride_down: 1, stride_across: 1 };

    /// The height and width of the result.
    fn output_size(self, input: &Features) -> (usize, usize) {
        (input.height.div_ceil(self.stride_down), input.width.div_ceil(self.stride_across))
    }

    /// For a kernel placed at `position` on an axis of `length`: its taps that lie inside, and where the first does.
    #[inline(always)]
    fn taps(self, position: usize, length: usize) -> (std::ops::Range<usize>, usize) {
        let padding = (self.side - 1) / 2;
        (padding.saturating_sub(position)..self.side.min(length + padding - position), position.saturating_sub(padding))
    }
}
