//! A convolution in which each channel sees only itself.

use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdOp};

use super::{Features, Window};

/// The channels are a multiple of this, which is a whole number of `VECTORS` on every processor.
pub const CHANNEL_MULTIPLE: usize = 48;
const VECTORS: usize = 3;

pub struct Depthwise {
    pub window: Window,
    /// By kernel row, then kernel column, then channel.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

impl Depthwise {
    pub fn apply(&self, input: &Features) -> Features {
        Sweep { layer: self, input }.dispatch()
    }
}

struct Sweep<'a> {
    layer: &'a Depthwise,
    input: &'a Features,
}

impl SimdOp for Sweep<'_> {
    type Output = Features;

    #[inline(always)]
    fn eval<I: Isa>(self, isa: I) -> Features {
        let (height, width) = self.layer.window.output_size(self.input);
        let channels = self.input.channels;
        let mut output = Features::reserved(height, width, channels);
        for y in 0..height {
            output.values.resize((y + 1) * width * channels, 0.0);
            for (x, pixel) in output.values[y * width * channels..].chunks_exact_mut(channels).enumerate() {
                self.pixel(isa, y, x, pixel);
            }
        }
        output
    }
}

impl Sweep<'_> {
    #[inline(always)]
    fn pixel<I: Isa>(&self, isa: I, y: usize, x: usize, output: &mut [f32]) {
        let (ops, lanes) = (isa.f32(), isa.f32().len());
        let (Depthwise { window, weights, bias }, input) = (self.layer, self.input);
        let (rows, top) = window.taps(y * window.stride_down, input.height);
        let (columns, left) = window.taps(x * window.stride_across, input.width);
        for (group, output) in output.chunks_exact_mut(VECTORS * lanes).enumerate() {
            let first = group * VECTORS * lanes;
            let mut sums = [ops.zero(); VECTORS];
            for (index, sum) in sums.iter_mut().enumerate() {
                *sum = ops.load(&bias[first + index * lanes..]);
            }
            for (offset, row) in rows.clone().enumerate() {
                let mut value_at = ((top + offset) * input.width + left) * input.channels + first;
                let mut weight_at = (row * window.side + columns.start) * input.channels + first;
                for _ in columns.clone() {
                    let values = &input.values[value_at..][..VECTORS * lanes];
                    let weights = &weights[weight_at..][..VECTORS * lanes];
                    for (index, sum) in sums.iter_mut().enumerate() {
                        *sum =
                            ops.mul_add(ops.load(&values[index * lanes..]), ops.load(&weights[index * lanes..]), *sum);
                    }
                    (value_at, weight_at) = (value_at + input.channels, weight_at + input.channels);
                }
            }
            for (index, sum) in sums.into_iter().enumerate() {
                ops.store(sum, &mut output[index * lanes..]);
            }
        }
    }
}
