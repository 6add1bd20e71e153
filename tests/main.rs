//! Tests through the real binary.
#![allow(clippy::unwrap_used, dead_code)]

mod bundled;
mod checkers;
mod comparing;
mod confinement;
mod housekeeping;
mod loading;
mod regen;
mod reports;
mod support;
mod verdicts;
mod verify;
