//! A batch grader for programming problems. `docs/architecture.md` maps the modules.
#![allow(dead_code, unused_imports)]

mod compare;
mod diagnostic;
mod digest;
mod format;
mod model;
mod report;
mod sandbox;
mod store;
mod text;
mod units;

fn main() {}
