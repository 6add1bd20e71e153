//! Tests through the real binary.
#![allow(clippy::unwrap_used, dead_code)]

mod bundled;
mod confinement;
mod loading;
mod reports;
mod support;
