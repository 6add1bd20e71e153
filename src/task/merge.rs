//! Saved results joined into what one run would have given.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::Hash;

use super::workers::{uneven_workers, weakest_sandbox};
use crate::marks::{identical_findings, shared_failures};
use crate::model::{Code, Finding, ProblemSummary, Results, Shard, SubmissionResult};

/// Of items with one key the last stands, in the place of the first.
fn last_of_each<T, K: Hash + Eq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<T> {
    let (mut kept, mut places) = (Vec::new(), HashMap::new());
    for item in items {
        match *places.entry(key(&item)).or_insert(kept.len()) {
            place if place == kept.len() => kept.push(item),
            place => kept[place] = item,
        }
    }
    kept
}

/// What is missing or doesn't fit.
fn check_shards(files: &[(String, Results)]) -> Vec<Finding> {
    let shards: Vec<(&String, &Shard)> =
        files.iter().filter_map(|(name, it)| Some((name, it.shard.as_ref()?))).collect();
    let Some(&(first_name, first)) = shards.first() else { return Vec::new() };
    let is_alike = |it: &Shard| {
        (it.count, &it.problems, &it.parts) == (first.count, &first.problems, &first.parts)
    };
    let strangers = shards.iter().filter(|(_, it)| !is_alike(it)).map(|(name, _)| {
        let message = format!("this is a shard of other work than {first_name}; run all shards on the same files, with the same N");
        Finding::error(Code::MixedShards, message).at(name)
    });
    let present: BTreeSet<usize> =
        shards.iter().filter(|(_, it)| is_alike(it)).map(|(_, it)| it.index).collect();
    let count = first.count;
    let missing = (1..=count).filter(|index| !present.contains(index)).take(100).map(|index| {
        let message =
            format!("shard {index}/{count} is missing, and so are its results; add its file");
        Finding::error(Code::MissingShard, message)
    });
    strangers.chain(missing).collect()
}

/// A derived limit can come out differently on each machine.
fn check_limits(problems: &[ProblemSummary]) -> Vec<Finding> {
    let terms = |it: &ProblemSummary| (it.time_limit_ms, it.memory_limit_kib, it.tests);
    let mut first_seen = HashMap::new();
    let differing =
        problems.iter().filter(|it| *first_seen.entry(&it.name).or_insert(terms(it)) != terms(it));
    let message = "the files differ in this problem's limits or tests; if its time limit is derived, give --time-limit";
    let mut errors =
        Vec::from_iter(differing.map(|it| Finding::error(Code::MixedLimits, message).of(&it.name)));
    let mut first_seen = HashMap::new();
    let rules = |it: &ProblemSummary| (it.deadline, it.attempts);
    let differing =
        problems.iter().filter(|it| *first_seen.entry(&it.name).or_insert(rules(it)) != rules(it));
    let message = "the files differ in this problem's due time, penalty or attempts; grade all with the same flags";
    errors.extend(differing.map(|it| Finding::error(Code::MixedLimits, message).of(&it.name)));
    errors
}

/// Each file comes with its name. Also gives the errors that make the whole unfit.
pub fn merge(files: Vec<(String, Results)>) -> (Results, Vec<Finding>) {
    let mut errors = check_shards(&files);
    let plan = files.iter().find_map(|(_, it)| it.shard.clone());
    let ran = files.iter().filter(|(_, it)| !it.results.is_empty());
    let sandbox =
        weakest_sandbox(ran.map(|(_, it)| &*it.sandbox)).or(files.first().map(|it| &*it.1.sandbox));
    let mut all = Results { sandbox: sandbox.unwrap_or("none").to_owned(), ..Results::default() };
    let author = |it: &SubmissionResult| {
        it.contestant.clone().unwrap_or_else(|| Shard::part(&it.problem, &it.submission))
    };
    // A contestant's attempts are replaced together.
    let mut last_files = HashMap::new();
    for (index, (_, file)) in files.iter().enumerate() {
        last_files.extend(file.results.iter().map(|it| ((it.problem.clone(), author(it)), index)));
    }
    let count: usize = files.iter().map(|it| it.1.results.len()).sum();
    for (index, (_, mut file)) in files.into_iter().enumerate() {
        file.results.retain(|it| {
            it.contestant.is_none() || last_files[&(it.problem.clone(), author(it))] == index
        });
        if file.scoreboard.is_some() {
            (all.scoreboard, all.standings) = (file.scoreboard, file.standings);
        }
        if let Some(pairs) = file.pairs {
            let is_replaced =
                |problem: &String| file.compared.iter().any(|it| it.problem == *problem);
            all.compared.retain(|it| !is_replaced(&it.problem));
            let kept = all.pairs.get_or_insert_default();
            kept.retain(|it| !is_replaced(&it.problem));
            kept.extend(pairs);
            kept.sort_by(|a, b| b.similarity.total_cmp(&a.similarity));
            all.compared.extend(file.compared);
        }
        all.task = all.task.max(file.task);
        all.problems.extend(file.problems);
        all.contestants.extend(file.contestants);
        all.results.extend(file.results);
        all.findings.extend(file.findings);
        all.workers.extend(file.workers);
    }
    errors.extend(check_limits(&all.problems));
    errors.dedup();
    let mut failed_tests: HashMap<String, Vec<_>> = HashMap::new();
    for problem in &mut all.problems {
        failed_tests.entry(problem.name.clone()).or_default().append(&mut problem.failed_tests);
    }
    all.problems = last_of_each(all.problems, |it| it.name.clone());
    for problem in &mut all.problems {
        let latest_first = failed_tests.remove(&problem.name).into_iter().flatten().rev();
        latest_first.for_each(|it| problem.add_failed_test(it));
    }
    all.contestants = last_of_each(all.contestants, |it| it.name.clone());
    all.workers = last_of_each(all.workers, |it| it.name.clone());
    all.results = last_of_each(all.results, |it| (it.problem.clone(), author(it), it.attempt));
    if let repeated @ 1.. = count - all.results.len() {
        let message =
            format!("{repeated} results are in more than one file; of each, the last is used");
        all.findings.push(Finding::warning(Code::RepeatedResults, message));
    }

    let ranks =
        |names: &[String]| -> HashMap<String, usize> { names.iter().cloned().zip(0..).collect() };
    let rank =
        |ranks: &HashMap<String, usize>, name: &str| ranks.get(name).copied().unwrap_or(usize::MAX);
    let (problems, parts) =
        plan.map(|it| (ranks(&it.problems), ranks(&it.parts))).unwrap_or_default();
    all.problems.sort_by_key(|it| rank(&problems, &it.name));
    all.contestants.sort_by_key(|it| rank(&parts, &it.name));
    let problems = ranks(&Vec::from_iter(all.problems.iter().map(|it| it.name.clone())));
    all.results.sort_by_cached_key(|it| (rank(&problems, &it.problem), rank(&parts, &author(it))));

    // Those that speak of all results together are worked out again.
    let mut seen = HashSet::new();
    all.findings.retain(|it| {
        ![Code::Identical, Code::SharedFailure, Code::UnevenWorkers].contains(&it.code)
            && seen.insert(format!("{it:?}"))
    });
    let overall = identical_findings(&all)
        .into_iter()
        .chain(shared_failures(&all))
        .chain(uneven_workers(&all.workers));
    all.findings.extend(overall);
    (all, errors)
}
