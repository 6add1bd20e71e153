//! The other graders, each with its quickest flags and with judge's compiler commands.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::race::{Race, timed};
use crate::support::values_of;
use crate::support::workload::{Workload, succeed};

pub const NAMES: [&str; 3] = ["oj", "verifyproblem", "bt"];
pub const CPP_FLAGS: &str = "-O2 -pipe -DONLINE_JUDGE -std=gnu++20 -static -s -pthread";

/// The virtual environment that `benches/install-peers` made for this peer.
fn home(peer: &str) -> Option<PathBuf> {
    let folder = values_of("--peers").pop();
    if folder.is_none() {
        eprintln!("skipped {peer}: give --peers FOLDER, after `benches/install-peers FOLDER`");
    }
    Some(Path::new(&folder?).join(peer).canonicalize().expect("the peer is installed"))
}

pub fn program(peer: &str) -> Option<PathBuf> {
    Some(home(peer)?.join("bin").join(peer))
}

/// With no network, since `oj` asks for updates, and none of the user's settings.
pub fn offline(workload: &Workload, program: &Path) -> Command {
    let mut command = workload.command("unshare");
    command.args(["--net", "--map-current-user"]).arg(program);
    command.env("XDG_CONFIG_HOME", workload.path(".config"));
    command
}

pub fn default_validator() -> Option<PathBuf> {
    let mut files = walkdir::WalkDir::new(home("verifyproblem")?).into_iter().flatten();
    let found = files.find(|it| it.file_name() == "default_validator" && it.file_type().is_file());
    Some(found.expect("problemtools has its validator").into_path())
}

pub struct Peer<'a> {
    pub name: &'static str,
    program: PathBuf,
    workload: &'a Workload,
}

impl<'a> Peer<'a> {
    pub fn all(workload: &'a Workload) -> impl Iterator<Item = Self> {
        let python =
            succeed(Command::new("python3").args(["-c", "import sys; print(sys.executable)"]));
        let python = python.trim();
        let languages = format!(
            "c:\n  compile: gcc -O2 -pipe -static -s -o {{binary}} {{files}} -lm\n\
             cpp:\n  compile: g++ {CPP_FLAGS} -o {{binary}} {{files}}\n\
             java:\n  compile: javac -encoding UTF-8 -sourcepath {{path}} -d {{path}} {{files}}\n\
             python3:\n  compile: {python} -m py_compile {{files}}\n  run: {python} {{mainfile}}\n"
        );
        workload.write(".config/problemtools/languages.yaml", &languages);
        workload.write("languages.yaml", languages);
        NAMES
            .into_iter()
            .filter_map(move |name| Some(Self { name, program: program(name)?, workload }))
    }

    /// `package` is a Kattis package, and `binary` what `oj` runs on its secret tests.
    pub fn command(&self, package: &Path, binary: &str, threads: usize) -> Command {
        let mut command = offline(self.workload, &self.program);
        let words = match self.name {
            "oj" => format!("test -c {binary} -d data/secret -f %s.%e -s --gnu-time false"),
            "verifyproblem" => ". -p submissions".to_owned(),
            // `judge` gives a package of this format a verdict on every test.
            _ => "run -aa --no-generate --no-bar --no-test-case-sanity-checks".to_owned(),
        };
        // Each is quicker on one core with no pool at all.
        let threads = match (self.name, threads) {
            ("bt", 1) => vec!["-j0".to_owned()],
            (_, 1) => Vec::new(),
            _ => vec![format!("-j{threads}")],
        };
        // `bt` keeps its builds there.
        let temporary = tempfile::tempdir_in(self.workload.path("")).expect("a folder can be made");
        command.args(words.split(' ')).args(threads).current_dir(package);
        command.env("TMPDIR", temporary.keep());
        command
    }

    /// The package as this peer reads it: `bt` only the current version, `verifyproblem` only legacy.
    pub fn package(&self, tests: &[(String, String)], sources: &[(String, String)]) -> PathBuf {
        let write =
            |name: &str, text: &str| self.workload.write(&format!("{}/{name}", self.name), text);
        let answer = if self.name == "oj" { "out" } else { "ans" };
        for (index, (input, output)) in tests.iter().enumerate() {
            write(&format!("data/secret/{index}.in"), input);
            write(&format!("data/secret/{index}.{answer}"), output);
        }
        sources
            .iter()
            .for_each(|(name, text)| write(&format!("submissions/accepted/{name}"), text));
        if self.name == "bt" {
            let id = "00000000-0000-4000-8000-000000000000";
            let limits = "limits:\n  time_limit: 2";
            write(
                "problem.yaml",
                &format!("problem_format_version: 2025-09\nname: P\nuuid: {id}\n{limits}"),
            );
            write("statement/problem.en.tex", "\\problemname{P}\n");
        } else {
            write("problem.yaml", "name: P\n");
            write("problem_statement/problem.en.tex", "\\problemname{P}\n");
        }
        self.workload.path(self.name)
    }

    /// Runs it, and checks that it accepted `programs` programs.
    pub fn accepts(&self, mut command: Command, programs: usize) {
        let said = succeed(&mut command);
        let sign = match self.name {
            "oj" => "test success",
            "verifyproblem" => " OK: AC ",
            _ => " AC ",
        };
        assert_eq!(said.matches(sign).count(), programs, "{}: {said}", self.name);
    }

    /// Enters it on a package whose `programs` are all right.
    pub fn enter(
        self,
        race: Race<'a>,
        package: PathBuf,
        programs: usize,
        threads: usize,
    ) -> Race<'a> {
        let binary = self.workload.path("sum").display().to_string();
        race.with(self.name, move || {
            let command = self.command(&package, &binary, threads);
            timed(|| self.accepts(command, programs))
        })
    }
}
