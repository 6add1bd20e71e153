//! problem.toml and judge.toml. They are read key by key, so that one pass lists every mistake.

mod assignment;
mod generate;
mod keys;
mod lists;
#[cfg(test)]
mod properties;
mod reader;
mod resolve;
mod set_file;
mod settings;
mod source;

pub use assignment::UnitKeys;
pub use lists::{ExpectEntry, GroupEntry, Placed};
pub use resolve::Resolved;
pub use set_file::{GradeSetting, SetFile};
pub use settings::{Generated, Settings};
pub use source::Place;
