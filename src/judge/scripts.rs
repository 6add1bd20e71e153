//! A jury's program that builds and starts itself, with scripts called `build` and `run`.

use std::sync::Arc;

use super::build::{build_caps, complaint};
use super::{BuildError, Judge};
use crate::digest::Digest;
use crate::exec::{Collect, Job, Reuse, Side, Toolchain};
use crate::language::Source;
use crate::model::LanguageSpec;
use crate::sandbox::is_system_path;
use crate::store::Files;

/// Links are not kept after a build, and `run` is often one.
const BUILD: &str = "./build && if [ -h run ]; then cp -L run .run && mv -f .run run; fi";

/// Through a shell, which also starts a script that has no `#!` line.
pub(super) fn shell(command: &str) -> Vec<String> {
    ["/bin/sh", "-c", command].map(String::from).to_vec()
}

impl Judge {
    /// Python and the C and C++ compilers, as far as they are installed.
    pub(super) fn scripts_toolchain(&self) -> Arc<Toolchain> {
        let languages = ["python", "c", "cpp"].map(|name| self.languages.named(name).ok());
        let found = languages.into_iter().flatten().filter_map(|it| it.installed().ok());
        let found: Vec<&Toolchain> = found.map(|it| &*it.toolchain).collect();
        let identities: String = found.iter().map(|it| it.identity.to_string()).collect();
        // The system's folders come last on the path anyway, and must not hide a user's Python.
        let tools = found.iter().flat_map(|it| it.tools.clone());
        let mut roots: Vec<_> = found.iter().flat_map(|it| it.roots.clone()).collect();
        roots.sort();
        roots.dedup_by(|inner, outer| inner.starts_with(outer));
        Arc::new(Toolchain {
            identity: Digest::of_bytes(identities.as_bytes()),
            tools: tools.filter(|(_, path)| !is_system_path(path)).collect(),
            roots,
        })
    }

    pub(super) fn built_by_script(&self, source: &Source) -> Result<Files, BuildError> {
        if !source.files.contains_key("build") {
            return Ok(source.files.clone());
        }
        let caps = build_caps(&LanguageSpec::default());
        let outcome = self.executor.execute(&Job {
            toolchain: Some(self.scripts_toolchain()),
            files: source.files.clone(),
            collect: Collect::Everything,
            // A failure may be for want of a tool that the key knows nothing of.
            reuse: Reuse::SUCCESS,
            ..Job::new(Side::Jury, shell(BUILD), caps)
        })?;
        if outcome.status() != Some(0) {
            Err(BuildError::Compile(complaint("the build script", &caps, source, &outcome)?))
        } else if !outcome.files.contains_key("run") {
            Err(BuildError::Compile("the build script made no file called `run`".into()))
        } else {
            Ok(outcome.files)
        }
    }
}
