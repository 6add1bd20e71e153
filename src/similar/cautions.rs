//! What a reader of one problem's scores must know, and the scores can't say.

use std::collections::{BTreeMap, HashSet};

use super::{Class, Work};
use crate::model::{Code, Compared, Finding, Pair};

/// In a smaller class nothing tells the course's own code from a copy.
const FEWEST_TO_TELL: usize = 8;

/// The sets of works with the same text that no listed pair shows.
fn unlisted_twins<'a>(class: &Class<'a>, pairs: &[Pair]) -> Vec<Vec<&'a Work>> {
    let mut sets: BTreeMap<u64, Vec<&Work>> = BTreeMap::new();
    class.works.iter().for_each(|it| sets.entry(it.fingerprint()).or_default().push(it));
    let listed = HashSet::<&String>::from_iter(pairs.iter().flat_map(|it| [&it.a, &it.b]));
    let is_news = |set: &Vec<&Work>| {
        set[1..].iter().any(|it| it.team.is_none() || it.team != set[0].team)
            && set.iter().any(|it| !listed.contains(&it.owner) && (class.is_wanted)(it))
    };
    sets.into_values().filter(is_news).collect()
}

pub fn cautions(class: &Class, compared: &Compared, pairs: &[Pair]) -> Vec<Finding> {
    let (all, mut findings) = (class.works.len() + class.prior.len(), Vec::new());
    if all < 2 {
        let message =
            "there is only one hand-in, so nothing is compared; if there are more, give --layout";
        return vec![Finding::warning(Code::NotCompared, message)];
    }
    if compared.too_short {
        let message = "the programs are too short to tell a copy from honest work; a high score proves little here";
        findings.push(Finding::warning(Code::TooShort, message));
    }
    if all < FEWEST_TO_TELL && class.starter.is_empty() && !pairs.is_empty() {
        let message = "so few hand-ins can't show what is usual; if the course handed out code, give it as --starter";
        findings.push(Finding::warning(Code::SmallClass, message));
    }
    for set in unlisted_twins(class, pairs) {
        let names = Vec::from_iter(set.iter().map(|it| &*it.owner)).join("; ");
        let message = format!(
            "{} hand-ins have the same text, though little in it is rare: {names}",
            set.len()
        );
        findings.push(Finding::warning(Code::SameText, message));
    }
    let mut teams: BTreeMap<&str, usize> = BTreeMap::new();
    class
        .works
        .iter()
        .filter_map(|it| it.team.as_deref())
        .for_each(|it| *teams.entry(it).or_default() += 1);
    let teams = Vec::from_iter(teams.into_iter().filter(|it| it.1 > 1).map(|it| it.0));
    if !teams.is_empty() {
        let message = "the members of these groups are taken for teammates, and make no pair; if they are none, leave the groups out:";
        findings.push(Finding::warning(Code::NotCompared, message).with_detail(teams.join(", ")));
    }
    let names = HashSet::<String>::from_iter(class.works.iter().map(Work::own_name));
    let own_work = Vec::from_iter(
        class.prior.iter().filter(|it| names.contains(&it.own_name())).map(|it| &*it.owner),
    );
    if !own_work.is_empty() {
        let message = "earlier work is not compared with the contestant whose name it bears:";
        findings.push(Finding::note(Code::NotCompared, message).with_detail(own_work.join(", ")));
    }
    findings
}
