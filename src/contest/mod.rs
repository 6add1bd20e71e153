//! Reads a contest's runs, from saved results, an event feed, PCMS's standings or a sheet.

mod feed;
mod log;
mod pcms;
mod saved;
mod verdicts;

use std::collections::HashMap;
use std::path::Path;

pub use saved::of_results;

use crate::dates::Clock;
use crate::model::{Code, Competitor, Contest, Finding, Result, Stop};
use crate::text::read_text;
use crate::units::GIB;

pub struct Request<'a> {
    pub path: &'a Path,
    /// As it was typed.
    pub start: Option<&'a str>,
    pub clock: &'a Clock,
    /// ICPC rules are, or may be, in use.
    pub needs_times: bool,
}

impl Request<'_> {
    fn fault(&self, line: Option<usize>, why: impl Into<String>) -> Stop {
        Finding { line, ..Finding::error(Code::BadRuns, why).at(self.path) }.into()
    }
}

/// `None` for results that `judge` saved, which [`of_results`] takes once they are opened.
pub fn read(request: &Request, findings: &mut Vec<Finding>) -> Result<Option<Contest>> {
    let text = read_text(request.path, GIB)
        .map_err(|error| request.fault(None, format!("can't read this: {error}")))?;
    Ok(Some(match text.trim_start().chars().next() {
        Some('{') if feed::is_feed(&text) => feed::read(&text, request, findings)?,
        Some('{') => return Ok(None),
        Some('<') => pcms::read(&text, request)?,
        _ => log::read(request, findings)?,
    }))
}

/// Puts its id after each name that several have.
fn tell_apart(contestants: &mut [Competitor]) {
    let mut bearers: HashMap<String, usize> = HashMap::new();
    contestants.iter().for_each(|it| *bearers.entry(it.name.clone()).or_default() += 1);
    for (at, it) in contestants.iter_mut().enumerate().filter(|it| bearers[&it.1.name] > 1) {
        it.name =
            format!("{} ({})", it.name, it.id.clone().unwrap_or_else(|| (at + 1).to_string()));
    }
}
