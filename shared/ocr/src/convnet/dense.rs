//! A convolution in which every output channel sees every input channel: a matrix product over pixels.

use fearless_simd::Level;

use super::activation::Activation;
#[cfg(target_arch = "x86_64")]
use super::bytes::Bytes;
use super::features::Features;
use super::floats::Floats;
use super::machine::Machine;
use super::tiles::{self, Patches};
use super::window::Window;

/// Pixels that are worked on together, so that they stay in the cache. A multiple of every tile's rows.
const BLOCK_PIXELS: usize = 48;
/// A layer with fewer inputs for each value takes little time, and would take longer to round.
#[cfg(target_arch = "x86_64")]
const MIN_ROUNDED_DEPTH: usize = 48;

pub struct Dense {
    level: Level,
    window: Window,
    channels: usize,
    weights: Weights,
    pub activation: Activation,
    /// A layer over single pixels that takes each block of the result at once, so that none of it leaves the cache.
    next: Option<Box<Self>>,
}

enum Weights {
    Floats(Floats),
    #[cfg(target_arch = "x86_64")]
    Bytes(Bytes),
}

impl Weights {
    fn new(machine: Machine, channels: usize, depth: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        #[cfg(target_arch = "x86_64")]
        if machine.rounds
            && depth >= MIN_ROUNDED_DEPTH
            && let Some(bytes) = Bytes::new(machine.level, channels, depth, &weight)
        {
            return Self::Bytes(bytes);
        }
        Self::Floats(Floats::new(channels, depth, weight))
    }
}

impl Dense {
    /// `weight(channel, input)` counts inputs by kernel row, then kernel column, then input channel.
    pub(super) fn new(
        machine: Machine,
        window: Window,
        [inputs, channels]: [usize; 2],
        weight: impl Fn(usize, usize) -> f32,
    ) -> Self {
        let weights = Weights::new(machine, channels, window.side * window.side * inputs, weight);
        Self { level: machine.level, window, channels, weights, activation: Activation::None, next: None }
    }

    pub(super) fn set_bias(&mut self, bias: &[f32]) {
        let bias = tiles::panels(self.channels, 1, |channel, _| bias[channel % bias.len()]);
        match &mut self.weights {
            Weights::Floats(weights) => weights.set_bias(bias),
            #[cfg(target_arch = "x86_64")]
            Weights::Bytes(weights) => weights.set_bias(bias),
        }
    }

    pub(super) fn is_pointwise(&self) -> bool {
        self.window.side == 1
    }

    pub(super) fn followed_by(mut self, last: Self) -> Self {
        self.next = Some(Box::new(match self.next {
            Some(next) => next.followed_by(last),
            None => last,
        }));
        self
    }

    pub fn apply(&self, input: &Features) -> Features {
        let (height, width) = self.window.output_size(input);
        let layers: Vec<&Self> = std::iter::successors(Some(self), |layer| layer.next.as_deref()).collect();
        let mut blocks = vec![Vec::new(); layers.len()];
        let mut output = Features::reserved(height, width, layers[layers.len() - 1].channels);
        let mut band = Vec::new();
        // To a pointwise layer, all pixels are one row.
        let (rows, columns) = if self.is_pointwise() { (1, height * width) } else { (height, width) };
        for (y, x) in (0..rows).flat_map(|y| (0..columns).step_by(BLOCK_PIXELS).map(move |x| (y, x))) {
            let pixels = BLOCK_PIXELS.min(columns - x);
            let mut patches = match self.is_pointwise() {
                true => Patches::of_pixels(input.pixels(0, x, pixels), input.channels),
                false => self.patches(input, [y, x], pixels, &mut band),
            };
            for (layer, block) in layers.iter().zip(&mut blocks) {
                block.resize(pixels * layer.channels, 0.0);
                layer.multiply(patches, block);
                patches = Patches::of_pixels(block, layer.channels);
            }
            output.values.extend_from_slice(patches.values);
        }
        output
    }

    fn multiply(&self, patches: Patches<f32>, output: &mut [f32]) {
        match &self.weights {
            Weights::Floats(weights) => weights.multiply(self.level, patches, output),
            #[cfg(target_arch = "x86_64")]
            Weights::Bytes(weights) => weights.multiply(self.level, patches, output),
        }
        self.activation.apply(self.level, output);
    }

    /// Copies to `band` what the kernel covers for output pixels from `[y, x]` on, with zeros for what lies outside.
    fn patches<'a>(
        &self,
        input: &Features,
        [y, x]: [usize; 2],
        pixels: usize,
        band: &'a mut Vec<f32>,
    ) -> Patches<'a, f32> {
        let (Window { side, stride_down, stride_across }, channels) = (self.window, input.channels);
        let (rows, top) = self.window.taps(y * stride_down, input.height);
        let (columns, left) = self.window.taps(x * stride_across, input.width);
        let span = (pixels - 1) * stride_across + side;
        let inside = (span - columns.start).min(input.width - left);
        band.clear();
        for (offset, row) in rows.enumerate() {
            band.resize((row * span + columns.start) * channels, 0.0);
            band.extend_from_slice(input.pixels(top + offset, left, inside));
        }
        band.resize(side * span * channels, 0.0);
        Patches { values: band, rows: side, pixels, width: side * channels, step: stride_across * channels }
    }
}
