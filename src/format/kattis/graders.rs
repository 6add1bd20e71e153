//! Legacy scoring: each folder is a group, which the default grader or the package's own scores.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::data::{Data, Use};
use super::jury::Jury;
use super::metadata::{Metadata, Version};
use crate::format::package::Package;
use crate::format::yaml::Node;
use crate::model::{Acceptance, Group, MaxScore, Protocol, Scorer, Scoring, Test, Worth};

type Switch = fn(&mut Group);

const FLAGS: [(&str, Switch); 10] = [
    ("sum", |it| it.scorer = Scorer::Rule(Scoring::Sum)),
    ("avg", |it| it.scorer = Scorer::Rule(Scoring::Mean)),
    ("min", |it| it.scorer = Scorer::Rule(Scoring::Min)),
    ("max", |it| it.scorer = Scorer::Rule(Scoring::Max)),
    ("worst_error", |it| it.acceptance = Acceptance::WorstError),
    ("no_errors", |it| it.acceptance = Acceptance::WorstError),
    ("first_error", |it| it.acceptance = Acceptance::FirstError),
    ("always_accept", |it| it.acceptance = Acceptance::Always),
    ("accept_if_any_accepted", |it| it.accepts_if_any_accepted = true),
    ("ignore_sample", |_| {}),
];
/// The last two are problem.yaml's old words.
const ON_REJECT: [(&str, bool); 4] =
    [("break", true), ("continue", false), ("first_error", true), ("grade", false)];

pub fn score(
    package: &mut Package,
    metadata: &Metadata,
    data: &Data,
    jury: &Jury,
    groups: &mut [Group],
    tests: &mut [Test],
) {
    let mut ignores_sample = false;
    let mut worths = Vec::new();
    for group in groups.iter_mut() {
        let name = group.name.clone();
        let get = |key| data.inherited(&name, &[key]).or_else(|| metadata.grading()?.get(key));
        let mut number = |key| get(key)?.number(package, f64::MIN);
        let accepted = number("accept_score").unwrap_or(1.0);
        let rejected = number("reject_score").unwrap_or(0.0);
        let accepted = Some(accepted).filter(|_| !metadata.custom_score);
        worths.push(Worth { accepted, rejected, most: None });

        (group.scorer, group.acceptance) = (Scorer::Rule(Scoring::Sum), Acceptance::WorstError);
        group.stops_at_rejection =
            get("on_reject").and_then(|it| it.choice(package, &ON_REJECT)).unwrap_or(true);
        group.range = get("range").and_then(|it| range(package, it));
        let flags = get("grader_flags").map(|it| (it, it.words(package)));
        let graders = [("default", false), ("custom", true)];
        if let Some(node) = get("grading").filter(|it| it.choice(package, &graders) == Some(true)) {
            let message = "there is no custom grader; put one in graders/, or remove this";
            if let Some(program) = jury.grader.clone().or_else(|| node.refuse(package, message)) {
                let args = flags.unzip().1.unwrap_or_default();
                group.scorer =
                    Scorer::Grader { program: Arc::new(program), protocol: Protocol::Kattis, args };
            }
        } else if let Some((node, words)) = flags {
            for word in &words {
                node.pick(package, word, &FLAGS).inspect(|switch| switch(group));
            }
            ignores_sample |= name.is_empty() && words.iter().any(|it| it == "ignore_sample");
        }
        group.counts =
            !(ignores_sample && Use::of(&name) == Some(Use::Sample) && !name.contains('/'));
    }
    tests.iter_mut().for_each(|test| test.worth = worths[test.group]);
    let validator_scores = metadata.custom_score
        || (jury.output_validator.is_some() && metadata.version != Version::Legacy);
    set_max_scores(groups, tests, validator_scores);
}

fn range(package: &mut Package, node: &Node) -> Option<RangeInclusive<f64>> {
    let ends: Vec<_> = node.words(package).iter().map(|it| it.parse::<f64>()).collect();
    match ends[..] {
        [Ok(low), Ok(high)] if low <= high => Some(low..=high),
        _ => node.refuse(package, "write the lowest and the highest score, like `0 100`"),
    }
}

/// The top of a group's range, or what its members can reach if that is known and less.
fn set_max_scores(groups: &mut [Group], tests: &[Test], validator_scores: bool) {
    let mut members = vec![Vec::new(); groups.len()];
    for test in tests {
        let best = test.worth.accepted.filter(|_| !validator_scores);
        members[test.group].push(best.map_or(f64::INFINITY, |it| it.max(test.worth.rejected)));
    }
    for (index, group) in groups.iter_mut().enumerate().rev() {
        let best = members[index].iter().copied();
        let reach = match group.rule() {
            None => f64::INFINITY,
            Some(Scoring::Min) => best.fold(f64::INFINITY, f64::min),
            Some(Scoring::Max) => best.fold(f64::NEG_INFINITY, f64::max),
            Some(Scoring::Mean) => best.sum::<f64>() / members[index].len() as f64,
            Some(Scoring::Sum | Scoring::All) => best.sum(),
        };
        let most = group.range.as_ref().map_or(reach, |range| reach.min(*range.end()));
        group.max_score =
            if most.is_finite() { MaxScore::Implied(most) } else { MaxScore::Unbounded };
        if let Some(parent) = group.parent.filter(|_| group.counts) {
            members[parent].push(most);
        }
    }
}
