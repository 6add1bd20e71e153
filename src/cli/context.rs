//! What the commands that write reports have in common: loading, a session, and the ending.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{Judging, Reports, Selection};
use super::machine::Starting;
use super::placement::Placement;
use super::status::{self, Status, Stop};
use crate::batch::{Measured, Session, Transcripts, derive_time_limits};
use crate::format::{LoadError, Located, ProblemSet};
use crate::judge::Judge;
use crate::language::Catalog;
use crate::model::{Code, Event, Finding, Level, Problem, Sink};
use crate::report::{
    Format, Options, Reporter, Verbosity, View, print_findings, uneven_workers, weakest_sandbox,
};
use crate::sandbox::{self, Tier, clamped_limits, is_system_path};
use crate::text::nearest;

pub fn open_set() -> Result<ProblemSet, Stop> {
    Ok(ProblemSet::open(Path::new("."))?)
}

pub fn catalog(set: &ProblemSet) -> Result<Catalog, Stop> {
    Catalog::new(&set.languages)
        .map_err(|fault| Stop(vec![Finding::error(Code::BadConfig, fault).at("judge.toml")]))
}

/// The problem that `selector` names, which must be one.
pub fn load_one(set: &ProblemSet, selector: &str) -> Result<Problem, Stop> {
    let found: Vec<_> = set.find(&[selector.to_owned()]).into_iter().collect::<Result<_, _>>()?;
    match &found[..] {
        [located] => Ok(set.load(located)?),
        _ => {
            let names: Vec<&str> = found.iter().take(5).map(|it| it.name.as_str()).collect();
            let (count, names) = (found.len(), names.join(", "));
            Err(Stop::usage(format!(
                "`{selector}` holds {count} problems; name one, such as {names}"
            )))
        }
    }
}

pub fn no_such_test(wanted: &str, problems: &[Problem]) -> Stop {
    let names = || problems.iter().flat_map(|it| &it.tests).map(|test| test.name.as_str());
    let advice = match nearest(wanted, names()) {
        Some(meant) => format!("did you mean `{meant}`?"),
        None => format!("a test's name is like `{}`", names().next().unwrap_or("secret/01")),
    };
    Stop::usage(format!("no test matches `{wanted}`; {advice}"))
}

/// Whether a command holds programs to a time limit that may first have to be derived.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Timed {
    Yes,
    No,
}

pub struct Context<'a> {
    strict: bool,
    pub set: ProblemSet,
    pub reporter: &'a Reporter,
    /// The least that the exit status can be, whatever is judged.
    floor: &'a Cell<Status>,
    machine: Starting,
}

/// Runs a command's `work`, and writes its reports however that ends.
pub fn reporting(
    view: View,
    verbosity: Verbosity,
    reports: &Reports,
    strict: bool,
    work: impl FnOnce(&Context) -> Result<(), Stop>,
) -> Status {
    reporting_with(view, verbosity, reports.files(), strict, work)
}

pub fn reporting_with(
    view: View,
    verbosity: Verbosity,
    files: Vec<(Format, PathBuf)>,
    strict: bool,
    work: impl FnOnce(&Context) -> Result<(), Stop>,
) -> Status {
    let options = Options { view, verbosity, files };
    if let Err(error) = options.check() {
        return status::plain(Err(Stop::usage(error.to_string())));
    }
    let reporter = Reporter::new(options);
    let floor = Cell::new(Status::Fine);
    let outcome =
        sandbox::prepare_process().map_err(Stop::judge).and_then(|()| open_set()).and_then(|set| {
            work(&Context {
                strict,
                set,
                reporter: &reporter,
                floor: &floor,
                machine: Starting::default(),
            })
        });
    if sandbox::interrupted() {
        floor.set(Status::Interrupted);
        reporter.emit(Event::Finding(Finding::error(Code::Interrupted, "the run was interrupted")));
    } else if let Err(stop) = outcome {
        report_stop(stop, &reporter, &floor);
    }
    // As a finding, so that every report agrees with the exit status.
    let warnings =
        reporter.inspect(|it| it.findings.iter().filter(|it| it.level == Level::Warning).count());
    if strict && warnings > 0 {
        let message = format!(
            "--strict fails on warnings, and there {} {warnings}",
            if warnings == 1 { "is" } else { "are" }
        );
        reporter.emit(Event::Finding(Finding::error(Code::Strict, message)));
    }
    let (results, unwritten) = reporter.finish();
    if !unwritten.is_empty() {
        let stop = Stop(unwritten.iter().flat_map(|error| Stop::judge(error).0).collect());
        print_findings(&stop.0);
        floor.set(floor.get().max(stop.status()));
    }
    floor.get().max(status::of_results(&results))
}

fn report_stop(stop: Stop, reporter: &Reporter, floor: &Cell<Status>) {
    floor.set(floor.get().max(stop.status()));
    stop.0.into_iter().for_each(|finding| reporter.emit(Event::Finding(finding)));
}

impl Context<'_> {
    pub fn say(&self, finding: Finding) {
        self.reporter.emit(Event::Finding(finding));
    }

    /// The problems that load. The others are reported.
    pub fn load(&self, selectors: &[String]) -> Vec<Problem> {
        self.load_columns(selectors).0
    }

    /// Also the names of all that were found, whether or not they load.
    pub fn load_columns(&self, selectors: &[String]) -> (Vec<Problem>, Vec<String>) {
        let found = self.search(selectors);
        let names = found.iter().flatten().map(|located| located.name.clone()).collect();
        (self.load_found(found), names)
    }

    pub fn search(&self, selectors: &[String]) -> Vec<Result<Located, LoadError>> {
        let (found, remarks) = self.set.search(selectors);
        remarks.into_iter().for_each(|remark| self.say(remark));
        found
    }

    pub fn load_found(&self, found: Vec<Result<Located, LoadError>>) -> Vec<Problem> {
        let report = |error| self.report(Stop::from(error));
        self.set.load_all(found).into_iter().filter_map(|it| it.map_err(report).ok()).collect()
    }

    /// Starts on a sandbox, so that it is there when the problems have loaded.
    pub fn get_ready(&self, flags: &Judging) {
        if !flags.workers.are_used() {
            self.machine.begin(flags.running.sandbox);
        }
    }

    /// Reports what would stop a command that had nothing else to do.
    pub fn report(&self, stop: Stop) {
        report_stop(stop, self.reporter, self.floor);
    }

    /// Applies the flags to the problems, and runs `work` on them with a sandbox and the cache.
    pub fn judge(
        &self,
        mut problems: Vec<Problem>,
        flags: &Judging,
        timed: Timed,
        work: impl FnOnce(&Session, &[Problem]) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        if problems.is_empty() {
            return Ok(());
        }
        for text in &flags.selection.tests {
            let alone = Selection { tests: vec![text.clone()] };
            if !problems.iter().flat_map(|problem| &problem.tests).any(alone.matcher()) {
                return Err(no_such_test(text, &problems));
            }
        }
        problems.iter_mut().for_each(|problem| flags.overrides.apply(problem));

        let languages = catalog(&self.set)?;
        let Placement { executor, cache, scratch, threads, tier, warning, attendance } =
            Placement::new(flags, &self.machine)?;
        if let Some(tier) = tier {
            self.reporter.emit(Event::Sandbox(tier.name().to_owned()));
            self.warn_of_clamps(&problems);
        }
        warning.into_iter().for_each(|warning| self.say(warning));
        let mut judge = Judge::new(executor, languages, Arc::clone(&cache));
        judge.builds_many = flags.builds_many;
        if !flags.running.no_cache {
            judge.reuse_all();
        }
        let session = Session {
            judge,
            transcript: flags.transcript()?.map(Transcripts::new),
            measured: Measured::default(),
            class: flags.class.clone().unwrap_or_default(),
            scratch,
            sink: self.reporter,
            threads,
            all_tests: flags.running.all_tests || self.strict,
            selective: !flags.selection.tests.is_empty(),
            flags: [flags.overrides.words(), flags.running.words()].concat(),
        };
        // On all tests, so that the limit is the same whichever are selected.
        if timed == Timed::Yes && !derive_time_limits(&session, &mut problems) {
            self.floor.set(self.floor.get().max(Status::Unusable));
        }
        let wanted = flags.selection.matcher();
        problems.iter_mut().for_each(|problem| problem.keep_tests(&wanted));
        problems.retain(|problem| !problem.tests.is_empty());
        // A class gets its rows even if no problem is left to judge them on.
        let has_work = !problems.is_empty() || flags.class.is_some();
        let outcome = if has_work { work(&session, &problems) } else { Ok(()) };
        if let Some(error) = session.transcript.and_then(Transcripts::failure) {
            self.report(Stop::judge(format!("can't write the transcript: {error}")));
        }
        let workers = attendance.workers();
        if let Some(weakest) = weakest_sandbox(workers.iter().map(|it| &*it.sandbox)) {
            self.reporter.emit(Event::Sandbox(weakest.to_owned()));
            uneven_workers(&workers).into_iter().for_each(|warning| self.say(warning));
            self.reporter.emit(Event::Workers(workers));
        }
        if tier.is_some_and(|tier| tier != Tier::None) {
            let secrets = problems.iter().map(|problem| problem.root.as_path());
            self.warn_of_exposure(secrets.chain([cache.root()]), &session.judge.languages);
        }
        if let Err(error) = cache.trim() {
            self.say(Finding::warning(
                Code::Cache,
                format!("can't keep the cache to its size: {error}"),
            ));
        }
        outcome
    }

    fn warn_of_clamps(&self, problems: &[Problem]) {
        let limits = || problems.iter().map(|problem| problem.limits);
        let memory = limits().map(|it| it.memory).max().unwrap_or_default();
        let output = limits().map(|it| it.output).max().unwrap_or_default();
        let time = limits().map(|it| it.time).max().unwrap_or_default();
        for clamp in clamped_limits(memory, output, time) {
            let message = format!("{clamp}, so a program may fail within its limits; raise that");
            self.say(Finding::warning(Code::ClampedLimit, message));
        }
    }

    fn warn_of_exposure<'p>(&self, secrets: impl Iterator<Item = &'p Path>, languages: &Catalog) {
        for secret in secrets.filter_map(|path| path.canonicalize().ok()) {
            let mut roots = languages.in_use().flat_map(|(_, it)| &it.toolchain.roots);
            if is_system_path(&secret) || roots.any(|root| secret.starts_with(root)) {
                let message = "programs can read this, as it lies inside a toolchain or a system \
                               folder; move it elsewhere";
                self.say(Finding::warning(Code::Exposed, message).at(secret));
            }
        }
    }
}
