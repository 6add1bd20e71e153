//! Hand-ins that are the same.

use std::collections::{BTreeMap, HashMap};

use super::teams::one_for_each_team;
use crate::model::{Code, Finding, Results, SubmissionResult};

/// The sets of contestants' results on one problem that have the same content. A team
/// alone makes no set.
pub fn identical(results: &Results) -> Vec<Vec<&SubmissionResult>> {
    let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut first_seen = HashMap::new();
    for (index, result) in results
        .results
        .iter()
        .enumerate()
        .filter(|(_, it)| it.contestant.is_some() && !it.superseded)
    {
        if let Some(digest) = result.digest {
            sets.entry(*first_seen.entry((&result.problem, digest)).or_insert(index))
                .or_default()
                .push(result);
        }
    }
    let mut hand_ins: HashMap<_, usize> = HashMap::new();
    one_for_each_team(results)
        .for_each(|it| *hand_ins.entry((&it.problem, it.digest)).or_default() += 1);
    let is_copied = |it: &SubmissionResult| hand_ins.get(&(&it.problem, it.digest)) > Some(&1);
    sets.into_values().filter(|set| is_copied(set[0])).collect()
}

pub fn identical_findings(results: &Results) -> Vec<Finding> {
    let finding = |set: Vec<&SubmissionResult>| {
        let names: Vec<&str> = set.iter().filter_map(|it| it.contestant.as_deref()).collect();
        let message = format!("{} submissions are identical: {}", set.len(), names.join("; "));
        Finding::note(Code::Identical, message).of(&set[0].problem)
    };
    identical(results).into_iter().map(finding).collect()
}
