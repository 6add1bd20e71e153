//! Finding the programs of a search for a failing input, and saving what it finds.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::context::{Context, catalog, load_one};
use super::judging::Needs;
use super::saving::{self, Saving};
use crate::batch::{self, SEED, Template};
use crate::format::bare_problem;
use crate::format::grammar_of;
use crate::model::{Code, Finding, JuryProgram, Problem, Program, Protocol, Result, Stop};

#[derive(Debug)]
pub struct Stress {
    pub problem: Option<String>,
    pub program: PathBuf,
    pub language: Option<String>,
    /// With its arguments, quoted as in a shell.
    pub generator: Option<String>,
    pub reference: Option<PathBuf>,
    pub validator: Option<PathBuf>,
    pub seed: u64,
    pub runs: Option<u64>,
    pub duration: Option<Duration>,
    pub is_slow: bool,
    /// The name of the test that a failing input becomes.
    pub save: Option<String>,
}

/// A jury's program finds its headers in the problem, and this one may lie outside it.
fn with_neighbours(program: Program) -> Program {
    let search =
        program.path.parent().map(|folder| Path::new(".").join(folder)).into_iter().collect();
    Program { search, ..program }
}

fn program_at(given: &Path, problem: &Problem) -> Result<Program> {
    let path = [given.to_owned(), problem.root.join(given)].into_iter().find(|path| path.exists());
    let missing = || Stop::usage(format!("there is no program {}", given.display()));
    Ok(with_neighbours(Program::new(given.to_string_lossy(), path.ok_or_else(missing)?)))
}

/// A generator of the problem by that name, else a file by that name with or without its extension.
fn find_generator(name: &str, problem: &mut Problem) -> Result<usize> {
    let is_called = |path: &Path| path.ends_with(name) || path.with_extension("").ends_with(name);
    if let Some(index) = problem.generators.iter().position(|it| is_called(&it.path)) {
        return Ok(index);
    }
    let folder = Path::new(".").join(Path::new(name).parent().unwrap_or(Path::new("")));
    let beside = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
    let beside: Vec<PathBuf> = beside.filter(|it| it.is_file() && is_called(it)).collect();
    let program = match (program_at(Path::new(name), problem), &beside[..]) {
        (Ok(program), _) => program,
        (_, [only]) => with_neighbours(Program::new(name, only)),
        (_, []) => {
            return Err(Stop::usage(format!("there is no generator `{name}`; give a file's path")));
        }
        _ => {
            return Err(Stop::usage(format!("several files could be `{name}`; add the extension")));
        }
    };
    problem.generators.push(program);
    Ok(problem.generators.len() - 1)
}

fn template(command: &str, problem: &mut Problem) -> Result<Template> {
    let words = shlex::split(command).unwrap_or_default();
    let unfit = || {
        Stop::usage(
            "--generator takes a name and arguments, with quotes in pairs: 'random 5 {seed}'",
        )
    };
    let (name, args) = words.split_first().ok_or_else(unfit)?;
    let mut args = args.to_vec();
    if !args.iter().any(|argument| argument.contains(SEED)) {
        args.push(SEED.to_owned());
    }
    Ok(Template { generator: find_generator(name, problem)?, args })
}

impl Stress {
    fn problem(&self, context: &Context) -> Result<Problem> {
        let is_loose = self.generator.is_some() && self.reference.is_some();
        let Some(selector) = &self.problem else {
            let unfit = || {
                Stop::usage(
                    "name a problem before the program, or give --generator and --reference",
                )
            };
            return is_loose.then(|| bare_problem(Path::new("."))).ok_or_else(unfit);
        };
        let holds_none = |found: &Result<_>| {
            found.as_ref().is_err_and(|it| it.0.iter().all(|it| it.code == Code::NotAProblem))
        };
        if is_loose
            && Path::new(selector).is_dir()
            && context.set.find(std::slice::from_ref(selector)).iter().all(holds_none)
        {
            return Ok(bare_problem(Path::new(selector)));
        }
        load_one(&context.set, selector)
    }

    pub(super) fn perform(&self, context: &Context) -> Result<()> {
        context.get_ready();
        let mut problem = self.problem(context)?;
        if let Some(name) = &self.language {
            catalog(&context.set)?.named(name).map_err(Stop::usage)?;
        }
        let program =
            Program { language: self.language.clone(), ..program_at(&self.program, &problem)? };
        if let Some(path) = &self.reference {
            problem.reference = Some(program_at(path, &problem)?);
        }
        if let Some(path) = &self.validator {
            let program = program_at(path, &problem)?;
            problem.grammars = Vec::from_iter(grammar_of(&program, &problem.constants));
            problem.validators = Vec::from_iter(
                problem.grammars.is_empty().then(|| JuryProgram::new(program, Protocol::Testlib)),
            );
            for test in problem.tests.iter_mut().filter(|it| it.setup.validations.is_some()) {
                std::sync::Arc::make_mut(&mut test.setup).validations = None;
            }
        }
        if problem.reference.is_none() {
            let message = "the problem has no reference solver; name one with --reference";
            return Err(Stop::usage(message));
        }
        self.save.iter().try_for_each(|name| saving::check_name(&problem, name))?;

        let template =
            self.generator.as_deref().map(|it| template(it, &mut problem)).transpose()?;
        let Self { seed, runs, duration, is_slow, .. } = *self;
        let settings = batch::Stress { template, seed, runs, duration, is_slow };
        context.judge(vec![problem], Needs::TIMED, |session, problems| {
            let unsaved = Cell::new(None);
            let keep = |example: &batch::Example| {
                let (problem, targets) = (&problems[0], std::slice::from_ref(&program));
                let saving = Saving { context, session, problem, example, targets };
                save(&saving, self.save.as_ref()?).map_err(|it| unsaved.set(Some(it))).ok()
            };
            batch::stress(session, &problems[0], &program, &settings, &keep).map_err(|batch::NoInputs| {
                Stop::usage("the problem has no generator to run, and its tests have no layout in common; name one, as in --generator 'gen.py 5 {seed}'")
            })?;
            unsaved.take().map_or(Ok(()), Err)
        })
    }
}

fn save(saving: &Saving, name: &str) -> Result<String> {
    if saving.example.answer.is_none() && saving.problem.has_answers() {
        let message =
            "the input is not saved, since the reference solver gives no answer to it in time";
        return Err(Finding::error(Code::NotSaved, message).of(&saving.problem.name).into());
    }
    let remedy = "put its group into the name, as in --save secret/large/found";
    saving.save(std::iter::once(name.to_owned()), remedy)
}
