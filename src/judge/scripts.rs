//! A jury's program that builds and starts itself, with scripts called `build` and `run`.

use std::sync::Arc;

use super::build::{build_caps, complaint};
use super::{BuildError, Judge};
use crate::exec::{Collect, Job, Reuse, Side, Toolchain};
use crate::language::Source;
use crate::model::LanguageSpec;
use crate::store::Files;
use crate::units::MIB;

/// Links are not kept after a build, and `run` is often one.
const BUILD: &str = "./build && if [ -h run ]; then cp -L run .run && mv -f .run run; fi";

/// Through a shell, which also starts a script that has no `#!` line.
pub(super) fn shell(command: &str) -> Vec<String> {
    ["/bin/sh", "-c", command].map(String::from).to_vec()
}

impl Judge {
    pub(super) fn tools_of_scripts(&self, source: &Source) -> Arc<Toolchain> {
        let scripts =
            ["build", "run"].into_iter().filter_map(|it| source.files.get(it)?.text(MIB).ok());
        self.languages.scripts_toolchain(&Vec::from_iter(scripts).join("\n"))
    }

    /// All that a folder holds once its `build` has run.
    pub fn run_build_script(&self, files: Files) -> Result<Files, BuildError> {
        let mut source = Source::default();
        source.files = files;
        self.built_by_script(&source)
    }

    pub(super) fn built_by_script(&self, source: &Source) -> Result<Files, BuildError> {
        if !source.files.contains_key("build") {
            return Ok(source.files.clone());
        }
        let caps = build_caps(&LanguageSpec::default());
        let outcome = self.executor.execute(&Job {
            toolchain: Some(self.tools_of_scripts(source)),
            files: source.files.clone(),
            collect: Collect::Everything,
            // A failure may be for want of a tool that the key knows nothing of.
            reuse: Reuse::SUCCESS,
            ..Job::new(Side::Jury, shell(BUILD), caps)
        })?;
        if outcome.report.status() != Some(0) {
            Err(BuildError::Compile(complaint("the build script", &caps, source, &outcome)?))
        } else if !outcome.files.contains_key("run") {
            Err(BuildError::Compile("the build script made no file called `run`".into()))
        } else {
            Ok(outcome.files)
        }
    }
}
