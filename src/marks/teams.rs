//! Results that are one piece of work, since their owners are a team.

use std::collections::{HashMap, HashSet};

use crate::model::{Results, SubmissionResult};

/// The contestants' results that count, less those that repeat a teammate's.
pub fn one_for_each_team(results: &Results) -> impl Iterator<Item = &SubmissionResult> {
    let members = results.contestants.iter();
    let teams: HashMap<_, _> =
        members.filter_map(|it| Some((&it.name, it.team.as_ref()?))).collect();
    let mut seen = HashSet::new();
    results.results.iter().filter(move |it| {
        let Some(name) = it.contestant.as_ref().filter(|_| !it.superseded) else { return false };
        teams.get(name).is_none_or(|&team| seen.insert((team, &it.problem, &it.submission)))
    })
}
