//! From the names and paths that a user types to problem folders with unique names.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::discover::{Candidate, enclosing};
use super::error::listing;
use super::groups::path_order;
use super::set::ProblemSet;
use super::suite::classroom_config;
use crate::model::{Code, Finding, Result, Stop};
use crate::text::{excerpt, natural_order, nearest};

pub(super) const LAYOUT: &str =
    "a problem is a folder with a problem.toml, or with tests such as tests/1.in and tests/1.ans";

/// A problem that is found and not yet loaded.
#[derive(Debug, Clone)]
pub struct Located {
    /// Unique among the problems of one [`ProblemSet::find`].
    pub name: String,
    /// The problem's folder, relative to the current one where it lies below it.
    pub path: PathBuf,
    /// What selects it again, if it was unpacked.
    pub(super) archive: Option<PathBuf>,
    pub(super) found: Candidate,
    /// What links may not leave, where the problem has no judge.toml above it.
    pub(super) boundary: PathBuf,
}

impl Located {
    /// The user's own path to it: its folder, or the way through its archive.
    pub fn source(&self) -> &Path {
        self.archive.as_ref().unwrap_or(&self.path)
    }

    /// Its folder's, whatever other problems are called.
    pub(super) fn own_name(&self) -> String {
        last_parts(&self.found.route, 1)
    }
}

#[derive(Default)]
pub(super) struct Selection {
    pub problems: Vec<Located>,
    pub errors: Vec<Stop>,
    /// What the search passed over.
    pub remarks: Vec<Finding>,
}

impl From<Stop> for Selection {
    fn from(error: Stop) -> Self {
        Self { errors: vec![error], ..Self::default() }
    }
}

impl Selection {
    pub fn append(&mut self, other: Self) {
        self.problems.extend(other.problems);
        self.errors.extend(other.errors);
        self.remarks.extend(other.remarks);
    }

    pub fn is_empty(&self) -> bool {
        self.problems.is_empty() && self.errors.is_empty()
    }

    fn tidy(mut self) -> Self {
        let mut seen = HashSet::new();
        self.problems.retain(|problem| {
            seen.insert((problem.found.folder.clone(), problem.found.file.clone()))
        });
        // `sum/` and `sum.zip` differ in nothing but the ending.
        let mut uses = HashMap::<PathBuf, usize>::new();
        self.problems.iter().for_each(|it| *uses.entry(it.found.route.clone()).or_default() += 1);
        for problem in self.problems.iter_mut().filter(|it| uses[&it.found.route] > 1) {
            if let Some(Ok(route)) = problem.archive.as_ref().map(std::path::absolute) {
                problem.found.route = route;
            }
        }
        self.problems.sort_by(|left, right| {
            let [left, right] = [left, right].map(|it| it.found.route.to_string_lossy());
            path_order(&left, &right, natural_order)
        });
        name_uniquely(&mut self.problems);
        let mut seen = HashSet::new();
        self.errors.retain(|error| seen.insert(format!("{error:?}")));
        let mut seen = HashSet::new();
        self.remarks.retain(|remark| seen.insert(remark.path.clone()));
        self
    }
}

impl ProblemSet {
    /// The errors, then the problems in the natural order of their paths. Never empty.
    pub fn find(&self, selectors: &[String]) -> Vec<Result<Located>> {
        self.search(selectors).0
    }

    /// As [`Self::find`], with notes and warnings on what may hold more problems.
    pub fn search(&self, selectors: &[String]) -> (Vec<Result<Located>>, Vec<Finding>) {
        let mut all = if selectors.is_empty() { self.whole_set() } else { Selection::default() };
        // A path needs no search of the set, whose root may be a home folder.
        let whole_set = OnceCell::new();
        for selector in selectors {
            let path =
                fs::canonicalize(self.cwd.join(selector)).ok().filter(|_| !selector.is_empty());
            let folder = path.as_ref().filter(|path| path.is_dir());
            let locate = |found: Candidate| self.locate(&self.boundary_of(&found.folder), found);
            let is_classroom =
                |it: &&PathBuf| classroom_config(it).is_some() && !it.join("judge.toml").exists();
            if let Some(found) = folder.filter(is_classroom).and_then(|it| Candidate::of_suite(it))
            {
                all.problems.push(locate(found));
                continue;
            }
            let selected = folder.map(|it| self.at(it)).or_else(|| self.through_archive(selector));
            let mut selected = selected.unwrap_or_default();
            if selected.is_empty() {
                let known = &whole_set.get_or_init(|| self.whole_set().tidy()).problems;
                let unanswered = || {
                    let path = path.as_ref().filter(|it| {
                        enclosing(it).is_none_or(|around| it.is_file() && around.is_loose())
                    })?;
                    Candidate::of_suite(path).or_else(|| Candidate::of_halves(path)).map(locate)
                };
                match self
                    .by_name(selector, path.as_deref(), known)
                    .or_else(|it| unanswered().ok_or(it))
                {
                    Ok(problem) => selected.problems.push(problem),
                    Err(error) => selected.errors.push(error),
                }
            }
            all.append(selected);
        }
        if all.is_empty() {
            let message = format!("no problems found in {}; {LAYOUT}", self.root.display());
            all.errors.push(Finding::error(Code::NoProblems, message).into());
        }
        let Selection { problems, errors, remarks } = all.tidy();
        (errors.into_iter().map(Err).chain(problems.into_iter().map(Ok)).collect(), remarks)
    }

    fn whole_set(&self) -> Selection {
        let mut selection = self.at(&self.root);
        if selection.is_empty() {
            let around =
                enclosing(&self.cwd).map(|found| self.locate(&found.folder.clone(), found));
            selection.problems.extend(around);
        }
        selection
    }

    /// `path` is what the selector is on disk, if anything.
    fn by_name(&self, selector: &str, path: Option<&Path>, known: &[Located]) -> Result<Located> {
        let typed = excerpt(selector.as_bytes(), 200);
        let fits = |it: &&Located| !selector.is_empty() && it.found.route.ends_with(selector);
        let matches: Vec<_> = known.iter().filter(fits).collect();
        let finding = match (&matches[..], path) {
            ([problem], _) => return Ok((*problem).clone()),
            ([_, _, ..], _) => {
                let names = listing(matches.iter().map(|problem| &problem.name), "or");
                let message = format!("several problems are named `{typed}`; choose {names}");
                Finding::error(Code::AmbiguousProblem, message)
            }
            ([], Some(path)) => {
                let help = enclosing(path).map_or(LAYOUT.to_owned(), |around| {
                    format!("name the problem's folder, `{}`", self.shown(&around.folder).display())
                });
                let message = format!("`{typed}` is not a problem and holds none; {help}");
                Finding::error(Code::NotAProblem, message).at(selector)
            }
            ([], None) => {
                let names = || known.iter().map(|problem| problem.name.as_str());
                let last_part = typed.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
                let help = match nearest(&typed, names()).or_else(|| nearest(last_part, names())) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None if known.is_empty() => LAYOUT.to_owned(),
                    None => format!("the set has {}", listing(names(), "and")),
                };
                let message = format!("no problem or folder is named `{typed}`; {help}");
                Finding::error(Code::UnknownProblem, message)
            }
        };
        Err(finding.into())
    }
}

/// Names each problem after its folder, with as many parent folders as tell it from the others.
fn name_uniquely(problems: &mut [Located]) {
    let mut unnamed: Vec<&mut Located> = problems.iter_mut().collect();
    let longest = unnamed.iter().map(|it| it.found.route.iter().count()).max().unwrap_or(0);
    for length in 1..=longest {
        let mut uses = HashMap::<String, usize>::new();
        for problem in &mut unnamed {
            problem.name = last_parts(&problem.found.route, length);
            *uses.entry(problem.name.clone()).or_default() += 1;
        }
        unnamed.retain(|problem| uses[&problem.name] > 1);
    }
}

fn last_parts(path: &Path, length: usize) -> String {
    let parts: Vec<Component> = path.components().collect();
    let tail: PathBuf = parts[parts.len().saturating_sub(length)..].iter().collect();
    // Escaped, not replaced: names that differ only in bytes outside UTF-8 must stay apart.
    excerpt(tail.as_os_str().as_encoded_bytes(), usize::MAX)
}
