//! The commands that judge no submission and write no report.

pub mod cache;
mod doctor;
mod new;
mod show;
mod watch;
#[cfg(feature = "nats")]
mod worker;

pub use doctor::doctor;
pub use new::{TemplateLanguage, new_problem};
pub use show::show_problem;
pub use watch::Watch;
#[cfg(feature = "nats")]
pub use worker::work;
