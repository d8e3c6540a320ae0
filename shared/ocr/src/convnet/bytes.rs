//! Weights and inputs rounded to bytes, of which a processor multiplies up to four times as many at once.
//!
//! Each output channel's weights have a scale of their own, and so have each pixel's inputs. No scale comes from
//! sample pages.

use std::arch::x86_64::{
    _mm256_add_epi32, _mm256_madd_epi16, _mm256_maddubs_epi16, _mm256_set1_epi16, _mm512_dpbusd_epi32,
};

use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, Level, f32x16, i32x8, i32x16, kernel, u8x64};

use super::tiles::{self, Arithmetic, LANES, Lanes, Patches, Product};

/// The bytes that one lane of an instruction multiplies and adds.
const WORD: usize = 4;
const MAX_WEIGHT: f32 = 127.0;
/// Added to a small number, this rounds it and leaves it in the float's lowest bits.
const ROUNDER: f32 = 8_388_608.0;

pub struct Bytes {
    channels: usize,
    panels: Vec<Lanes<[u8; WORD]>>,
    channel_scales: Vec<ChannelScales>,
}

/// For each channel of a panel: what one step of its weights is worth, what they add up to, and its bias.
struct ChannelScales {
    steps: Lanes<f32>,
    sums: Lanes<f32>,
    bias: Lanes<f32>,
}

/// What a pixel's bytes stand for: `lowest + step * byte`.
#[derive(Clone, Copy)]
struct Scale {
    lowest: f32,
    step: f32,
}

impl Bytes {
    /// `None` for a processor that would gain nothing. `depth` is a multiple of 4, and at least 32.
    pub fn new(level: Level, channels: usize, depth: usize, weight: impl Fn(usize, usize) -> f32) -> Option<Self> {
        level.as_avx2()?;
        let (mut steps, mut rounded) = (Vec::new(), Vec::with_capacity(channels * depth));
        for channel in 0..channels {
            let weights: Vec<f32> = (0..depth).map(|input| weight(channel, input)).collect();
            let step = weights.iter().fold(f32::EPSILON, |most, weight| most.max(weight.abs())) / MAX_WEIGHT;
            rounded.extend(weights.iter().map(|weight| (weight / step + 0.5_f32.copysign(*weight)) as i8));
            steps.push(step);
        }
        let row = |channel: usize| &rounded[channel * depth..][..depth];
        let word = |channel, at: usize| std::array::from_fn(|byte| row(channel)[at * WORD + byte].cast_unsigned());
        let sum =
            |channel, _| steps[channel] * row(channel).iter().map(|weight| i32::from(*weight)).sum::<i32>() as f32;
        let scales =
            tiles::panels(channels, 1, |channel, _| steps[channel]).into_iter().zip(tiles::panels(channels, 1, sum));
        let channel_scales =
            scales.map(|(steps, sums)| ChannelScales { steps, sums, bias: Lanes([0.0; LANES]) }).collect();
        Some(Self { channels, panels: tiles::panels(channels, depth / WORD, word), channel_scales })
    }

    pub fn set_bias(&mut self, bias: Vec<Lanes<f32>>) {
        self.channel_scales.iter_mut().zip(bias).for_each(|(scales, bias)| scales.bias = bias);
    }

    pub fn multiply(&self, level: Level, patches: Patches<f32>, output: &mut [f32]) {
        if let Some(simd) = level.as_avx512() {
            simd.vectorize(
                #[inline(always)]
                || self.multiply_with(simd, patches, output),
            );
        } else if let Some(simd) = level.as_avx2() {
            simd.vectorize(
                #[inline(always)]
                || self.multiply_with(simd, patches, output),
            );
        }
    }

    #[inline(always)]
    fn multiply_with<S: ByteProducts>(&self, simd: S, patches: Patches<f32>, output: &mut [f32]) {
        let Patches { values, rows, pixels, width, step } = patches;
        // Patches that overlap share their bytes, and so their scale.
        let part = if rows == 1 { step } else { values.len() };
        let (mut bytes, mut scales) = (vec![0; values.len()], Vec::with_capacity(pixels));
        for values in values.chunks_exact(part) {
            scales.push(scale_of(simd, values));
        }
        for ((values, bytes), scale) in values.chunks_exact(part).zip(bytes.chunks_exact_mut(part)).zip(&scales) {
            round(simd, values, *scale, bytes);
        }
        scales.resize(pixels, scales[0]);
        let patches = Patches { values: bytes.as_chunks().0, rows, pixels, width: width / WORD, step: step / WORD };
        let arithmetic = Rounded { channels: &self.channel_scales, pixels: &scales };
        Product { simd, arithmetic, channels: self.channels, patches, panels: &self.panels }.write(output);
    }
}

/// Covers the row's values, with zero exactly on a step: most of a row is at or near it.
#[inline(always)]
fn scale_of<S: ByteProducts>(simd: S, row: &[f32]) -> Scale {
    let last = f32x16::from_slice(simd, &row[row.len() - LANES..]);
    let (mut least, mut most) = (last.min(0.0), last.max(f32::EPSILON));
    for values in row.as_chunks().0 {
        let values = f32x16::load_array_ref(simd, values);
        (least, most) = (least.min(values), most.max(values));
    }
    let (least, most) = (least.reduce_min(), most.reduce_max());
    let step = (most - least) * (S::MAX_INPUT - 1.0).recip();
    Scale { lowest: (least / step).floor() * step, step }
}

#[inline(always)]
fn round<S: Simd>(simd: S, values: &[f32], scale: Scale, bytes: &mut [u8]) {
    let per_step = scale.step.recip();
    let offset = ROUNDER - scale.lowest * per_step;
    for start in (0..values.len()).step_by(2 * LANES) {
        // The last two vectors overlap those before.
        let start = start.min(values.len() - 2 * LANES);
        let (low, high) = values[start..][..2 * LANES].split_at(LANES);
        let low = f32x16::from_slice(simd, low).mul_add(per_step, offset).to_bits();
        let both = low.narrow(f32x16::from_slice(simd, high).mul_add(per_step, offset).to_bits());
        both.narrow(both).split().0.store_slice(&mut bytes[start..][..2 * LANES]);
    }
}

struct Rounded<'a> {
    channels: &'a [ChannelScales],
    pixels: &'a [Scale],
}

impl<S: ByteProducts> Arithmetic<S> for Rounded<'_> {
    type Element = [u8; WORD];
    type Sum = i32x16<S>;
    type Panel = ChannelScales;

    #[inline(always)]
    fn zero(simd: S) -> i32x16<S> {
        i32x16::splat(simd, 0)
    }

    #[inline(always)]
    fn add_product(sum: i32x16<S>, input: [u8; WORD], weights: &Lanes<[u8; WORD]>) -> i32x16<S> {
        let weights = fearless_simd::Bytes::from_bytes(u8x64::from_slice(sum.simd, weights.0.as_flattened()));
        S::add_products(sum, i32x16::splat(sum.simd, i32::from_ne_bytes(input)), weights)
    }

    #[inline(always)]
    fn result(&self, sum: i32x16<S>, pixel: usize, panel: &ChannelScales) -> f32x16<S> {
        let Scale { lowest, step } = self.pixels[pixel];
        let steps = f32x16::load_array_ref(sum.simd, &panel.steps.0);
        let sums = f32x16::load_array_ref(sum.simd, &panel.sums.0);
        let bias = f32x16::load_array_ref(sum.simd, &panel.bias.0);
        sum.to_float::<f32x16<S>>().mul_add(steps * step, sums.mul_add(lowest, bias))
    }

    fn finishes(&self) -> &[ChannelScales] {
        self.channels
    }
}

trait ByteProducts: Simd {
    const MAX_INPUT: f32;

    /// Adds to each lane the four products of its unsigned input bytes and its signed weight bytes.
    fn add_products(sums: i32x16<Self>, inputs: i32x16<Self>, weights: i32x16<Self>) -> i32x16<Self>;
}

impl ByteProducts for Avx512 {
    const MAX_INPUT: f32 = 255.0;

    #[inline(always)]
    fn add_products(sums: i32x16<Self>, inputs: i32x16<Self>, weights: i32x16<Self>) -> i32x16<Self> {
        kernel!(
            #[inline(always)]
            fn add(
                simd: Avx512,
                sums: i32x16<Avx512>,
                inputs: i32x16<Avx512>,
                weights: i32x16<Avx512>,
            ) -> i32x16<Avx512> {
                _mm512_dpbusd_epi32(sums.into(), inputs.into(), weights.into()).simd_into(simd)
            }
        );
        add(sums.simd, sums, inputs, weights)
    }
}

impl ByteProducts for Avx2 {
    /// Two products are first added in 16 bits, which larger inputs would overflow.
    const MAX_INPUT: f32 = 128.0;

    #[inline(always)]
    fn add_products(sums: i32x16<Self>, inputs: i32x16<Self>, weights: i32x16<Self>) -> i32x16<Self> {
        kernel!(
            #[inline(always)]
            fn add(simd: Avx2, sums: i32x8<Avx2>, inputs: i32x8<Avx2>, weights: i32x8<Avx2>) -> i32x8<Avx2> {
                let pairs = _mm256_maddubs_epi16(inputs.into(), weights.into());
                _mm256_add_epi32(sums.into(), _mm256_madd_epi16(pairs, _mm256_set1_epi16(1))).simd_into(simd)
            }
        );
        let (simd, sums, inputs, weights) = (sums.simd, sums.split(), inputs.split().0, weights.split());
        add(simd, sums.0, inputs, weights.0).combine(add(simd, sums.1, inputs, weights.1))
    }
}
