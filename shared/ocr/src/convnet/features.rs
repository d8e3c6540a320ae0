/// Row by row, with the channels of each pixel side by side.
#[derive(Clone, Default)]
pub struct Features {
    pub height: usize,
    pub width: usize,
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Features {
    /// Without values yet, but with room for them.
    pub(super) fn reserved(height: usize, width: usize, channels: usize) -> Self {
        Self { height, width, channels, values: Vec::with_capacity(height * width * channels) }
    }

    /// The channels of `count` pixels of one row.
    #[inline(always)]
    pub(super) fn pixels(&self, y: usize, x: usize, count: usize) -> &[f32] {
        &self.values[(y * self.width + x) * self.channels..][..count * self.channels]
    }

    /// `other` has the same size, or is one pixel that stands for all.
    pub(super) fn combined(mut self, other: &Self, combine: impl Fn(f32, f32) -> f32) -> Self {
        for part in self.values.chunks_exact_mut(other.values.len()) {
            part.iter_mut().zip(&other.values).for_each(|(value, other)| *value = combine(*value, *other));
        }
        self
    }

    pub(super) fn mean(&self) -> Self {
        let mut values = vec![0.0; self.channels];
        for pixel in self.values.chunks_exact(self.channels) {
            values.iter_mut().zip(pixel).for_each(|(sum, value)| *sum += value);
        }
        values.iter_mut().for_each(|sum| *sum /= (self.height * self.width) as f32);
        Self { height: 1, width: 1, channels: self.channels, values }
    }

    pub(super) fn max_of_four(&self) -> Self {
        let mut output = Self::reserved(self.height, self.width, self.channels);
        let larger = |(a, b): (&f32, &f32)| if a > b { *a } else { *b };
        let mut tall = Vec::new();
        for y in 0..self.height {
            let below = self.pixels((y + 1).min(self.height - 1), 0, self.width);
            tall.clear();
            tall.extend(self.pixels(y, 0, self.width).iter().zip(below).map(larger));
            output.values.extend(tall.iter().zip(&tall[self.channels..]).map(larger));
            output.values.extend_from_slice(&tall[tall.len() - self.channels..]);
        }
        output
    }

    pub(super) fn enlarged(&self, factor: usize) -> Self {
        let mut output = Self::reserved(self.height * factor, self.width * factor, self.channels);
        for y in 0..output.height {
            for pixel in self.pixels(y / factor, 0, self.width).chunks_exact(self.channels) {
                (0..factor).for_each(|_| output.values.extend_from_slice(pixel));
            }
        }
        output
    }

    /// Each pixel's channels are four pixels' worth, in reading order.
    pub(super) fn spread_over_four(&self) -> Self {
        let mut output = Self::reserved(self.height * 2, self.width * 2, self.channels / 4);
        let pair = self.channels / 2;
        for y in 0..output.height {
            for pixel in self.pixels(y / 2, 0, self.width).chunks_exact(self.channels) {
                output.values.extend_from_slice(&pixel[y % 2 * pair..][..pair]);
            }
        }
        output
    }

    pub(super) fn concat(parts: &[&Self]) -> Self {
        let mut output = Self::reserved(parts[0].height, parts[0].width, parts.iter().map(|part| part.channels).sum());
        for pixel in 0..output.height * output.width {
            for part in parts {
                output.values.extend_from_slice(&part.values[pixel * part.channels..][..part.channels]);
            }
        }
        output
    }
}
