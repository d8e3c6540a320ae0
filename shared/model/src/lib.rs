//! Vision and language models behind a bounded loop. A model only ever hands back strings.

mod ask;
mod connect;
mod conversation;
mod error;
mod limits;
mod model;
mod name;
mod provider;
mod read;
mod secret;
mod tool;

pub use ask::Answer;
pub use countersign_core::trace::{Quote, Quoted, Step, ToolCall, Trace};
pub use error::ModelError;
pub use limits::{Limits, MAX_IMAGE_SIDE_PIXELS, MAX_PAGES};
pub use model::Model;
pub use name::{ModelName, UnknownModel};
pub use read::{ExchangeRates, Read, Request};
