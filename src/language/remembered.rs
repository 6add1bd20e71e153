//! Toolchains as an earlier run found them, since asking a shim or a JVM takes up to seconds.
//!
//! A record holds while the environment, the programs on the `PATH`, the version managers'
//! settings and the toolchain's own files are all unchanged, and for a quarter of an hour at most.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

use super::toolchain::{self, Installed, candidates, tool_names};
use crate::digest::Digest;
use crate::exec::Toolchain;
use crate::model::LanguageSpec;
use crate::store::{BOOT, Cache, Stamp};

const TRUSTED_SECONDS: u64 = 15 * 60;
/// Every shell changes these, and no toolchain goes by them.
const SHELL_VARIABLES: [&str; 4] = ["_", "PWD", "OLDPWD", "SHLVL"];
/// Where version managers keep their choice: below the folder above their shims, or below home.
const VERSION_FILES: [&str; 9] = [
    "version",
    "settings.toml",
    "tools/user/platform.json",
    ".rustup/settings.toml",
    ".tool-versions",
    ".python-version",
    ".config/mise/config.toml",
    ".config/go/env",
    ".config/uv/.python-version",
];

#[derive(Serialize, Deserialize)]
struct Record {
    found_at: u64,
    identity: Digest,
    tools: BTreeMap<String, PathBuf>,
    roots: Vec<PathBuf>,
    version: String,
    path: PathBuf,
    watched: Vec<(PathBuf, Option<Stamp>)>,
}

fn stamped(paths: impl IntoIterator<Item = PathBuf>) -> Vec<(PathBuf, Option<Stamp>)> {
    paths.into_iter().map(|path| (path.clone(), Stamp::of(&path))).collect()
}

fn places_that_choose(spec: &LanguageSpec) -> Vec<PathBuf> {
    let tools: Vec<PathBuf> = tool_names(spec).flat_map(|(name, _)| candidates(name)).collect();
    let managers = tools.iter().filter_map(|tool| Some(tool.parent()?.parent()?.to_owned()));
    let tops = managers
        .chain(std::env::home_dir())
        .chain(std::env::var_os("RUSTUP_HOME").map(PathBuf::from));
    let choices: Vec<_> = tops.flat_map(|top| VERSION_FILES.map(|name| top.join(name))).collect();
    [tools, choices].concat()
}

pub(super) fn find(
    language: &str,
    spec: &LanguageSpec,
    cache: &Cache,
) -> Result<Installed, String> {
    let mut environment: Vec<_> = std::env::vars_os().collect();
    environment.retain(|(name, _)| !SHELL_VARIABLES.iter().any(|it| name == it));
    environment.sort();
    let choosers = stamped(places_that_choose(spec));
    let key = Digest::of_value(&(&*BOOT, format!("{spec:?}"), environment, &choosers));
    let Ok(key) = key else { return toolchain::find(language, spec) };
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    let holds = |known: &Record| {
        (known.found_at..known.found_at + TRUSTED_SECONDS).contains(&now)
            && known.watched.iter().all(|(path, stamp)| Stamp::of(path) == *stamp)
    };
    let log = cache.log(key);
    if let Some(Record { identity, tools, roots, version, path, .. }) = log.get(key).filter(holds) {
        let toolchain = Arc::new(Toolchain { name: language.to_owned(), identity, tools, roots });
        return Ok(Installed { toolchain, version, path, libraries: Vec::new() });
    }
    let installed = toolchain::find(language, spec)?;
    let Installed { toolchain, version, path, libraries } = installed.clone();
    let (tools, roots) = (toolchain.tools.clone(), toolchain.roots.clone());
    let watched = stamped(tools.values().chain(&roots).cloned().chain(libraries));
    if watched.iter().chain(&choosers).flat_map(|(_, stamp)| stamp).all(Stamp::is_settled) {
        let identity = toolchain.identity;
        let _ =
            log.put(key, &Record { found_at: now, identity, tools, roots, version, path, watched });
    }
    Ok(installed)
}
