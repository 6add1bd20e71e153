//! A problem's tree of groups as a flat list of subtasks, which is all that most targets have.

mod flatten;

use std::collections::{BTreeSet, HashMap};

pub use self::flatten::{OWN_TESTS, most_points};
use super::draft::{Aspect, Material, Package, Result};
use super::names::in_order;
use crate::model::{FULL_SCORE, MaxScore, Problem, Scoring, TestSetup};

#[derive(Debug, Clone)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// `All`, `Min` or `Sum`.
    pub rule: Scoring,
    pub tests: Vec<usize>,
    /// Further tests, which must pass for it to score.
    pub needs: BTreeSet<usize>,
    /// Its tests as the problem has them, where `tests` has the first of equal ones.
    pub declared: Vec<usize>,
}

impl Subtask {
    fn new(name: String, points: f64, rule: Scoring, tests: Vec<usize>) -> Self {
        Self { name, points, rule, tests, needs: BTreeSet::new(), declared: Vec::new() }
    }

    /// What full marks on one of its tests are.
    pub fn worth(&self) -> f64 {
        if self.rule == Scoring::Sum { self.points / self.tests.len() as f64 } else { self.points }
    }

    pub fn with_needs(&self) -> BTreeSet<usize> {
        self.tests.iter().chain(&self.needs).copied().collect()
    }
}

pub struct Scheme {
    /// Those that have points.
    pub subtasks: Vec<Subtask>,
    pub samples: Vec<usize>,
    /// Secret tests that are in no subtask.
    pub unscored: Vec<usize>,
    /// The one rule that scores all tests out of 100, if that is all.
    pub whole: Option<Scoring>,
    /// A test can earn a part of its points.
    pub keeps_shares: bool,
}

/// A subtask in terms of others.
pub struct Folded {
    pub requires: Vec<usize>,
    pub tests: Vec<usize>,
    /// What it needs besides.
    pub needs: Vec<usize>,
}

impl Scheme {
    pub fn of(material: &Material, gives_shares: bool, package: &mut Package) -> Result<Self> {
        let problem = material.problem;
        let runs = |test: &usize| !problem.tests[*test].setup.is_static;
        let all = Vec::from_iter((0..problem.tests.len()).filter(runs));
        let mut subtasks = flatten::subtasks(problem, gives_shares).unwrap_or_else(|why| {
            package.lose(Aspect::Scoring, format!("{why}, so the problem would be all or nothing"));
            vec![whole_of(problem, &all)]
        });
        subtasks.iter_mut().for_each(|it| it.tests.retain(runs));
        subtasks.iter_mut().for_each(|it| it.needs.retain(runs));
        subtasks.retain(|it| it.points > 0.0 && !it.tests.is_empty());
        let keeps_shares = gives_shares && subtasks.iter().any(|it| it.rule != Scoring::All);
        let originals = originals(material)?;
        let mut copies = BTreeSet::new();
        for subtask in &mut subtasks {
            subtask.declared.clone_from(&subtask.tests);
            // A test that stands twice in one subtask counts twice.
            let mut own = BTreeSet::from_iter(subtask.tests.clone());
            for test in subtask.tests.iter_mut().filter(|it| own.insert(originals[**it])) {
                copies.insert(std::mem::replace(test, originals[*test]));
            }
            copies.extend(subtask.needs.iter().filter(|&&it| originals[it] != it));
            subtask.needs = subtask.needs.iter().map(|&it| originals[it]).collect();
        }
        // Folders that only sort the tests make no subtasks.
        if problem.groups.iter().all(|it| {
            it.rule() == Some(Scoring::Sum) && !matches!(it.max_score, MaxScore::Stated(_))
        }) {
            subtasks.iter_mut().for_each(|it| it.name = "all".to_owned());
        }
        let mut subtasks = joined(subtasks);
        for subtask in subtasks.iter_mut().filter(|it| !keeps_shares && it.rule == Scoring::Min) {
            subtask.rule = Scoring::All;
        }
        if let [only] = &mut subtasks[..]
            && only.rule == Scoring::All
        {
            (only.tests, only.needs) = (Vec::from_iter(only.with_needs()), BTreeSet::new());
        }
        let scored = BTreeSet::from_iter(subtasks.iter().flat_map(Subtask::with_needs));
        let (samples, mut unscored): (Vec<_>, Vec<_>) =
            all.iter().partition(|&&it| material.is_sample(it));
        // A copy that scores nothing says nothing new.
        unscored.retain(|it| !scored.contains(it) && !copies.contains(it) && originals[*it] == *it);
        let whole = match &subtasks[..] {
            [only]
                if (only.points - FULL_SCORE).abs() < 1e-6
                    && only.needs.is_empty()
                    && unscored.is_empty()
                    && samples.iter().all(|it| scored.contains(it)) =>
            {
                Some(only.rule)
            }
            _ => None,
        };
        Ok(Self { subtasks, samples, unscored, whole, keeps_shares })
    }

    pub fn make_pass_fail(&mut self) {
        let scored = self.subtasks.iter().flat_map(Subtask::with_needs);
        let all =
            BTreeSet::from_iter(scored.chain(self.samples.clone()).chain(self.unscored.drain(..)));
        self.subtasks =
            vec![Subtask::new("all".into(), FULL_SCORE, Scoring::All, Vec::from_iter(all))];
        (self.whole, self.keeps_shares) = (Some(Scoring::All), false);
    }

    pub fn is_pass_fail(&self) -> bool {
        self.whole == Some(Scoring::All)
    }

    pub fn total(&self) -> f64 {
        self.subtasks.iter().map(|it| it.points).sum::<f64>() + 0.0
    }

    /// One below `secret/` for each subtask, and then one for any unscored tests.
    pub fn folders(&self) -> Vec<String> {
        let names = self.subtasks.iter().map(|it| it.name.as_str());
        let names = in_order(names.chain((!self.unscored.is_empty()).then_some("unscored")));
        names.iter().map(|it| format!("secret/{it}")).collect()
    }

    /// The secret tests of a problem that is scored as a whole.
    pub fn secret(&self) -> Vec<usize> {
        let tests = self.subtasks.iter().flat_map(|it| &it.tests);
        tests.filter(|it| self.samples.binary_search(it).is_err()).copied().collect()
    }

    /// In place of a copy of each of their tests, it requires some of the first `among` subtasks.
    pub fn folded(&self, index: usize, among: usize) -> Folded {
        let own = &self.subtasks[index];
        let is_whole = own.rule == Scoring::All;
        let pool = if is_whole { own.with_needs() } else { own.needs.clone() };
        let (mut requires, mut covered) = (Vec::new(), BTreeSet::new());
        for (at, other) in self.subtasks[..among].iter().enumerate().rev() {
            let theirs = other.with_needs();
            // So it holds less than this one, and no two require each other.
            let leaves_some =
                own.tests.iter().any(|it| !theirs.contains(it) && !covered.contains(it));
            if theirs.is_subset(&pool) && !theirs.is_subset(&covered) && leaves_some {
                requires.insert(0, at);
                covered.extend(theirs);
            }
        }
        let tests = own.tests.iter().filter(|it| !is_whole || !covered.contains(it));
        let needs = own
            .needs
            .difference(&covered)
            .filter(|it| !is_whole || !own.tests.contains(it))
            .copied()
            .collect();
        Folded { requires, tests: tests.copied().collect(), needs }
    }

    /// For a target that scores each subtask by its worst test, and knows no other way.
    pub fn report_lost_shares(&self, target: &str, package: &mut Package) {
        let is_strict = |it: &&Subtask| it.rule == Scoring::All || !it.needs.is_empty();
        if let Some(subtask) = self.subtasks.iter().find(is_strict).filter(|_| self.keeps_shares) {
            let message = format!(
                "{} needs full marks on some tests, and {target} would count partial marks there",
                subtask.name
            );
            package.lose(Aspect::Scoring, message);
        }
    }
}

fn whole_of(problem: &Problem, tests: &[usize]) -> Subtask {
    let points = problem.groups[0].max_score.bound().filter(|it| *it > 0.0).unwrap_or(FULL_SCORE);
    Subtask::new("all".into(), points, Scoring::All, tests.to_vec())
}

/// For each test, the first that is the same in every way. Formats without sharing copy tests.
fn originals(material: &Material) -> Result<Vec<usize>> {
    let (tests, mut seen, mut originals) = (&material.problem.tests, HashMap::new(), Vec::new());
    for (index, data) in material.tests.iter().enumerate() {
        let first = *seen.entry((data.input.digest()?, data.answer.digest()?)).or_insert(index);
        let [own, other] = [index, first].map(|it| TestSetup {
            validator_args: Vec::new(),
            validations: None,
            ..(*tests[it].setup).clone()
        });
        originals.push(if own == other { first } else { index });
    }
    Ok(originals)
}

/// Lone tests that follow each other with the same points become one subtask.
fn joined(subtasks: Vec<Subtask>) -> Vec<Subtask> {
    let family = |name: &str| name.trim_end_matches(|it: char| it.is_ascii_digit()).to_owned();
    let is_like = |left: &Subtask, right: &Subtask| {
        [left, right].iter().all(|it| it.tests.len() == 1)
            && (left.points - right.points).abs() < 1e-9
            && (left.rule, &left.needs) == (right.rule, &right.needs)
            && family(&left.name) == family(&right.name)
    };
    let join = |run: &[Subtask]| match run {
        [only] => only.clone(),
        _ => Subtask {
            points: run[0].points * run.len() as f64,
            rule: Scoring::Sum,
            tests: run.iter().map(|it| it.tests[0]).collect(),
            declared: run.iter().map(|it| it.declared[0]).collect(),
            ..run[0].clone()
        },
    };
    subtasks.chunk_by(is_like).map(join).collect()
}
