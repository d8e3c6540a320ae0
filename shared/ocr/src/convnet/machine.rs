//! The processor and what it may do.

use fearless_simd::Level;

/// What the layers run on.
#[derive(Clone, Copy)]
pub struct Machine {
    pub level: Level,
    /// Whether large layers may round to bytes.
    pub rounds: bool,
}
