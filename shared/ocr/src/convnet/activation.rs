use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

/// Beyond this the normal distribution counts as 0 or 1.
const GELU_REACH: f32 = 4.0;
/// Of x^13, x^11 ... x: a fit of the normal distribution less a half, which gives GELU to within 0.0002.
const GELU_FIT: [f32; 7] =
    [2.258_822e-8, -1.588_827_7e-6, 4.776_389_7e-5, -8.121_875_6e-4, 8.763_691e-3, -6.455_441_6e-2, 0.397_870_27];

#[derive(Clone, Copy)]
pub enum Activation {
    None,
    Relu,
    Gelu,
    Sigmoid,
    HardSigmoid { slope: f32 },
}

impl Activation {
    pub fn apply(self, level: Level, values: &mut [f32]) {
        dispatch!(level, simd => self.apply_with(simd, values));
    }

    /// The compiler turns these loops into the vector instructions of `S`.
    #[inline(always)]
    fn apply_with<S: Simd>(self, simd: S, values: &mut [f32]) {
        match self {
            Self::None => {}
            Self::Relu => {
                for value in values {
                    *value = if *value > 0.0 { *value } else { 0.0 };
                }
            }
            Self::Gelu => {
                for values in values.chunks_exact_mut(S::f32s::LEN) {
                    let x = S::f32s::from_slice(simd, values);
                    let near = x.max(-GELU_REACH).min(GELU_REACH);
                    let (square, mut fit) = (near * near, S::f32s::splat(simd, GELU_FIT[0]));
                    for factor in &GELU_FIT[1..] {
                        fit = fit.mul_add(square, *factor);
                    }
                    (x * fit.mul_add(near, 0.5)).store_slice(values);
                }
            }
            Self::Sigmoid => values.iter_mut().for_each(|value| *value = (1.0 + (-*value).exp()).recip()),
            Self::HardSigmoid { slope } => {
                values.iter_mut().for_each(|value| *value = (*value * slope + 0.5).clamp(0.0, 1.0));
            }
        }
    }
}
