//! One program on all of a problem's tests.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::assignment::memory_finding;
use super::documents::sources;
use super::engine::Piece;
use super::expectations::{hold_to, stale_answer};
use super::inspection::inspect;
use super::outputs::Outputs;
use super::prepared::Prepared;
use super::session::{Rerun, Session};
use super::summary::submission_result;
use super::test_data::missing_file;
use super::timing::thin_margin;
use super::transcripts::{Transcripts, last_lines};
use crate::judge::{BuildError, Case, Executable, Purpose, Result, SuiteRun, Trial};
use crate::model::{
    Answers, Code, Entry, Event, Expectation, Finding, Problem, Program, TestResult, Verdict,
};
use crate::score::{Decider, deciding};
use crate::store::Blob;

/// Returns false, having judged nothing, if a test lacks a file.
pub fn run(session: &Session, problem: &Problem, programs: &[Program]) -> bool {
    let prepared = Prepared::new(session, problem);
    let missing = missing_files(problem);
    let complete = missing.is_empty();
    let mut pieces = prepared.opening(|role| complete && role.decides());
    pieces.push(Box::new(missing));
    for program in programs.iter().filter(|_| complete) {
        pieces.push(Box::new(Submission::new(&prepared, program, Author::User)));
    }
    session.engine.run("judging", pieces);
    complete
}

pub fn missing_files(problem: &Problem) -> Vec<Event> {
    let missing = problem.tests.iter().filter_map(|test| missing_file(problem, test));
    missing.map(Event::Finding).collect()
}

enum Solver {
    Program(Executable),
    Outputs(Outputs),
    /// Its tests have run as part of its build.
    Suite(SuiteRun, Executable),
}

#[derive(Clone, Copy)]
pub enum Author<'a> {
    /// Whoever named the program.
    User,
    Contestant(&'a Entry),
    /// It is held to what it is declared to earn.
    Jury(&'a [Expectation]),
}

pub struct Submission<'a> {
    prepared: Arc<Prepared<'a>>,
    program: &'a Program,
    author: Author<'a>,
    /// With the name of its language.
    built: OnceLock<(Option<String>, Result<Solver, BuildError>)>,
    progress: Mutex<Progress>,
    /// Its place in the file of transcripts.
    turn: usize,
}

#[derive(Default)]
struct Progress {
    results: Vec<Option<TestResult>>,
    findings: Vec<(usize, Finding)>,
    /// Of the check of its memory. Only the first is said.
    remarks: BTreeMap<usize, Finding>,
    decider: Decider,
    transcripts: BTreeMap<usize, Blob>,
}

impl<'a> Submission<'a> {
    pub fn new(prepared: &Arc<Prepared<'a>>, program: &'a Program, author: Author<'a>) -> Self {
        let prepared = Arc::clone(prepared);
        Self {
            turn: prepared.session.transcript.as_ref().map_or(0, Transcripts::take_turn),
            prepared,
            program,
            author,
            built: OnceLock::new(),
            progress: Mutex::default(),
        }
    }

    fn expectations(&self) -> Option<&'a [Expectation]> {
        if let Author::Jury(expectations) = self.author { Some(expectations) } else { None }
    }

    fn built(&self) -> &(Option<String>, Result<Solver, BuildError>) {
        let Prepared { session, problem, .. } = &*self.prepared;
        self.built.get_or_init(|| {
            let purpose = self.prepared.purpose_of(self.program);
            match problem.kind.is_output_only().then(|| Outputs::find(problem, &self.program.path))
            {
                Some(Some(outputs)) => {
                    return (Some("outputs".to_owned()), Ok(Solver::Outputs(outputs)));
                }
                Some(None) if purpose == Purpose::Submission => {
                    let example = problem.tests.last().map_or("1", |test| &test.name);
                    let message =
                        format!("this problem takes a folder of outputs, such as {example}.out");
                    return (None, Err(BuildError::Compile(message)));
                }
                _ => {}
            }
            let build = session.judge.build(problem, self.program, purpose);
            let solver = build.result.and_then(|executable| match problem.kind.suite() {
                Some(suite) => Ok(Solver::Suite(
                    session.judge.run_suite(problem, suite, &executable)?,
                    executable,
                )),
                None => Ok(Solver::Program(executable)),
            });
            (build.language, solver)
        })
    }

    /// As a rule, whether a solution earns what it is declared to depends on every test.
    fn is_lazy(&self) -> bool {
        let expectations = self.expectations().unwrap_or_default();
        !self.prepared.session.all_tests && expectations.iter().all(|it| it.first_failure_decides)
    }

    fn trial(&self, solver: &Executable, mut case: Case) -> Result<Trial> {
        let Prepared { session, problem, .. } = &*self.prepared;
        if self.expectations().is_some() {
            case.overtime = case.overtime.max(problem.timing.margin);
        }
        session.judge.trial(&self.prepared.jury()?, solver, &case)
    }

    fn run_test(&self, solver: &Executable, index: usize) -> Result<TestResult> {
        let Prepared { session, problem, .. } = &*self.prepared;
        let test = &problem.tests[index];
        if test.setup.is_static {
            return inspect(
                &self.prepared,
                test,
                self.program,
                self.built().0.as_deref().unwrap_or_default(),
            );
        }
        let Some(case) = self.prepared.case(index)? else {
            let why = "its input or answer is missing";
            return Ok(TestResult::new(&test.name, Verdict::Skip, why));
        };
        let is_reference = problem.answerer(test) == Some(self.program);
        let is_solvers = test.stated().answer.is_none() && problem.has_answers();
        let answer = case.answer.clone().filter(|_| {
            is_reference
                && (problem.answers == Answers::Exact
                    || (problem.owns(test) && is_solvers && test.was_whole))
                && !test.setup.ignores_output
                && self.expectations().is_some()
        });
        let log = session.transcript.as_ref().filter(|_| problem.kind.interactor().is_some());
        if answer.is_none()
            && log.is_none()
            && self.expectations().is_some()
            && let Some(result) =
                session.measured.take(&self.program.path, &test.name, case.time_limit)
        {
            return Ok(result);
        }
        let mut trial = self.trial(solver, Case { records: log.is_some(), ..case.clone() })?;
        if let Some(builds) = &solver.memcheck {
            let (jury, roomy, before) =
                (self.prepared.jury()?, self.prepared.roomy(), trial.result.verdict);
            let remark =
                session.judge.check_memory(&jury, builds, &case, roomy, &mut trial.result)?;
            self.progress
                .lock()
                .remarks
                .extend(remark.map(|it| (index, memory_finding(it, &test.name, before))));
        }
        if let Some(answer) = answer {
            let stale = stale_answer(&self.prepared, test, &answer, &trial)?;
            self.progress.lock().findings.extend(stale.map(|finding| (index, finding)));
        }
        if let Some(log) = log {
            let recorded = log.record(problem, &self.program.name, &trial, &session.scratch)?;
            self.progress.lock().transcripts.insert(index, recorded);
        }
        if trial.result.verdict.is_failure() {
            trial.result.transcript = last_lines(&trial.transcripts)?;
        }
        Ok(trial.result)
    }

    fn judge_test(&self, solver: &Solver, index: usize) -> TestResult {
        let result = match solver {
            Solver::Program(executable) => self.run_test(executable, index),
            Solver::Outputs(outputs) => outputs.judge(&self.prepared, index),
            Solver::Suite(run, _) => Ok(run.results[index].clone()),
        };
        result.unwrap_or_else(|error| error.into_result(&self.prepared.problem.tests[index].name))
    }

    /// Recording slows an interaction down, so only the one that decides is run again for it.
    fn add_transcript(&self, solver: &Executable, tests: &mut [TestResult]) -> Option<()> {
        self.prepared.problem.kind.interactor()?;
        let decider =
            deciding(&*tests).filter(|it| it.verdict.is_failure() && it.transcript.is_empty())?;
        let index = tests.iter().position(|test| test.name == decider.name)?;
        let again =
            self.trial(solver, Case { records: true, ..self.prepared.case(index).ok()?? }).ok()?;
        if again.result.verdict == tests[index].verdict {
            tests[index].transcript = last_lines(&again.transcripts).ok()?;
        }
        Some(())
    }

    fn left_out(&self, sources: &[String]) -> Option<Finding> {
        let sources = Some(sources.join("\n")).filter(|it| !it.is_empty())?;
        let message = "built without the sources that it does not need, since it fails with them";
        Some(self.about_it(Finding::warning(Code::LeftOut, message).with_detail(sources)))
    }

    fn about_it(&self, finding: Finding) -> Finding {
        let finding = finding.of(&self.prepared.problem.name).at(&self.program.name);
        if let Author::Contestant(entry) = self.author {
            finding.by(&entry.contestant)
        } else {
            finding
        }
    }

    fn command(&self, test: Option<&str>) -> String {
        let Prepared { session, problem, .. } = &*self.prepared;
        session.reproducer.command(match self.author {
            Author::Contestant(entry) => Rerun::Contestant { name: &entry.contestant, test },
            Author::User | Author::Jury(_) => {
                Rerun::Program { problem, program: self.program, test }
            }
        })
    }

    /// Tests after the deciding one are `SKIP` even if they ran, so that threads change nothing.
    /// Also gives whether every test that was needed had its files.
    fn settled_tests(&self, mut results: Vec<Option<TestResult>>) -> (Vec<TestResult>, bool) {
        let problem = self.prepared.problem;
        let mut decider = Decider::default();
        results.resize(problem.tests.len(), None);
        // A verdict that a solution must earn may yet come after a failure that it is allowed.
        let mut awaited: Vec<_> = self.expectations().unwrap_or_default().iter().collect();
        awaited.retain(|it| !it.required.is_empty());
        let mut had_files = true;
        let settle = |(index, result): (usize, Option<TestResult>)| {
            let name = &problem.tests[index].name;
            let needed = self.built().1.as_ref().ok().filter(|_| {
                !self.is_lazy()
                    || awaited.iter().any(|it| it.covers(name))
                    || decider.needs(problem, index)
            });
            let Some(solver) = needed else { return TestResult::new(name, Verdict::Skip, "") };
            // It may have been passed over because of a test that turns out not to count.
            let mut result = result.unwrap_or_else(|| self.judge_test(solver, index));
            result.reproduce = result.verdict.is_failure().then(|| self.command(Some(name)));
            result.hint = problem.tests[index].hint.clone().filter(|_| result.verdict.is_failure());
            had_files &= result.verdict != Verdict::Skip;
            decider.record(problem, index, &result);
            awaited.retain(|it| !it.covers(name) || it.awaits_more(result.verdict));
            result
        };
        (results.into_iter().enumerate().map(settle).collect(), had_files)
    }
}

impl Piece for Submission<'_> {
    fn warm_up(&self) {
        self.built();
    }

    fn starts_early(&self) -> bool {
        self.prepared.session.judge.is_slow_to_build(self.program)
    }

    fn steps(&self) -> usize {
        self.prepared.problem.tests.len()
    }

    fn step(&self, index: usize) {
        let (problem, Ok(solver)) = (self.prepared.problem, &self.built().1) else { return };
        if self.is_lazy() && !self.progress.lock().decider.needs(problem, index) {
            return;
        }
        let result = self.judge_test(solver, index);
        let mut progress = self.progress.lock();
        progress.decider.record(problem, index, &result);
        progress.results.resize(problem.tests.len(), None);
        progress.results[index] = Some(result);
    }

    fn finish(self: Box<Self>) -> Vec<Event> {
        let results = std::mem::take(&mut self.progress.lock().results);
        let (mut tests, had_files) = self.settled_tests(results);
        if let Some(log) = &self.prepared.session.transcript {
            let recorded = std::mem::take(&mut self.progress.lock().transcripts).into_iter();
            let counted = recorded.filter(|(test, _)| tests[*test].verdict != Verdict::Skip);
            log.hand_in(self.turn, counted.map(|(_, text)| text).collect());
        }
        let (language, solver) = self.built();
        let mut time_factor = 1.0;
        if let Ok(Solver::Program(executable)) = solver {
            // Nobody reads how a solution came by a failure that it is declared to have.
            let permits = |it: &Expectation| {
                deciding(&tests).is_some_and(|test| {
                    it.covers(&test.name) && it.required.contains(&test.verdict)
                })
            };
            if !self.expectations().unwrap_or_default().iter().any(permits) {
                self.add_transcript(executable, &mut tests);
            }
            time_factor = executable.time_factor();
        }
        let (mut result, tally) = submission_result(&self.prepared, &self.program.name, tests);
        result.language.clone_from(language);
        (result.sources, result.digest) = sources(self.program);
        if let Author::Contestant(entry) = self.author {
            result = entry.claim(result);
        }
        if let Err(error) = solver {
            (result.verdict, result.score, result.message) = match error {
                BuildError::Compile(words) => (Verdict::Ce, Some(0.0), words.clone()),
                BuildError::Judge(error) => (Verdict::Je, None, error.in_full()),
            };
            result.groups.iter_mut().for_each(|group| group.score = result.score);
            result.reproduce = Some(self.command(None));
        }
        let mut findings = std::mem::take(&mut self.progress.lock().findings);
        findings.sort_by_key(|(test, _)| *test);
        let mut findings: Vec<Finding> = findings.into_iter().map(|(_, finding)| finding).collect();
        if let Ok(Solver::Program(executable)) = solver {
            findings.extend(self.left_out(&executable.left_out));
        }
        if let Ok(Solver::Program(executable) | Solver::Suite(_, executable)) = solver {
            result.warnings.clone_from(&executable.warnings);
        }
        let remarks = std::mem::take(&mut self.progress.lock().remarks).into_iter();
        let mut counted = remarks.filter(|it| result.tests[it.0].verdict != Verdict::Skip);
        findings.extend(counted.next().map(|it| self.about_it(it.1)));
        if let Ok(Solver::Suite(run, _)) = solver {
            findings.extend(self.left_out(&run.left_out));
            findings.extend(self.prepared.unlisted_tests(&run.unlisted));
        }
        if let Some(expectations) = self.expectations() {
            let complete = had_files && !self.prepared.session.selective;
            let problem = self.prepared.problem;
            findings.extend(hold_to(expectations, &tally, complete, &mut result));
            let thin =
                expectations.iter().find_map(|it| thin_margin(problem, it, &result, time_factor));
            findings.extend(thin.filter(|_| complete && result.as_expected == Some(true)));
        }
        let findings = findings.into_iter().map(Event::Finding);
        let failed = self.prepared.newly_failed(&result.tests);
        [Event::Result(result)].into_iter().chain(findings).chain(failed).collect()
    }
}
