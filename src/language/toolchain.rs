//! Finding a language's programs on this machine, behind version managers' shims too.

use std::collections::BTreeMap;
use std::io::{Read, Seek};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::editable;
use crate::digest::Digest;
use crate::exec::Toolchain;
use crate::model::{LanguageSpec, Words};
use crate::sandbox::is_system_path;
use crate::text::excerpt;

const ANSWER_WITHIN: Duration = Duration::from_secs(60);
/// The names of the toolchains that are no language's.
pub(super) const INTERPRETER: &str = "#!";
pub(super) const SCRIPTS: &str = "the tools of build scripts";

#[derive(Debug, Clone)]
pub struct Installed {
    pub toolchain: Arc<Toolchain>,
    /// The first line that the main tool says of itself.
    pub version: String,
    pub path: PathBuf,
    /// The folders that the version depends on, which a tool may print with it.
    pub(super) libraries: Vec<PathBuf>,
}

fn home() -> Option<PathBuf> {
    std::env::home_dir()?.canonicalize().ok()
}

fn with_home(path: &str) -> PathBuf {
    let in_home = path.strip_prefix("~/").and_then(|rest| Some(home()?.join(rest)));
    in_home.unwrap_or_else(|| path.into())
}

/// Each executable that one of `a|b` names, best first.
pub(super) fn candidates(names: &str) -> Vec<PathBuf> {
    let search = std::env::var_os("PATH").unwrap_or_else(|| "/usr/local/bin:/usr/bin:/bin".into());
    // A relative entry could be a contestant's folder.
    let folders: Vec<_> = std::env::split_paths(&search).filter(|it| it.is_absolute()).collect();
    let places = |name: &str| match name.contains('/') {
        true => vec![with_home(name)],
        false => folders.iter().map(|folder| folder.join(name)).collect(),
    };
    let runs = |file: std::fs::Metadata| file.is_file() && file.permissions().mode() & 0o111 != 0;
    let usable = |path: &PathBuf| path.is_absolute() && path.metadata().is_ok_and(runs);
    names.split('|').flat_map(places).filter(usable).collect()
}

/// What a tool prints. It runs unconfined, since shims need the user's home, and in `/`, so that
/// no file among the submissions can pick the toolchain.
fn ask(tool: &Path, args: &[String], with_stderr: bool) -> Result<String, String> {
    let failed = |why: &dyn std::fmt::Display| format!("{} {why}", tool.display());
    let run = || -> std::io::Result<(Option<bool>, String)> {
        let flags = rustix::fs::MemfdFlags::CLOEXEC;
        let mut said = std::fs::File::from(rustix::fs::memfd_create("answer", flags)?);
        let stderr = if with_stderr { said.try_clone()?.into() } else { Stdio::null() };
        let mut command = Command::new(tool);
        command.args(args).current_dir("/").env("LC_ALL", "C").env_remove("JAVA_TOOL_OPTIONS");
        command.envs(conda_prefix(tool).map(|prefix| ("CONDA_PREFIX", prefix)));
        let mut child =
            command.stdin(Stdio::null()).stdout(said.try_clone()?).stderr(stderr).spawn()?;
        let started = Instant::now();
        while child.try_wait()?.is_none() && started.elapsed() < ANSWER_WITHIN {
            std::thread::sleep((started.elapsed() / 16).max(Duration::from_micros(200)));
        }
        child.kill()?;
        let status = child.wait()?.code();
        let mut text = Vec::new();
        said.rewind()?;
        said.take(4096).read_to_end(&mut text)?;
        Ok((status.map(|status| status == 0), String::from_utf8_lossy(&text).into_owned()))
    };
    match run().map_err(|error| failed(&format_args!("can't be started: {error}")))? {
        (Some(true), text) => Ok(text),
        (Some(false), text) if text.trim().is_empty() => Err(failed(&"fails")),
        (Some(false), text) => {
            Err(failed(&format_args!("fails: {}", excerpt(text.as_bytes(), 200))))
        }
        (None, _) => Err(failed(&"does not answer")),
    }
}

/// A folder that holds more than a toolchain, and so is never shown whole.
fn is_shared(folder: &Path) -> bool {
    const SHARED: [&str; 7] = ["/usr", "/usr/local", "/opt", "/tmp", "/var", "/snap", "/mnt"];
    let is_personal = |home: PathBuf| {
        home.starts_with(folder) || [".local", ".cargo"].iter().any(|it| home.join(it) == folder)
    };
    folder.parent().is_none()
        || SHARED.map(Path::new).contains(&folder)
        || home().is_some_and(is_personal)
}

fn conda_prefix(executable: &Path) -> Option<&Path> {
    executable.ancestors().find(|folder| folder.join("conda-meta").is_dir())
}

/// What to show of the machine for a canonical executable to run.
fn root_of(executable: &Path) -> PathBuf {
    let folder = executable.parent().unwrap_or(executable);
    // The packages of a conda environment use one another's libraries.
    let conda = conda_prefix(executable);
    let prefix = folder.ancestors().take(2).find(|it| it.ends_with("bin")).and_then(Path::parent);
    conda.or(prefix).filter(|root| !is_shared(root)).unwrap_or(executable).to_owned()
}

#[derive(Default)]
struct ToolchainBuilder {
    tools: BTreeMap<String, PathBuf>,
    roots: Vec<PathBuf>,
}

impl ToolchainBuilder {
    fn add(&mut self, name: &str, executable: &Path) -> Result<(), String> {
        let unreadable = |error| format!("{}: {error}", executable.display());
        let real = executable.canonicalize().map_err(unreadable)?;
        let folder =
            executable.parent().unwrap_or(executable).canonicalize().map_err(unreadable)?;
        let link = folder.join(executable.file_name().unwrap_or_default());
        let root = root_of(&real);
        // A link's name can select the tool, and its place a Python virtual environment.
        let venv = folder.parent().filter(|prefix| prefix.join("pyvenv.cfg").is_file());
        let keeps_link = venv.is_some()
            || link.starts_with(&root)
            || (is_system_path(&link) && is_system_path(&real));
        self.roots.extend(venv.map(Path::to_owned));
        self.roots.push(root);
        self.tools.insert(name.to_owned(), if keeps_link { link } else { real });
        Ok(())
    }

    /// `locate` makes a tool print its real path or its prefix, then any more folders it needs.
    fn add_located(&mut self, name: &str, shim: &Path, locate: &[String]) -> Result<(), String> {
        let answer = ask(shim, locate, false)?;
        let mut paths = answer.lines().map(Path::new).filter(|path| path.is_absolute());
        let first = paths.next().unwrap_or(shim);
        let in_prefix = first.join("bin").join(shim.file_name().unwrap_or_default());
        let real = [first, &in_prefix].into_iter().find(|path| path.is_file()).unwrap_or(shim);
        self.add(name, real)?;
        let folders = paths.chain(first.is_dir().then_some(first));
        self.roots.extend(folders.filter(|folder| !is_shared(folder)).map(Path::to_owned));
        Ok(())
    }

    fn finish(mut self, name: String, identity: Digest) -> Arc<Toolchain> {
        self.roots.retain(|root| !is_system_path(root) && root.exists());
        self.roots.sort();
        self.roots.dedup_by(|inner, outer| inner.starts_with(outer));
        Arc::new(Toolchain { name, identity, tools: self.tools, roots: self.roots })
    }
}

/// Each with whether it is a command's own program, not just one that such a program needs.
pub(super) fn tool_names(spec: &LanguageSpec) -> impl Iterator<Item = (&String, bool)> {
    let commands = [&spec.build, &spec.run, &spec.jury_run].into_iter().flatten();
    let named = commands.filter_map(|command| command.0.first()).filter(|it| !it.starts_with('{'));
    named.map(|it| (it, true)).chain(spec.needs.iter().flatten().map(|it| (it, false)))
}

pub(super) fn find(language: &str, spec: &LanguageSpec) -> Result<Installed, String> {
    let version_args = spec.version.clone().map_or_else(|| vec!["--version".into()], |it| it.0);
    let mut found = ToolchainBuilder::default();
    let mut versions = Vec::new();
    for (name, is_main) in tool_names(spec) {
        if found.tools.contains_key(name) {
            continue;
        }
        let mut outcome = Err(format!("`{}` is not on the PATH", name.replace('|', "` or `")));
        // A shim with no version behind it fails, and the system's own program may come next.
        for candidate in candidates(name) {
            outcome = match spec.locate.as_ref().filter(|_| is_main) {
                Some(locate) => found.add_located(name, &candidate, &locate.0),
                None => found.add(name, &candidate),
            };
            if outcome.is_ok() {
                break;
            }
        }
        outcome.map_err(|why| {
            let package = spec.install.as_deref().unwrap_or(name);
            format!("{why}; install {package}")
        })?;
        let path = found.tools[name].clone();
        if is_main {
            versions.push((version_of(&path, &version_args), path));
        }
    }
    let paths = spec.paths.iter().flatten().filter_map(|it| with_home(it).canonicalize().ok());
    let paths: Vec<PathBuf> = paths.collect();
    let (editable, content) = editable::survey(found.tools.values(), &paths);
    found.roots.extend(paths);
    let lines = versions.iter().flat_map(|(version, _)| version.lines());
    let (libraries, said): (Vec<&str>, Vec<&str>) = lines.partition(|it| it.starts_with("watch /"));
    let libraries = libraries.iter().map(|line| line.trim_start_matches("watch ").into());
    let libraries = libraries.chain(editable).collect();
    let toolchain = found
        .finish(language.to_owned(), Digest::of_bytes((said.join("\n") + &content).as_bytes()));
    let (version, path) = versions.into_iter().next().unwrap_or_default();
    let version = version.lines().find(|line| !line.contains("warning"));
    let version = version.unwrap_or_default().trim().to_owned();
    Ok(Installed { toolchain, version, path, libraries })
}

/// A program that belongs to no language. `package` is what to install if it is missing.
pub fn find_tool(name: &str, package: &str) -> Result<Installed, String> {
    let (run, install) = (Some(Words(vec![name.to_owned()])), Some(package.to_owned()));
    find(name, &LanguageSpec { run, install, ..LanguageSpec::default() })
}

/// A tool that can't say its version is known by its content.
fn version_of(tool: &Path, args: &[String]) -> String {
    let said = ask(tool, args, true).ok().filter(|text| !text.trim().is_empty());
    said.unwrap_or_else(|| format!("unknown version\n{}", content_of(tool)))
}

fn content_of(tool: &Path) -> String {
    let digest = std::fs::File::open(tool).and_then(Digest::of_reader);
    digest.map_or_else(|_| tool.display().to_string(), |digest| digest.to_string())
}

/// The interpreter of a `#!` line that no language claims. A contestant chose the line, so it is
/// looked up by name on the user's `PATH`, is never run unconfined, and opens no folder.
pub fn script_toolchain(name: &str) -> Result<Arc<Toolchain>, String> {
    let is_system = |path: &PathBuf| path.canonicalize().is_ok_and(|real| is_system_path(&real));
    let mut found = ToolchainBuilder::default();
    let path = candidates(name).into_iter().find(is_system).ok_or_else(|| {
        format!(
            "the script's interpreter `{name}` is not among the system's programs; install it, \
             or add it as [languages.NAME] in judge.toml"
        )
    })?;
    found.add(name, &path)?;
    Ok(found.finish(format!("{INTERPRETER}{name}"), Digest::of_bytes(content_of(&path).as_bytes())))
}

/// What a build script may use: all of these at once.
pub(super) fn for_scripts(name: String, found: &[&Toolchain]) -> Arc<Toolchain> {
    let identities: String = found.iter().map(|it| it.identity.to_string()).collect();
    // The system's folders come last on the path anyway, and must not hide a user's Python.
    let tools = found.iter().flat_map(|it| it.tools.clone());
    let tools = tools.filter(|(_, path)| !is_system_path(path)).collect();
    let roots = found.iter().flat_map(|it| it.roots.clone()).collect();
    ToolchainBuilder { tools, roots }.finish(name, Digest::of_bytes(identities.as_bytes()))
}
