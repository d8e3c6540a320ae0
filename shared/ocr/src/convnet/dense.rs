//! A convolution in which every output channel sees every input channel: a matrix product over pixels.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, Simd, SimdOp};

use super::{Activation, Features, Window};

/// Pixels that are worked on together, so that they stay in the fastest cache. A multiple of every tile's rows.
const BLOCK_PIXELS: usize = 48;
/// The vectors of output channels in one tile. The networks' widths are mostly multiples of 48.
const MAX_TILE_VECTORS: usize = 3;
/// With vectors of this many lanes (AVX2) a processor has 16 registers, and otherwise 32.
const FEW_REGISTERS_LANES: usize = 8;

pub struct Dense {
    window: Window,
    /// The inputs of one output value.
    depth: usize,
    channels: usize,
    /// For each panel of output channels, for each input, that panel's weights.
    panels: Vec<f32>,
    panel_width: usize,
    pub bias: Vec<f32>,
    pub activation: Activation,
}

impl Dense {
    /// `weight(channel, input)` counts inputs by kernel row, then kernel column, then input channel.
    pub(super) fn new(window: Window, inputs: usize, channels: usize, weight: impl Fn(usize, usize) -> f32) -> Self {
        let lanes = Lanes.dispatch();
        let panel_width = channels.div_ceil(lanes).min(MAX_TILE_VECTORS) * lanes;
        let depth = window.side * window.side * inputs;
        let mut panels = Vec::with_capacity(channels.next_multiple_of(panel_width) * depth);
        for first in (0..channels).step_by(panel_width) {
            for input in 0..depth {
                let padded = |channel| if channel < channels { weight(channel, input) } else { 0.0 };
                panels.extend((first..first + panel_width).map(padded));
            }
        }
        Self { window, depth, channels, panels, panel_width, bias: vec![0.0; channels], activation: Activation::None }
    }

    pub fn apply(&self, input: &Features) -> Features {
        let (height, width) = self.window.output_size(input);
        let mut output = Features::reserved(height, width, self.channels);
        let mut patches = Vec::new();
        for first in (0..height * width).step_by(BLOCK_PIXELS) {
            let pixels = first..(first + BLOCK_PIXELS).min(height * width);
            output.values.resize(pixels.end * self.channels, 0.0);
            let rows = if self.window.side == 1 {
                &input.values[first * self.depth..pixels.end * self.depth]
            } else {
                self.gather(input, width, pixels, &mut patches);
                &patches
            };
            let block = &mut output.values[first * self.channels..];
            Product { layer: self, rows, output: block }.dispatch();
            self.activation.apply(block);
        }
        output
    }

    /// Lays out what the kernel covers at each of these output pixels, with zeros for what lies outside.
    fn gather(&self, input: &Features, output_width: usize, pixels: std::ops::Range<usize>, patches: &mut Vec<f32>) {
        let window = self.window;
        patches.resize(pixels.len() * self.depth, 0.0);
        let (mut y, mut x) = (pixels.start / output_width, pixels.start % output_width);
        for patch in patches.chunks_exact_mut(self.depth) {
            let (rows, top) = window.taps(y * window.stride_down, input.height);
            let (columns, left) = window.taps(x * window.stride_across, input.width);
            if rows.len() < window.side || columns.len() < window.side {
                patch.fill(0.0);
            }
            for (offset, row) in rows.enumerate() {
                let covered = input.pixels(top + offset, left, columns.len());
                patch[(row * window.side + columns.start) * input.channels..][..covered.len()].copy_from_slice(covered);
            }
            (y, x) = if x + 1 == output_width { (y + 1, 0) } else { (y, x + 1) };
        }
    }
}

struct Lanes;

impl SimdOp for Lanes {
    type Output = usize;

    fn eval<I: Isa>(self, isa: I) -> usize {
        isa.f32().len()
    }
}

struct Product<'a> {
    layer: &'a Dense,
    rows: &'a [f32],
    output: &'a mut [f32],
}

impl SimdOp for Product<'_> {
    type Output = ();

    // Whatever touches a vector must be inlined, or it is compiled without the instructions chosen at run time.
    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) {
        let lanes = isa.f32().len();
        match self.layer.panel_width / lanes {
            1 => self.by_tiles::<I, 8, 1>(isa),
            2 if lanes == FEW_REGISTERS_LANES => self.by_tiles::<I, 6, 2>(isa),
            2 => self.by_tiles::<I, 8, 2>(isa),
            _ if lanes == FEW_REGISTERS_LANES => self.by_tiles::<I, 4, MAX_TILE_VECTORS>(isa),
            _ => self.by_tiles::<I, 8, MAX_TILE_VECTORS>(isa),
        }
    }
}

impl Product<'_> {
    /// A tile of `ROWS` pixels by `VECTORS` vectors of channels is summed in registers.
    #[inline(always)]
    fn by_tiles<I: Isa, const ROWS: usize, const VECTORS: usize>(self, isa: I) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let Dense { depth, channels, .. } = *self.layer;
        let pixels = self.rows.len() / depth;
        for (panel_index, panel) in self.layer.panels.chunks_exact(depth * VECTORS * lanes).enumerate() {
            let first_channel = panel_index * VECTORS * lanes;
            let mut bias = [ops.zero(); VECTORS];
            for (vector, part) in bias.iter_mut().zip(self.layer.bias[first_channel..].chunks(lanes)) {
                *vector = ops.load_pad(part).0;
            }
            for first in (0..pixels).step_by(ROWS) {
                // The last tile repeats its last pixel, and the repeats are not stored.
                let mut rows = [&self.rows[..depth]; ROWS];
                for (offset, row) in rows.iter_mut().enumerate() {
                    *row = &self.rows[(first + offset).min(pixels - 1) * depth..][..depth];
                }
                let sums = tile(isa, rows, panel, bias);
                for (sums, pixel) in sums.iter().zip(first..pixels) {
                    let output = &mut self.output[pixel * channels..][first_channel..channels];
                    for (sum, part) in sums.iter().zip(output.chunks_mut(lanes)) {
                        match part.len() == lanes {
                            true => ops.store(*sum, part),
                            false => part.copy_from_slice(&sum.to_array().as_ref()[..part.len()]),
                        }
                    }
                }
            }
        }
    }
}

#[inline(always)]
fn tile<I: Isa, const ROWS: usize, const VECTORS: usize>(
    isa: I,
    rows: [&[f32]; ROWS],
    panel: &[f32],
    bias: [I::F32; VECTORS],
) -> [[I::F32; VECTORS]; ROWS] {
    let (ops, lanes) = (isa.f32(), isa.f32().len());
    let mut sums = [bias; ROWS];
    for (input, weights) in (0..rows[0].len()).zip(panel.chunks_exact(VECTORS * lanes)) {
        let mut loaded = bias;
        for (index, vector) in loaded.iter_mut().enumerate() {
            *vector = ops.load(&weights[index * lanes..]);
        }
        for (sums, row) in sums.iter_mut().zip(&rows) {
            let value = ops.splat(row[input]);
            for (sum, weight) in sums.iter_mut().zip(&loaded) {
                *sum = ops.mul_add(value, *weight, *sum);
            }
        }
    }
    sums
}
