//! Splitting a run's work among machines, the same way on each of them.

use std::collections::{BTreeMap, HashSet};
use std::str::FromStr;

use crate::model::{Contestant, Entry, Problem, Program, Shard, TimeLimit};

const MOST_SHARDS: usize = 10_000;
/// A build costs about as much as this many tests.
const BUILD: usize = 20;

/// `I/N`, from 1.
#[derive(Debug, Clone, Copy)]
pub struct Share(usize, usize);

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .and_then(|(i, n)| Some(Self(i.trim().parse().ok()?, n.trim().parse().ok()?)));
        let fits =
            |Self(index, count): &Self| (1..=*count).contains(index) && *count <= MOST_SHARDS;
        let advice = "write it as I/N, such as 1/4, with I from 1 to N and N at most";
        numbers.filter(fits).ok_or(format!("{advice} {MOST_SHARDS}"))
    }
}

/// The names of the parts of the work that are this machine's.
#[derive(Debug, Clone)]
pub struct Own(HashSet<String>);

impl Own {
    pub fn has(&self, part: &str) -> bool {
        self.0.contains(part)
    }

    pub fn has_solution(&self, problem: &Problem, solution: &Program) -> bool {
        self.has(&Shard::part(&problem.name, &solution.name))
    }

    pub fn touches(&self, problem: &Problem) -> bool {
        self.has(&problem.name)
            || problem.solutions.iter().any(|it| self.has_solution(problem, &it.program))
    }
}

impl Share {
    /// Each lot is some parts that stay together, and their weight. The heaviest goes first, each
    /// to the shard that has the least so far.
    fn deal(self, problems: Vec<String>, lots: Vec<(Vec<String>, usize)>) -> (Shard, Own) {
        let Self(index, count) = self;
        let parts = lots.iter().flat_map(|(parts, _)| parts.clone()).collect();
        let mut heaviest_first = lots;
        heaviest_first.sort_by_key(|(_, weight)| std::cmp::Reverse(*weight));
        let (mut loads, mut own) = (vec![0; count], HashSet::new());
        for (parts, weight) in heaviest_first {
            let lightest = (0..count).min_by_key(|&shard| loads[shard]).unwrap_or(0);
            loads[lightest] += weight;
            own.extend(parts.into_iter().filter(|_| lightest + 1 == index));
        }
        (Shard { index, count, problems, parts }, Own(own))
    }

    /// A problem's tests are one part, and each solution another. A problem whose time limit is
    /// derived stays whole, so that one limit holds for all its solutions.
    pub fn of_problems(self, problems: &[Problem]) -> (Shard, Own) {
        let mut lots = Vec::new();
        for problem in problems {
            let solutions =
                problem.solutions.iter().map(|it| Shard::part(&problem.name, &it.program.name));
            let parts: Vec<String> = [problem.name.clone()].into_iter().chain(solutions).collect();
            let together = if problem.limits.time == TimeLimit::ToDerive { parts.len() } else { 1 };
            let weight = BUILD + problem.tests.len();
            lots.extend(parts.chunks(together).map(|lot| (lot.to_vec(), lot.len() * weight)));
        }
        self.deal(problems.iter().map(|it| it.name.clone()).collect(), lots)
    }

    /// All of a contestant's work stays together, so each shard's rows and feedback are whole.
    /// So does a team, whose work is judged once.
    pub fn of_class(
        self,
        columns: &[String],
        problems: &[Problem],
        contestants: &[Contestant],
        entries: &[Entry],
    ) -> (Shard, Own) {
        let tests: BTreeMap<&str, usize> =
            problems.iter().map(|it| (&*it.name, it.tests.len())).collect();
        let mut weights = BTreeMap::<&str, usize>::new();
        for entry in entries {
            *weights.entry(&entry.contestant).or_default() +=
                BUILD + tests.get(&*entry.problem).unwrap_or(&0);
        }
        let (mut lots, mut places) = (Vec::<(Vec<String>, usize)>::new(), BTreeMap::new());
        for Contestant { name, team, .. } in contestants {
            let place = team.as_ref().map(|it| *places.entry(it).or_insert(lots.len()));
            match place.and_then(|it| lots.get_mut(it)) {
                Some((members, _)) => members.push(name.clone()),
                None => lots.push((vec![name.clone()], *weights.get(&**name).unwrap_or(&1))),
            }
        }
        let (shard, own) = self.deal(columns.to_vec(), lots);
        (Shard { parts: contestants.iter().map(|it| it.name.clone()).collect(), ..shard }, own)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_part_goes_to_one_shard_and_the_loads_are_even(
            weights in prop::collection::vec(1..100_usize, 0..40),
            count in 1..9_usize,
        ) {
            let lots: Vec<_> = weights.iter().enumerate().map(|(name, &it)| (vec![name.to_string()], it)).collect();
            let shards: Vec<Own> = (1..=count).map(|it| Share(it, count).deal(vec![], lots.clone()).1).collect();
            prop_assert!(lots.iter().all(|(name, _)| shards.iter().filter(|it| it.has(&name[0])).count() == 1));
            let load = |own: &Own| lots.iter().filter(|it| own.has(&it.0[0])).map(|it| it.1).sum::<usize>();
            let loads: Vec<usize> = shards.iter().map(load).collect();
            prop_assert!(loads.iter().max().unwrap() - loads.iter().min().unwrap() <= *weights.iter().max().unwrap_or(&0));
        }
    }
}
