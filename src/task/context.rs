//! What every action has at hand: the set of problems, and somewhere to say what it finds.

use std::cell::Cell;
use std::path::Path;

use super::machine::Starting;
use super::overrides::Overrides;
use super::runtime::Runtime;
use super::selection::Selection;
use super::status::Status;
use crate::format::{Located, ProblemSet};
use crate::language::Catalog;
use crate::model::{Code, Finding, Problem, Recorder, Result, Stop};
use crate::sandbox::Cancel;

pub fn open_set() -> Result<ProblemSet> {
    ProblemSet::open(Path::new("."))
}

pub fn catalog(set: &ProblemSet) -> Result<Catalog> {
    Catalog::new(&set.languages)
        .map_err(|fault| Stop::from(Finding::error(Code::BadConfig, fault).at("judge.toml")))
}

/// The problem that `selector` names, which must be one.
pub fn load_one(set: &ProblemSet, selector: &str) -> Result<Problem> {
    let found: Vec<_> = set.find(&[selector.to_owned()]).into_iter().collect::<Result<_, _>>()?;
    if let [located] = &found[..] {
        return set.load(located);
    }
    let names: Vec<&str> = found.iter().take(5).map(|it| it.name.as_str()).collect();
    let (count, names) = (found.len(), names.join(", "));
    Err(Stop::usage(format!("`{selector}` holds {count} problems; name one, such as {names}")))
}

/// How programs are judged, whatever the action.
#[derive(Debug)]
pub struct Terms {
    pub overrides: Overrides,
    pub tests: Selection,
    /// Go on after a program's result is decided.
    pub all_tests: bool,
}

pub struct Context<'a> {
    pub terms: &'a Terms,
    pub runtime: &'a Runtime,
    pub events: &'a Recorder<'a>,
    pub cancel: &'a Cancel,
    pub set: ProblemSet,
    /// The least that the exit status can be, whatever is judged.
    pub floor: Cell<Status>,
    pub starting: Starting,
}

impl Context<'_> {
    pub fn say(&self, finding: Finding) {
        self.events.say(finding);
    }

    /// The problems that load. The others are reported.
    pub fn load(&self, selectors: &[String]) -> Vec<Problem> {
        self.load_found(self.search(selectors))
    }

    /// Also the names of all that were found, whether or not they load.
    pub fn load_columns(&self, found: Vec<Result<Located>>) -> (Vec<Problem>, Vec<String>) {
        let names = found.iter().flatten().map(|located| located.name.clone()).collect();
        (self.load_found(found), names)
    }

    pub fn search(&self, selectors: &[String]) -> Vec<Result<Located>> {
        let (found, remarks) = self.set.search(selectors);
        remarks.into_iter().for_each(|remark| self.say(remark));
        found
    }

    pub fn load_found(&self, found: Vec<Result<Located>>) -> Vec<Problem> {
        let report = |stop| self.report(stop);
        self.set
            .load_all(found)
            .into_iter()
            .filter_map(|it| it.and_then(|it| self.with_tests_listed(it)).map_err(report).ok())
            .collect()
    }

    /// Starts on a sandbox, so that it is there when the problems have loaded.
    pub fn get_ready(&self) {
        if self.runtime.workers.is_none() {
            self.starting.begin(self.runtime.sandbox, self.cancel.clone());
        }
    }

    /// Reports what would stop an action that had nothing else to do.
    pub fn report(&self, stop: Stop) {
        self.floor.set(self.floor.get().max(Status::of(&stop)));
        stop.0.into_iter().for_each(|finding| self.say(finding));
    }
}
