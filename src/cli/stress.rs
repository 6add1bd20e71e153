use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::args::{Judging, Overrides, Reports, Running};
use super::context::{Context, Timed, catalog, load_one, reporting};
use super::saving;
use super::status::{Status, Stop};
use crate::batch::{self, SEED, Template};
use crate::format::{LoadError, bare_problem};
use crate::model::{Code, JuryProgram, Problem, Program, Protocol};
use crate::report::{Verbosity, View};
use crate::text::path_argument;
use crate::units::parse_duration;

/// Where neither is given.
const USUAL_BOUNDS: (u64, Duration) = (10_000, Duration::from_secs(30));

#[derive(Debug, clap::Args)]
#[command(allow_missing_positional = true)]
pub struct Stress {
    /// A problem's name, or its folder or archive; not needed with --generator and --reference
    problem: Option<String>,
    /// A source file, a folder of sources, or an executable
    program: PathBuf,
    /// A generator of the problem, or a file, with its arguments: 'random 5 {seed}'
    #[arg(long, value_name = "COMMAND")]
    generator: Option<String>,
    /// The program that makes the answers
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,
    /// A program that exits 0 on a valid input, so that failing inputs can be edited down
    #[arg(long, value_name = "FILE")]
    validator: Option<PathBuf>,
    /// Stop after this many inputs [default: 10000, unless --duration is given]
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Stop searching after this long: 10s, 5m [default: 30s, unless --runs is given]
    #[arg(long, value_name = "TIME", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// The first seed, to repeat a search [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Add the failing input as a test of this name
    #[arg(long, value_name = "NAME")]
    save: Option<String>,
    /// The program's language, where its name doesn't tell it
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    reports: Reports,
}

/// Small enough for a generator that reads it into 32 bits.
pub fn fresh_seed() -> u64 {
    fastrand::u64(1..1_000_000_000)
}

/// A jury's program finds its headers in the problem, and this one may lie outside it.
fn with_neighbours(program: Program) -> Program {
    let search =
        program.path.parent().map(|folder| Path::new(".").join(folder)).into_iter().collect();
    Program { search, ..program }
}

fn program_at(given: &Path, problem: &Problem) -> Result<Program, Stop> {
    let path = [given.to_owned(), problem.root.join(given)].into_iter().find(|path| path.exists());
    let missing = || Stop::usage(format!("there is no program {}", given.display()));
    Ok(with_neighbours(Program::new(given.to_string_lossy(), path.ok_or_else(missing)?)))
}

/// A generator of the problem by that name, else a file by that name with or without its extension.
fn find_generator(name: &str, problem: &mut Problem) -> Result<usize, Stop> {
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

fn template(command: &str, problem: &mut Problem) -> Result<Template, Stop> {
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
    pub fn execute(mut self, verbosity: Verbosity) -> Status {
        let (running, overrides) =
            (std::mem::take(&mut self.running), std::mem::take(&mut self.overrides));
        let flags = Judging { running, overrides, ..Judging::default() };
        reporting(View::Stress, verbosity, &self.reports, false, |context| {
            self.stress(context, &flags)
        })
    }

    fn problem(&self, context: &Context) -> Result<Problem, Stop> {
        let is_loose = self.generator.is_some() && self.reference.is_some();
        let Some(selector) = &self.problem else {
            let unfit = || {
                Stop::usage(
                    "name a problem before the program, or give --generator and --reference",
                )
            };
            return is_loose.then(|| bare_problem(Path::new("."))).ok_or_else(unfit);
        };
        let holds_none = |found: &Result<_, LoadError>| {
            found
                .as_ref()
                .is_err_and(|it| it.findings.iter().all(|it| it.code == Code::NotAProblem))
        };
        if is_loose
            && Path::new(selector).is_dir()
            && context.set.find(std::slice::from_ref(selector)).iter().all(holds_none)
        {
            return Ok(bare_problem(Path::new(selector)));
        }
        load_one(&context.set, selector)
    }

    fn stress(&self, context: &Context, flags: &Judging) -> Result<(), Stop> {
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
            problem.validators =
                vec![JuryProgram::new(program_at(path, &problem)?, Protocol::Testlib)];
        }
        if problem.reference.is_none() {
            return Err(Stop::usage(
                "the problem has no reference solver; name one with --reference",
            ));
        }
        self.save.iter().try_for_each(|name| saving::check_name(&problem, name))?;
        let (runs, duration) = match (self.runs.map(u64::from), self.duration) {
            (None, None) => (Some(USUAL_BOUNDS.0), Some(USUAL_BOUNDS.1)),
            given => given,
        };
        let template =
            self.generator.as_deref().map(|it| template(it, &mut problem)).transpose()?;
        let seed = self.seed.unwrap_or_else(fresh_seed);
        let settings = batch::Stress { template, seed, runs, duration, command: self.words() };
        context.judge(vec![problem], flags, Timed::Yes, |session, problems| {
            let found = batch::stress(session, &problems[0], &program, &settings).map_err(|batch::NoInputs| {
                Stop::usage("the problem has no generator to run; name one, as in --generator 'gen.py 5 {seed}'")
            })?;
            let mut wanted = self.save.iter().zip(&found);
            wanted.try_for_each(|(name, example)| saving::save(context, &problems[0], name, example))
        })
    }

    fn words(&self) -> Vec<String> {
        let flags = [
            ("--generator", self.generator.clone()),
            ("--reference", self.reference.as_deref().map(path_argument)),
            ("--validator", self.validator.as_deref().map(path_argument)),
            ("--language", self.language.clone()),
        ];
        let flags = flags.into_iter().filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        let places = self.problem.iter().map(PathBuf::from).chain([self.program.clone()]);
        ["judge", "stress"]
            .map(String::from)
            .into_iter()
            .chain(places.map(|it| path_argument(&it)))
            .chain(flags.flatten())
            .collect()
    }
}
