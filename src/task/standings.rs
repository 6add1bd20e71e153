//! Ranking a contest.

use std::path::PathBuf;

use super::context::Context;
use super::saved::read_results;
use crate::contest;
use crate::dates::Clock;
use crate::marks::{ContestTerms, rank};
use crate::model::{Code, Event, Finding, Result, Rules, Stop};

#[derive(Debug)]
pub struct Standings {
    pub file: PathBuf,
    pub terms: ContestTerms,
    pub start: Option<String>,
    pub time_zone: Option<String>,
}

impl Standings {
    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        let clock = Clock::new(self.time_zone.as_deref()).map_err(Stop::usage)?;
        let needs_times = self.terms.rules != Some(Rules::Ioi);
        let request = contest::Request {
            path: &self.file,
            start: self.start.as_deref(),
            clock: &clock,
            needs_times,
        };
        let mut findings = Vec::new();
        let contest = match contest::read(&request, &mut findings)? {
            Some(contest) => contest,
            None => contest::of_results(&read_results(&self.file)?, &request, &mut findings)?,
        };
        if contest.contestants.is_empty() {
            return Err(Finding::error(
                Code::BadRuns,
                "this names no contestants; check that it is the whole file",
            )
            .at(&self.file)
            .into());
        }
        let (scoreboard, standings, remarks) = rank(&contest, self.terms);
        context.events.emit(Event::Standings(scoreboard, standings));
        findings.into_iter().chain(remarks).for_each(|finding| context.say(finding));
        Ok(())
    }
}
