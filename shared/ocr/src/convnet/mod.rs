//! Runs the convolutional layers of the two models, which are nearly all of their work.
//!
//! `rten` keeps each channel as a plane. On these narrow networks it then spends two thirds of its time on
//! depthwise layers and on repacking. With the channels of a pixel side by side neither is needed. The tests hold
//! the results to `rten`'s.

mod activation;
#[cfg(target_arch = "x86_64")]
mod bytes;
mod dense;
mod depthwise;
mod features;
mod floats;
mod machine;
mod net;
mod plan;
mod tiles;
mod window;

pub use dense::Dense;
pub use features::Features;
pub use machine::Machine;
pub use net::ConvNet;
