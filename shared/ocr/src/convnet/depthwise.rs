//! A convolution in which each channel sees only itself.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use super::features::Features;
use super::tiles::{LANES, Lanes};
use super::window::Window;

/// Neighbours that are summed together, so that each input is loaded once for all of them.
const RUN_PIXELS: usize = 4;

/// Its channels are whole panels, and its kernel is 3 wide, or 7 wide with a stride of 1.
pub struct Depthwise {
    pub level: Level,
    pub window: Window,
    /// By kernel row, then kernel column, then panel of channels.
    pub weights: Vec<Lanes<f32>>,
    pub bias: Vec<Lanes<f32>>,
}

impl Depthwise {
    pub fn apply(&self, input: &Features) -> Features {
        dispatch!(self.level, simd => match (self.window.side, self.window.stride_across) {
            (3, 1) => self.sweep::<_, 3, 1>(simd, input),
            (3, _) => self.sweep::<_, 3, 2>(simd, input),
            _ => self.sweep::<_, 7, 1>(simd, input),
        })
    }

    #[inline(always)]
    fn sweep<S: Simd, const SIDE: usize, const STRIDE: usize>(&self, simd: S, input: &Features) -> Features {
        let ((height, width), channels) = (self.window.output_size(input), input.channels);
        let mut output = Features::reserved(height, width, channels);
        let mut run = vec![0.0; RUN_PIXELS * channels];
        for y in 0..height {
            for x in (0..width).step_by(RUN_PIXELS) {
                for panel in 0..channels / LANES {
                    let sums = self.sums::<S, SIDE, STRIDE>(simd, input, [y, x], panel);
                    for (pixel, sum) in sums.into_iter().enumerate() {
                        sum.store_slice(&mut run[pixel * channels + panel * LANES..][..LANES]);
                    }
                }
                output.values.extend_from_slice(&run[..RUN_PIXELS.min(width - x) * channels]);
            }
        }
        output
    }

    #[inline(always)]
    fn sums<S: Simd, const SIDE: usize, const STRIDE: usize>(
        &self,
        simd: S,
        input: &Features,
        [y, x]: [usize; 2],
        panel: usize,
    ) -> [f32x16<S>; RUN_PIXELS] {
        let (panels, zero) = (input.channels / LANES, f32x16::splat(simd, 0.0));
        let (rows, top) = self.window.taps(y * self.window.stride_down, input.height);
        let mut sums = [f32x16::load_array_ref(simd, &self.bias[panel].0); RUN_PIXELS];
        for (offset, row) in rows.enumerate() {
            let line = input.pixels(top + offset, 0, input.width).as_chunks().0;
            // What the kernel covers of the row; the rest of the array is never used.
            let mut covered = [zero; 2 * RUN_PIXELS + 2];
            for (column, value) in covered.iter_mut().enumerate() {
                // Left of the row this wraps around, to far beyond its end.
                let at = ((x * STRIDE + column) * panels + panel).wrapping_sub(SIDE / 2 * panels);
                *value = f32x16::load_array_ref(simd, line.get(at).unwrap_or(&[0.0; LANES]));
            }
            for tap in 0..SIDE {
                let weights = f32x16::load_array_ref(simd, &self.weights[(row * SIDE + tap) * panels + panel].0);
                for (pixel, sum) in sums.iter_mut().enumerate() {
                    *sum = covered[pixel * STRIDE + tap].mul_add(weights, *sum);
                }
            }
        }
        sums
    }
}
