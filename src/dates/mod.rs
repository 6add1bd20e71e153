//! Dates and times, as people and course sites write them.

mod clock;
mod moment;
mod span;
mod written;

pub use clock::{Clock, Role};
pub use moment::Moment;
pub use span::{clock_millis, parse_span};
pub use written::{Order, Written, likely_orders, looks_like_date};
