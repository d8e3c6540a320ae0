//! Three-way matching of invoice, order and delivery, and advice on the exceptions.

mod advice;
mod checks;
mod matching;
mod options;
mod order;
mod pairing;
mod precedent;
mod rationale;

pub use advice::{Choice, Recommendation, choose, recommend};
pub use matching::{Match, OrderFacts, match_invoice};
pub use options::{Action, Adjusted, Offer, Size, UnknownAction, options};
pub use order::{Billing, DeliveryRow, MAX_ORDER_BYTES, Order, OrderError, OrderLine, OrderRow, item_key, order_key};
pub use pairing::Row;
pub use precedent::{Exception, MAX_RECALLED, Precedent};
