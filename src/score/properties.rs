//! Skipping tests never changes a result, whatever the tree of groups.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::{Decider, Tally, tally};
use crate::model::{Acceptance, Group, Problem, Scorer, Scoring, Test, TestResult, Verdict, Worth};

#[derive(Debug, Clone)]
enum Step {
    Open(Group, Option<Index>),
    Close,
    Test(Verdict, f64),
}

/// With `on_reject`, groups have rules of acceptance; without, they require others.
fn group(on_reject: bool) -> impl Strategy<Value = Step> {
    use {Acceptance::*, Scoring::*};
    let rules = (select(&[All, Sum, Sum, Min, Max, Mean][..]), prop::bool::weighted(0.9));
    let acceptance = select(&[FirstError, WorstError, Always][..]);
    let acceptance = (any::<bool>(), acceptance, prop::bool::weighted(0.2));
    (rules, acceptance, any::<Option<Index>>()).prop_map(move |(rules, acceptance, requires)| {
        let mut group = Group::new("", None, 0..0);
        (group.scorer, group.counts) = (Scorer::Rule(rules.0), rules.1);
        if on_reject {
            (group.stops_at_rejection, group.acceptance, group.accepts_if_any_accepted) =
                acceptance;
        }
        Step::Open(group, requires.filter(|_| !on_reject))
    })
}

fn steps(on_reject: bool) -> impl Strategy<Value = Vec<Step>> {
    use Verdict::*;
    let failure = select(&[(Wa, 0.0), (Tle, 0.0), (Wa, 0.5), (Ac, 0.5)][..]);
    let step = prop_oneof![
        3 => group(on_reject),
        3 => Just(Step::Close),
        5 => Just(Step::Test(Ac, 1.0)),
        2 => failure.prop_map(|(verdict, share)| Step::Test(verdict, share)),
    ];
    (group(on_reject), prop::collection::vec(step, 1..40))
        .prop_map(|(root, rest)| [vec![root], rest].concat())
}

fn build(steps: Vec<Step>) -> (Problem, Vec<TestResult>) {
    let (mut problem, mut results) = (Problem::default(), Vec::new());
    let (mut open, mut wishes) = (Vec::<usize>::new(), Vec::new());
    for step in steps {
        match step {
            Step::Open(group, requires) => {
                let tests = results.len()..results.len();
                problem.groups.push(Group { parent: open.last().copied(), tests, ..group });
                open.push(wishes.len());
                wishes.push(requires);
            }
            Step::Close => open.truncate((open.len() - 1).max(1)),
            Step::Test(verdict, share) => {
                let group = open[open.len() - 1];
                problem.tests.push(Test { group, worth: Worth::of(8.0), ..Test::default() });
                results.push(TestResult { share: Some(share), ..TestResult::new("", verdict, "") });
                open.iter().for_each(|&it| problem.groups[it].tests.end = results.len());
            }
        }
    }
    // Earlier groups and later ones alike.
    for (index, wish) in wishes.iter().enumerate().skip(1) {
        problem.groups[index].requires.extend(wish.map(|it| it.index(wishes.len())));
    }
    (problem, results)
}

fn lazily(problem: &Problem, all: &[TestResult]) -> Vec<TestResult> {
    let mut decider = Decider::default();
    let judge = |(index, result): (usize, &TestResult)| {
        if !decider.needs(problem, index) {
            return TestResult::new("", Verdict::Skip, "");
        }
        decider.record(problem, index, result);
        result.clone()
    };
    all.iter().enumerate().map(judge).collect()
}

fn both_tallies(steps: Vec<Step>) -> [Tally; 2] {
    let (problem, all) = build(steps);
    [&lazily(&problem, &all), &all].map(|it| tally(&problem, it, |_, _| Err("no grader".into())))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), cases: 3000, failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn skipping_keeps_the_verdict_and_each_subtasks_score(steps in steps(false)) {
        let [lazy, full] = both_tallies(steps);
        prop_assert_eq!(lazy.groups[0].verdict, full.groups[0].verdict);
        prop_assert_eq!(lazy.groups[0].score, full.groups[0].score);
        for (lazy, full) in lazy.groups.iter().zip(&full.groups).filter(|it| it.0.subtask) {
            prop_assert_eq!(lazy.score, full.score);
        }
    }

    #[test]
    fn skipping_keeps_the_result_under_any_rule_of_acceptance(steps in steps(true)) {
        let [lazy, full] = both_tallies(steps);
        prop_assert_eq!(lazy.groups[0].verdict, full.groups[0].verdict);
        prop_assert_eq!(lazy.groups[0].score, full.groups[0].score);
        prop_assert_eq!(lazy.overall, full.overall);
    }
}
