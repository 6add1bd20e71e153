//! The sets of works that pairs connect.

use std::collections::BTreeMap;

/// Those of three or more, the largest first.
pub fn clusters(works: usize, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Vec<usize>> {
    let mut leaders = Vec::from_iter(0..works);
    let leader = |leaders: &mut [usize], mut work: usize| {
        while leaders[work] != work {
            leaders[work] = leaders[leaders[work]];
            work = leaders[work];
        }
        work
    };
    for (a, b) in pairs {
        let (a, b) = (leader(&mut leaders, a), leader(&mut leaders, b));
        leaders[a.max(b)] = a.min(b);
    }
    let mut sets: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    (0..works).for_each(|work| sets.entry(leader(&mut leaders, work)).or_default().push(work));
    let mut sets = Vec::from_iter(sets.into_values().filter(|it| it.len() > 2));
    sets.sort_by_key(|it| std::cmp::Reverse(it.len()));
    sets
}
