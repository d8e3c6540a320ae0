//! A matrix product, in tiles of pixels and output channels that are summed in registers.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// The output channels in one panel.
pub const LANES: usize = 16;

/// One input's weights for a panel's channels, on one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Lanes<T>(pub [T; LANES]);

/// For each panel of channels, `value(channel, input)` for each input. Zero past the last channel.
pub fn panels<T: Default>(channels: usize, inputs: usize, value: impl Fn(usize, usize) -> T) -> Vec<Lanes<T>> {
    let padded = |channel, input| if channel < channels { value(channel, input) } else { T::default() };
    let lanes = |first: usize, input| Lanes(std::array::from_fn(|lane| padded(first + lane, input)));
    (0..channels).step_by(LANES).flat_map(|first| (0..inputs).map(move |input| lanes(first, input))).collect()
}

/// How one kind of number is multiplied. Whatever touches a vector must be inlined, or it is compiled without the
/// instructions that were chosen at run time.
pub trait Arithmetic<S: Simd> {
    type Element: Copy;
    type Sum: Copy;
    /// What turns the sums of a panel's channels into results.
    type Panel;

    fn zero(simd: S) -> Self::Sum;
    fn add_product(sum: Self::Sum, input: Self::Element, weights: &Lanes<Self::Element>) -> Self::Sum;
    fn result(&self, sum: Self::Sum, pixel: usize, panel: &Self::Panel) -> f32x16<S>;
    fn finishes(&self) -> &[Self::Panel];
}

/// The inputs of some output pixels: the rows under a kernel, one after the other.
#[derive(Clone, Copy)]
pub struct Patches<'a, T> {
    pub values: &'a [T],
    pub rows: usize,
    pub pixels: usize,
    /// The values that one pixel takes from each row.
    pub width: usize,
    /// The values from one pixel's first to the next one's.
    pub step: usize,
}

impl<'a, T> Patches<'a, T> {
    pub fn of_pixels(values: &'a [T], channels: usize) -> Self {
        Self { values, rows: 1, pixels: values.len() / channels, width: channels, step: channels }
    }
}

pub struct Product<'a, S: Simd, A: Arithmetic<S>> {
    pub simd: S,
    pub arithmetic: A,
    pub channels: usize,
    pub patches: Patches<'a, A::Element>,
    pub panels: &'a [Lanes<A::Element>],
}

impl<S: Simd, A: Arithmetic<S>> Product<'_, S, A> {
    #[inline(always)]
    pub fn write(&self, output: &mut [f32]) {
        // Only AVX-512 has the registers for more than one panel.
        let is_wide = S::f32s::LEN == LANES;
        let mut panel = 0;
        loop {
            panel += match self.channels.div_ceil(LANES) - panel {
                0 => return,
                _ if !is_wide => self.tiles::<6, 1>(panel, output),
                1 => self.tiles::<8, 1>(panel, output),
                2 => self.tiles::<8, 2>(panel, output),
                _ => self.tiles::<8, 3>(panel, output),
            };
        }
    }

    /// Writes the channels of `PANELS` panels for all pixels, and returns that number.
    #[inline(always)]
    fn tiles<const ROWS: usize, const PANELS: usize>(&self, first_panel: usize, output: &mut [f32]) -> usize {
        let (pixels, channels) = (self.patches.pixels, self.channels);
        let panels = &self.arithmetic.finishes()[first_panel..][..PANELS];
        let is_full = (first_panel + PANELS) * LANES <= channels;
        for first in (0..pixels).step_by(ROWS) {
            let sums = self.sums::<ROWS, PANELS>(first, first_panel);
            for (sums, pixel) in sums.iter().zip(first..pixels) {
                let output = &mut output[pixel * channels..][first_panel * LANES..channels];
                for (at, (sum, panel)) in sums.iter().zip(panels).enumerate() {
                    let result = self.arithmetic.result(*sum, pixel, panel);
                    match is_full {
                        true => result.store_slice(&mut output[at * LANES..][..LANES]),
                        false => store(result, &mut output[at * LANES..]),
                    }
                }
            }
        }
        PANELS
    }

    /// A tile past the last pixel repeats that one.
    #[inline(always)]
    fn sums<const ROWS: usize, const PANELS: usize>(
        &self,
        first: usize,
        first_panel: usize,
    ) -> [[A::Sum; PANELS]; ROWS] {
        let Patches { values, rows, pixels, width, step } = self.patches;
        let mut sums = [[A::zero(self.simd); PANELS]; ROWS];
        for row in 0..rows {
            let values = &values[row * ((pixels - 1) * step + width)..];
            let (mut inputs, mut panels) = ([&values[..width]; ROWS], [&self.panels[..width]; PANELS]);
            for (inputs, pixel) in inputs.iter_mut().zip(first..) {
                *inputs = &values[pixel.min(pixels - 1) * step..][..width];
            }
            for (panel, index) in panels.iter_mut().zip(first_panel..) {
                *panel = &self.panels[(index * rows + row) * width..][..width];
            }
            for at in 0..width {
                for (sums, inputs) in sums.iter_mut().zip(&inputs) {
                    for (sum, panel) in sums.iter_mut().zip(&panels) {
                        *sum = A::add_product(*sum, inputs[at], &panel[at]);
                    }
                }
            }
        }
        sums
    }
}

/// Stores as many lanes as there is room for.
#[inline(always)]
fn store<S: Simd>(vector: f32x16<S>, output: &mut [f32]) {
    match output.len() {
        LANES.. => vector.store_slice(&mut output[..LANES]),
        8 => output.copy_from_slice(&vector.as_slice()[..8]),
        short => output.copy_from_slice(&vector.as_slice()[..short]),
    }
}
