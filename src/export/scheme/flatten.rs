//! From a tree of groups, each with its own rule, to subtasks that add up.

use super::Subtask;
use crate::model::{Acceptance, Group, Problem, Scoring};

/// Each needs a copy of all before it.
const LONGEST_CHAIN: usize = 30;

/// Some may have no points. The error says which rule has no such form.
pub fn subtasks(problem: &Problem, gives_shares: bool) -> Result<Vec<Subtask>, String> {
    Flattening { problem, gives_shares }.group(0)
}

#[derive(Clone, Copy)]
enum Member {
    Test(usize),
    Group(usize),
}

struct Flattening<'a> {
    problem: &'a Problem,
    gives_shares: bool,
}

impl Flattening<'_> {
    fn members(&self, index: usize) -> Vec<Member> {
        let Problem { groups, tests, .. } = self.problem;
        let group = &groups[index];
        let own =
            group.all_tests().filter(|it| tests[*it].group == index || !group.tests.contains(it));
        let mut members = Vec::from_iter(own.map(|it| (it, Member::Test(it))));
        let is_member = |it: &Group| it.parent == Some(index) && it.counts && !it.is_empty();
        let inner = groups.iter().enumerate().filter(|it| is_member(it.1));
        members.extend(inner.map(|(at, it)| (it.tests.start, Member::Group(at))));
        members.sort_by_key(|it| it.0);
        members.into_iter().map(|it| it.1).collect()
    }

    fn tests(&self, member: Member) -> Vec<usize> {
        match member {
            Member::Test(test) => vec![test],
            Member::Group(group) => {
                self.members(group).into_iter().flat_map(|it| self.tests(it)).collect()
            }
        }
    }

    /// Whether it is accepted only if all its tests are.
    fn is_strict(&self, member: Member) -> bool {
        let Member::Group(index) = member else { return true };
        let (group, members) = (&self.problem.groups[index], self.members(index));
        group.acceptance != Acceptance::Always
            && (!group.accepts_if_any_accepted || members.len() == 1)
            && members.into_iter().all(|it| self.is_strict(it))
    }

    fn test(&self, (index, group): (usize, &Group), test: usize) -> Result<Subtask, String> {
        let own = &self.problem.tests[test];
        if own.worth.rejected != 0.0 {
            return Err(format!("{} has points even if it fails", own.name));
        }
        let points = if own.group == index {
            most_points(self.problem, test, self.gives_shares)
        } else {
            share_in(group)
        };
        let points =
            points.filter(|it| *it >= 0.0).ok_or(format!("{} has no highest score", own.name))?;
        Ok(Subtask::new(name_of(group), points, Scoring::Min, vec![test]))
    }

    fn group(&self, index: usize) -> Result<Vec<Subtask>, String> {
        let (group, members) = (&self.problem.groups[index], self.members(index));
        let name = name_of(group);
        let rule = group.rule().ok_or(format!("a program of the problem's scores {name}"))?;
        let tests = self.tests(Member::Group(index));
        let parts = || -> Result<Vec<Vec<Subtask>>, String> {
            let part = |member: &Member| match *member {
                Member::Test(test) => Ok(vec![self.test((index, group), test)?]),
                Member::Group(inner) => self.group(inner),
            };
            members.iter().map(part).collect()
        };
        let mut subtasks = match rule {
            _ if group.max_score.bound() == Some(0.0) => Vec::new(),
            Scoring::All => {
                let points = group.max_score.bound().unwrap_or_default();
                vec![Subtask::new(name, points, rule, tests)]
            }
            _ if members.len() == 1 => parts()?.concat(),
            Scoring::Min => self.worst(name, tests, &parts()?)?,
            Scoring::Max => return Err(format!("{name} is scored by its best test")),
            Scoring::Sum | Scoring::Mean => {
                let mut parts = parts()?;
                if group.stops_at_rejection {
                    self.chain(group, &members, &mut parts)?;
                }
                if parts.iter().all(|it| matches!(&it[..], [only] if only.tests.len() == 1))
                    && index > 0
                {
                    parts.iter_mut().flatten().for_each(|it| it.name.clone_from(&name));
                }
                let among = if rule == Scoring::Mean { members.len() as f64 } else { 1.0 };
                parts.iter_mut().flatten().for_each(|it| it.points /= among);
                parts.concat()
            }
        };
        let required = crate::score::prerequisites(self.problem, index);
        let needs =
            Vec::from_iter(required.iter().flat_map(|&it| self.problem.groups[it].all_tests()));
        subtasks.iter_mut().for_each(|it| it.needs.extend(&needs));
        Ok(subtasks)
    }

    fn worst(
        &self,
        name: String,
        tests: Vec<usize>,
        parts: &[Vec<Subtask>],
    ) -> Result<Vec<Subtask>, String> {
        let points = Vec::from_iter(parts.iter().map(|it| it.first().map_or(0.0, |it| it.points)));
        let least = points.iter().copied().fold(f64::INFINITY, f64::min);
        // A part that is all or nothing, and worth as much as the other, is a condition for it.
        if let [gate, rest] = parts
            && let ([gate], [_, _, ..]) = (&gate[..], &rest[..])
            && !self.gives_shares
            && gate.points >= rest.iter().map(|it| it.points).sum::<f64>() - 1e-6
        {
            let gated =
                |it: &Subtask| Subtask { needs: &it.needs | &gate.with_needs(), ..it.clone() };
            return Ok(rest.iter().map(gated).collect());
        }
        let is_uneven = self.gives_shares && points.iter().any(|it| *it > least + 1e-9);
        if is_uneven || parts.iter().any(|it| it.len() > 1) {
            return Err(format!("{name} is scored by the worst of unlike parts"));
        }
        let needs = parts.iter().flatten().flat_map(|it| &it.needs).copied().collect();
        Ok(vec![Subtask { needs, ..Subtask::new(name, least, Scoring::Min, tests) }])
    }

    /// Where judging stops at a failure, each member needs those before it.
    fn chain(
        &self,
        group: &Group,
        members: &[Member],
        parts: &mut [Vec<Subtask>],
    ) -> Result<(), String> {
        let earlier = &members[..members.len() - 1];
        if group.rule() == Some(Scoring::Mean)
            || members.len() > LONGEST_CHAIN
            || !earlier.iter().all(|it| self.is_strict(*it))
        {
            return Err(format!("{} keeps the points up to its first failure", name_of(group)));
        }
        let mut passed = Vec::new();
        for (member, part) in members.iter().zip(parts) {
            part.iter_mut().for_each(|it| it.needs.extend(&passed));
            passed.extend(self.tests(*member));
        }
        Ok(())
    }
}

fn name_of(group: &Group) -> String {
    // A wrapper that only adds requirements is named by the folder around it.
    let name = group.name.trim_end_matches(&format!("/{OWN_TESTS}"));
    if name.is_empty() { "all".to_owned() } else { name.to_owned() }
}

/// Where a target needs a subtask's own tests in a folder beside those that it requires.
pub const OWN_TESTS: &str = "scored";

/// What one of a group's members can bring to it.
fn share_in(group: &Group) -> Option<f64> {
    let among =
        if group.rule() == Some(Scoring::Sum) { group.tests.len() + group.shares.len() } else { 1 };
    Some(group.max_score.bound()? / among as f64)
}

/// What full marks on a test are, in its own group.
pub fn most_points(problem: &Problem, test: usize, gives_shares: bool) -> Option<f64> {
    let test = &problem.tests[test];
    match test.worth.most {
        None if gives_shares || test.worth.accepted.is_none() => {
            share_in(&problem.groups[test.group])
        }
        most => most.or(test.worth.accepted),
    }
}
