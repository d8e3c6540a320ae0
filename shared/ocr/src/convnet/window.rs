//! Where a kernel lies on its input.

use super::features::Features;

/// A square kernel, padded so that with a stride of 1 the size stays the same.
#[derive(Clone, Copy)]
pub struct Window {
    pub side: usize,
    pub stride_down: usize,
    pub stride_across: usize,
}

impl Window {
    pub const POINT: Self = Self { side: 1, stride_down: 1, stride_across: 1 };

    /// The height and width of the result.
    pub fn output_size(self, input: &Features) -> (usize, usize) {
        (input.height.div_ceil(self.stride_down), input.width.div_ceil(self.stride_across))
    }

    /// For a kernel placed at `position` on an axis of `length`: its taps that lie inside, and where the first does.
    #[inline(always)]
    pub fn taps(self, position: usize, length: usize) -> (std::ops::Range<usize>, usize) {
        let padding = (self.side - 1) / 2;
        (padding.saturating_sub(position)..self.side.min(length + padding - position), position.saturating_sub(padding))
    }
}
