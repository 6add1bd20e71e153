//! Tests through the real binary.
#![allow(clippy::unwrap_used)]

mod archives;
mod assignments;
mod building;
mod bundled;
mod caching;
mod checkers;
mod comparing;
mod confinement;
mod formats;
mod grading;
mod handins;
mod housekeeping;
mod html;
mod including;
mod intake;
mod kattis;
mod kinds;
mod languages;
mod loading;
mod loose;
mod polygon;
mod regen;
mod released;
mod reports;
mod running;
mod setting;
mod spreading;
mod standings;
mod statements;
mod support;
mod test_data;
mod verdicts;
mod verify;
mod watching;
mod week;
