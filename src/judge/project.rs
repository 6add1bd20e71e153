//! A hand-in that is built by its own command, such as `make`.

use super::build::{build_caps, complaint, warnings};
use super::scripts::shell;
use super::{BuildError, Executable, Judge, JudgeError, Result};
use crate::exec::{Collect, Job, Reuse, Side};
use crate::language::{SANITIZERS, Source};
use crate::model::{LanguageSpec, Project};
use crate::store::{Blob, Bundle, Files};

const COMPILERS: [&str; 6] = ["cc", "gcc", "clang", "c++", "g++", "clang++"];

impl Judge {
    /// `added` goes to every call of a C or C++ compiler, after its own flags.
    pub(super) fn build_project(
        &self,
        source: &Source,
        project: &Project,
        added: &[&str],
    ) -> Result<Executable, BuildError> {
        let toolchain = self.languages.scripts_toolchain("");
        let (mut files, mut said) = (source.files.clone(), String::new());
        if let Some(command) = &project.build {
            let caps = build_caps(&LanguageSpec::default());
            let search = if added.is_empty() {
                ""
            } else {
                "OWN_PATH=$PATH PATH=$PWD/.tools:$PATH; export OWN_PATH\n"
            };
            files.extend(wrappers(added));
            let outcome = self.executor.execute(&Job {
                toolchain: Some(toolchain.clone()),
                files,
                collect: Collect::Everything,
                // A failure may be for want of a tool that the key knows nothing of.
                reuse: Reuse::SUCCESS,
                ..Job::new(Side::Contestant, shell(&format!("{search}{command}")), caps)
            })?;
            if !outcome.report.is_success() {
                let words = complaint("the build", &caps, source, &outcome)?;
                return Err(teachers_fault(&words, project)
                    .map_or(BuildError::Compile(words), BuildError::Judge));
            }
            (said, files) = (warnings(source, &outcome)?, outcome.files);
        }
        let command = project.run.clone().unwrap_or_default();
        let started = command.split_whitespace().next().and_then(|it| it.strip_prefix("./"));
        if let Some(name) = started.filter(|it| !files.contains_key(*it)) {
            let message = format!(
                "there is no `{name}` to start; correct `run` in problem.toml, or see what this hand-in builds"
            );
            return Err(JudgeError::new(message).into());
        }
        Ok(Executable {
            main: command,
            toolchain: Some(toolchain),
            data: files,
            warnings: said,
            ..Executable::of(source, Bundle::new(Files::new()))
        })
    }
}

/// A Makefile may ignore every variable, but not what its compiler's name stands for.
fn wrappers(added: &[&str]) -> Files {
    let is_sanitized = added.iter().any(|it| SANITIZERS.contains(it));
    let dropped = if is_sanitized {
        "for word; do shift; [ \"$word\" = -static ] || set -- \"$@\" \"$word\"; done\n"
    } else {
        ""
    };
    let script = format!(
        "#!/bin/sh\n{dropped}PATH=$OWN_PATH\nexec \"${{0##*/}}\" \"$@\" {}\n",
        added.join(" ")
    );
    let names = COMPILERS.iter().filter(|_| !added.is_empty());
    names.map(|it| (format!(".tools/{it}"), Blob::from_bytes(script.clone()))).collect()
}

/// The program that a shell or `make` says is not installed.
pub(super) fn missing_tool(said: &str) -> Option<&str> {
    said.lines().find_map(|line| {
        let is_makes = line.starts_with("make") && line.contains(": ");
        let endings = [": not found", ": command not found", ": Command not found"];
        let start = endings.iter().find_map(|it| line.strip_suffix(it));
        let start = start
            .or_else(|| line.strip_suffix(": No such file or directory").filter(|_| is_makes))?;
        start.rsplit_once(": ").map(|it| it.1).filter(|it| !it.contains(['/', '.', ' ']))
    })
}

/// Whether what a failed build said shows that no hand-in could have been built.
pub(super) fn teachers_fault(said: &str, project: &Project) -> Option<JudgeError> {
    const SYNTAX: [&str; 4] =
        ["error: expected ", "error: stray ", "error: missing terminating", "error: unterminated"];
    const LIBRARIES: [&str; 5] = ["gtest", "gmock", "catch", "doctest", "GTest"];
    let lacks_target =
        |it: &&str| it.contains("No rule to make target") && !it.contains("needed by");
    let lacks_library = |it: &&str| {
        ["No such file", "cannot find -l", "Could NOT find"].iter().any(|sign| it.contains(sign))
            && LIBRARIES.iter().any(|name| it.contains(name))
    };
    let is_teachers = |line: &str| {
        let place = line.split(':').next().unwrap_or_default();
        project.files.iter().any(|it| place.ends_with(&it.0))
    };
    let first_error = said.lines().find(|it| it.contains("error: "));
    let message = if let Some(tool) = missing_tool(said) {
        format!("`{tool}` is not installed here; install it among the system's programs")
    } else if said.lines().any(|it| lacks_target(&it)) {
        "the Makefile lacks the target that is asked for; correct the command, or see this hand-in's Makefile".to_owned()
    } else if said.lines().any(|it| lacks_library(&it)) {
        "the tests' framework is not installed here; install it, such as Debian's libgtest-dev or catch2".to_owned()
    } else if first_error
        .is_some_and(|line| is_teachers(line) && SYNTAX.iter().any(|it| line.contains(it)))
    {
        "one of the problem's own files has a syntax error; correct it".to_owned()
    } else {
        return None;
    };
    Some(JudgeError::new(message).with_detail(said))
}
