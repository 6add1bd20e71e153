//! Adding a test that `stress` or `audit` found to its problem.

use std::fs;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::context::{Context, load_one};
use crate::batch::Example;
use crate::model::{Code, Finding, Origin, Problem, Result, Stop};

/// The folder that new tests are named from. It is asked for before any work is spent.
pub fn folder(problem: &Problem) -> Result<&Path> {
    let why = match &problem.origin {
        Origin::Folder { tests } => return Ok(tests),
        Origin::Bare => return Ok(&problem.root),
        Origin::Archive(_) => "no test can be saved into an archive; unpack it first",
        Origin::Listed => {
            "this package lists its tests itself; leave out --save, and add the input that is shown to it"
        }
    };
    Err(Stop::from(Finding::error(Code::Usage, why).of(&problem.name)))
}

fn files(problem: &Problem, name: &str) -> Result<[PathBuf; 2]> {
    let folder = folder(problem)?;
    Ok(["in", "ans"].map(|extension| folder.join(format!("{name}.{extension}"))))
}

pub fn is_taken(problem: &Problem, name: &str) -> Result<bool> {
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

/// `name` in the group of the problem's last test.
pub fn in_last_group(problem: &Problem, name: &str) -> String {
    let last = problem.tests.iter().rfind(|test| !test.sample).map_or("secret/", |test| &test.name);
    format!("{}{name}", &last[..last.rfind('/').map_or(0, |slash| slash + 1)])
}

fn write(paths: &[PathBuf; 2], example: &Example) -> io::Result<()> {
    let answer = example.answer.clone().unwrap_or_else(crate::store::Blob::empty);
    // The answer first: an input alone would be an error, and an answer alone only a warning.
    answer.save_as(&paths[1])?;
    example.input.save_as(&paths[0])
}

/// Where tests may lie differs by format and scoring, so the problem is loaded again to see.
pub fn save(context: &Context, problem: &Problem, name: &str, example: &Example) -> Result<()> {
    for name in [name.to_owned(), in_last_group(problem, name)] {
        if is_taken(problem, &name)? {
            continue;
        }
        let paths = files(problem, &name)?;
        let made: Vec<_> =
            paths[0].ancestors().take_while(|it| !it.exists()).map(Path::to_owned).collect();
        write(&paths, example)
            .map_err(|error| Stop::judge(format!("can't write {}: {error}", paths[0].display())))?;
        let holds_it = |loaded: Problem| loaded.tests.iter().any(|test| test.name == name);
        if matches!(problem.origin, Origin::Bare)
            || load_one(&context.set, &problem.root.to_string_lossy()).is_ok_and(holds_it)
        {
            paths.iter().for_each(|path| {
                context.say(problem.place(Finding::note(Code::Written, "created"), path))
            });
            return Ok(());
        }
        paths.iter().for_each(|path| drop(fs::remove_file(path)));
        made.iter().for_each(|folder| drop(fs::remove_dir(folder)));
    }
    let example = in_last_group(problem, "found");
    Err(Stop::usage(format!(
        "the problem would not take a test `{name}`, so it is not saved; name one like {example}"
    )))
}
