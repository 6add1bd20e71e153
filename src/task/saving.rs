//! Adding a test that `stress` or `audit` found to its problem.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::context::{Context, load_one};
use crate::batch::{Example, Objection, Session, model_for, model_tests, objection};
use crate::model::{Code, Finding, Origin, Problem, Program, Result, Stop, Test};

/// The folder that new tests are named from. It is asked for before any work is spent.
pub fn folder(problem: &Problem) -> Result<&Path> {
    let why = match &problem.origin {
        Origin::Folder { tests } => return Ok(tests),
        Origin::Bare => return Ok(&problem.root),
        Origin::Archive(_) => "no test can be saved into an archive; unpack it first",
        Origin::Listed | Origin::File(_) => {
            "this package lists its tests itself; leave out --save, and add the input that is shown to it"
        }
    };
    Err(Stop::from(Finding::error(Code::Usage, why).of(&problem.name)))
}

fn files(problem: &Problem, name: &str) -> Result<[PathBuf; 2]> {
    let folder = folder(problem)?;
    Ok(["in", "ans"].map(|extension| folder.join(format!("{name}.{extension}"))))
}

fn is_taken(problem: &Problem, name: &str) -> Result<bool> {
    let is_on_disk = files(problem, name)?.iter().any(|path| path.symlink_metadata().is_ok());
    Ok(is_on_disk || problem.tests.iter().any(|test| test.name.eq_ignore_ascii_case(name)))
}

pub fn check_name(problem: &Problem, name: &str) -> Result<()> {
    let is_plain = |part| matches!(part, Component::Normal(part) if !crate::text::is_litter(&part.to_string_lossy()));
    if name.is_empty() || name.ends_with('/') || !Path::new(name).components().all(is_plain) {
        let message = format!("`{name}` is no name for a test; write one like secret/found");
        return Err(Stop::usage(message));
    }
    match is_taken(problem, name)? {
        true => Err(Stop::usage(format!("there is already a test `{name}`; choose another name"))),
        false => Ok(()),
    }
}

pub fn write(paths: &[PathBuf; 2], example: &Example) -> io::Result<()> {
    let answer = example.answer.clone().unwrap_or_else(crate::store::Blob::empty);
    // The answer first: an input alone would be an error, and an answer alone only a warning.
    answer.save_as(&paths[1])?;
    example.input.save_as(&paths[0])
}

/// The folder of a test's name: empty, or ending in `/`.
fn folder_of(name: &str) -> &str {
    &name[..name.rfind('/').map_or(0, |slash| slash + 1)]
}

/// A failing input on its way into a problem.
pub struct Saving<'a> {
    pub context: &'a Context<'a>,
    pub session: &'a Session<'a>,
    pub problem: &'a Problem,
    pub example: &'a Example,
    /// The programs that are meant to fail on it.
    pub targets: &'a [Program],
}

impl Saving<'_> {
    fn objection(&self, model: &Test) -> Result<Option<Objection>> {
        objection(self.session, self.problem, model, self.example, self.targets)
            .map_err(|error| Stop::judge(error.in_full()))
    }

    fn refusal(&self, message: String) -> Stop {
        Finding::error(Code::NotSaved, message).of(&self.problem.name).into()
    }

    /// Where tests may lie differs by format and scoring, so the problem is loaded again to see.
    fn try_as(&self, name: &str) -> Result<bool> {
        let Self { context, problem, example, .. } = self;
        let paths = files(problem, name)?;
        let made: Vec<_> =
            paths[0].ancestors().take_while(|it| !it.exists()).map(Path::to_owned).collect();
        let written = write(&paths, example)
            .map_err(|error| Stop::judge(format!("can't write {}: {error}", paths[0].display())));
        let holds_it = |loaded: &Problem| loaded.tests.iter().any(|test| test.name == name);
        let is_bare = matches!(problem.origin, Origin::Bare);
        let load = || load_one(&context.set, &problem.root.to_string_lossy()).ok().filter(holds_it);
        let loaded = (written.is_ok() && !is_bare).then(load).flatten();
        if written.is_ok() && (is_bare || loaded.is_some()) {
            let created = |path| problem.place(Finding::note(Code::Written, "created"), path);
            paths.iter().for_each(|path| context.say(created(path)));
            // A list of the package's own may have to name the test too.
            let is_new =
                |it: &Finding| it.code == Code::OrphanedTest && !problem.findings.contains(it);
            loaded
                .into_iter()
                .flat_map(|it| it.findings)
                .filter(is_new)
                .for_each(|it| context.say(it));
            return Ok(true);
        }
        paths.iter().for_each(|path| drop(fs::remove_file(path)));
        made.iter().for_each(|folder| drop(fs::remove_dir(folder)));
        written.map(|()| false)
    }

    /// Under the first of `names` that is free. If they name no group that counts, one is chosen.
    /// Gives the name that it got.
    pub fn save(
        &self,
        names: impl Iterator<Item = String> + Clone,
        remedy: &str,
    ) -> Result<String> {
        let problem = self.problem;
        let is_free = |name: &String| !is_taken(problem, name).unwrap_or(false);
        if let Some(name) = names.clone().find(is_free)
            && let Some(model) = model_for(problem, &name)
        {
            let objection = self.objection(model)?;
            if let Some(Objection::Invalid(why)) = objection {
                return Err(self.refusal(format!(
                    "the input is not saved as `{name}`, since {why}; {remedy}"
                )));
            }
            if self.try_as(&name)? {
                if let Some(Objection::ChangesResult(why)) = objection {
                    let message = format!("`{name}` is saved as you asked, but {why}");
                    self.context
                        .say(Finding::warning(Code::ChangedResult, message).of(&problem.name));
                }
                return Ok(name);
            }
        }
        self.save_where_it_fits(names, remedy)
    }

    /// In the widest group that takes it as valid, and in which it changes no declared result.
    pub fn save_where_it_fits(
        &self,
        names: impl Iterator<Item = String> + Clone,
        remedy: &str,
    ) -> Result<String> {
        let mut reasons = Vec::new();
        for model in model_tests(self.problem) {
            let group = if model.sample { "secret/" } else { folder_of(&model.name) };
            let moved = |name: String| format!("{group}{}", &name[folder_of(&name).len()..]);
            let name =
                names.clone().map(moved).find(|it| !is_taken(self.problem, it).unwrap_or(false));
            let why = match (self.objection(model)?, name) {
                (Some(Objection::Invalid(why) | Objection::ChangesResult(why)), _) => why,
                (None, Some(name)) if self.try_as(&name)? => return Ok(name),
                _ => "the problem would not take a test of that name".to_owned(),
            };
            reasons.push(format!("in tests/{group}: {why}"));
        }
        let message = format!("the input is not saved, since no group is sure to fit it; {remedy}");
        let finding = Finding::error(Code::NotSaved, message).with_detail(reasons.join("\n"));
        Err(finding.of(&self.problem.name).into())
    }
}
