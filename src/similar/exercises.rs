//! Hand-ins that hold several programs, where no problems were named.

use std::collections::{BTreeMap, HashMap};

use super::work::{Work, skeleton};
use crate::model::Document;
use crate::text::{is_test_name, key, natural_order};

/// A work's sources by the file or folder that they are, below any that holds them all.
fn parts(work: &Work) -> BTreeMap<String, Vec<Document>> {
    let paths = Vec::from_iter(work.sources.iter().map(|it| Vec::from_iter(it.name.split('/'))));
    let is_shared = |depth: &usize| {
        paths.iter().all(|it| it.len() > depth + 1 && it[*depth] == paths[0][*depth])
    };
    let depth = (0..paths.first().map_or(0, Vec::len)).take_while(is_shared).count();
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (path, source) in paths.iter().zip(&work.sources) {
        let name = path[depth]
            .rsplit_once('.')
            .filter(|_| path.len() == depth + 1)
            .map_or(path[depth], |it| it.0);
        parts.entry(name.to_lowercase()).or_default().push(source.clone());
    }
    parts
}

/// The names of the parts that no other part needs.
fn programs(work: &Work) -> Vec<String> {
    const MOST_PARTS: usize = 1000;
    let parts = parts(work);
    if !(2..=MOST_PARTS).contains(&parts.len()) {
        return Vec::new();
    }
    let skeletons = Vec::from_iter(parts.values().map(|it| skeleton(it)));
    // The only part in which each name comes up.
    let mut users: HashMap<String, Option<usize>> = HashMap::new();
    for (at, own) in skeletons.iter().enumerate() {
        let words = own
            .files
            .iter()
            .flat_map(|it| &it.words)
            .filter(|it| it.is_name() && it.text.len() > 2 && !it.is("main"));
        for word in words {
            users
                .entry(word.text.to_lowercase())
                .and_modify(|it| *it = it.filter(|it| *it == at))
                .or_insert(Some(at));
        }
    }
    // Folders of libraries side by side are exercises too, unless they serve one program.
    let are_parts = skeletons.iter().filter(|it| it.runs_by_itself()).count() * 4 >= parts.len()
        || parts.values().flatten().any(|it| !it.name.contains('/'));
    let is_program = |(at, name): &(usize, &String)| {
        let (own, is_private) = (&skeletons[*at], |name: &str| {
            users.get(&name.to_lowercase()).is_none_or(|it| *it == Some(*at))
        });
        let is_library = || !are_parts && own.functions().any(is_private);
        !is_test_name(name) && is_private(name) && (own.runs_by_itself() || is_library())
    };
    parts.keys().enumerate().filter(is_program).map(|it| it.1.clone()).collect()
}

/// The programs that the class hands in side by side, each under the same name.
pub fn exercises(works: &[Work]) -> Vec<String> {
    let mut holders: BTreeMap<String, (String, usize)> = BTreeMap::new();
    let several = Vec::from_iter(works.iter().map(programs).filter(|it| it.len() > 1));
    for name in several.iter().flatten() {
        holders.entry(key(name)).or_insert((name.clone(), 0)).1 += 1;
    }
    let mut names = Vec::from_iter(holders.into_values().filter(|it| it.1 > 1).map(|it| it.0));
    names.sort_by(|a, b| natural_order(a, b));
    if names.len() > 1 && several.len() * 2 >= works.len() { names } else { Vec::new() }
}

/// The work for each exercise, and last for all else. A part or two that are named after none may
/// be any that is missing, or serve all.
pub fn divided(work: &Work, exercises: &[String]) -> Vec<Work> {
    const MOST_MISNAMED: usize = 2;
    let (mut own, mut others) = (vec![Vec::new(); exercises.len()], Vec::new());
    for (name, sources) in parts(work) {
        match exercises.iter().position(|it| key(it) == key(&name)) {
            Some(place) => own[place].extend(sources),
            None => others.push(sources),
        }
    }
    let lacking = own.iter().filter(|it| it.is_empty()).count();
    let is_misnamed = others.len() <= MOST_MISNAMED && lacking <= MOST_MISNAMED;
    let others = others.concat();
    own.iter_mut()
        .filter(|it| is_misnamed && (lacking == 0 || it.is_empty()))
        .for_each(|it| it.extend_from_slice(&others));
    own.push(if is_misnamed { Vec::new() } else { others });
    let work = |sources| Work {
        owner: work.owner.clone(),
        team: work.team.clone(),
        sources,
        wrong_outputs: Vec::new(),
    };
    own.into_iter().map(work).collect()
}

/// Earlier work that is a whole year's, as the works in it.
pub fn separated(work: Work, exercises: &[String]) -> Vec<Work> {
    let programs = programs(&work);
    if programs.len() < 2
        || programs.iter().any(|name| exercises.iter().any(|it| key(it) == key(name)))
    {
        return vec![work];
    }
    let part = |(name, sources)| Work {
        owner: format!("{}/{name}", work.owner),
        sources,
        ..Work::default()
    };
    parts(&work).into_iter().map(part).collect()
}
