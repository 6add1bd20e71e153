use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::values_of;

/// The binary that `--judge` names, or else this build's: under `cargo bench`, a release.
pub fn judge_binary() -> PathBuf {
    let given = values_of("--judge").pop();
    given.map_or(env!("CARGO_BIN_EXE_judge").into(), |it| {
        fs::canonicalize(it).expect("the binary exists")
    })
}

/// A scratch folder of problems and programs, with a cache of its own.
pub struct Workload {
    folder: tempfile::TempDir,
}

pub struct Judged {
    pub report: Value,
    /// Of the whole command.
    pub took: Duration,
}

impl Judged {
    /// The seconds that it took, provided that `count` tests were accepted and no other ran.
    #[track_caller]
    pub fn accepted(&self, count: usize) -> f64 {
        let results = self.report["results"].as_array().into_iter().flatten();
        let tests: Vec<_> = results.flat_map(|it| it["tests"].as_array()).flatten().collect();
        let failed = tests.iter().find(|test| test["verdict"] != "AC");
        assert!(failed.is_none() && tests.len() == count, "{failed:?} {}", self.report["findings"]);
        self.took.as_secs_f64()
    }

    /// Those of the first program.
    pub fn tests(&self) -> &[Value] {
        let tests = self.report["results"][0]["tests"].as_array();
        tests.unwrap_or_else(|| panic!("nothing was judged: {:#}", self.report))
    }
}

#[track_caller]
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {said}");
    said
}

impl Workload {
    pub fn new() -> Self {
        let folder = tempfile::Builder::new().prefix("judge-bench-").tempdir();
        Self { folder: folder.expect("a scratch folder can be made") }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| fs::write(&path, content))
            .unwrap_or_else(|error| panic!("writing {name}: {error}"));
    }

    /// Adds a test to a native problem.
    pub fn test(&self, problem: &str, name: &str, input: &str, answer: &str) {
        self.write(&format!("{problem}/tests/{name}.in"), input);
        self.write(&format!("{problem}/tests/{name}.ans"), answer);
    }

    /// Any program, started in this folder.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.folder.path()).env("JUDGE_CACHE_DIR", self.path(".cache"));
        command
    }

    pub fn compile_rust(&self, name: &str, source: &str) {
        let file = format!("{name}.rs");
        self.write(&file, source);
        let built = self.command("rustc").args(["-O", "--edition", "2021", &file]).status();
        assert!(built.is_ok_and(|status| status.success()), "{file} doesn't compile");
    }

    /// A static binary from C.
    pub fn compile_c(&self, name: &str, source: &str) -> PathBuf {
        let file = format!("{name}.c");
        self.write(&file, source);
        succeed(self.command("gcc").args(["-O2", "-static", "-s", &file, "-o", name]));
        self.path(name)
    }

    pub fn empty_cache(&self) {
        let _ = fs::remove_dir_all(self.path(".cache"));
    }

    /// Runs `judge` with the words of `line`.
    pub fn judge(&self, line: &str) -> Judged {
        self.judge_with(self.command(judge_binary()), line)
    }

    /// Runs `judge`, and gives the peak memory of its own process: `wait` would report its compilers' too.
    pub fn peak_mib(&self, line: &str) -> f64 {
        let mut judge = self
            .command(judge_binary())
            .args(line.split(' '))
            .stdout(Stdio::null())
            .spawn()
            .expect("judge starts");
        let read = |pid: u32| {
            let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
            let kib = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
            Some(kib.trim().trim_end_matches(" kB").parse::<f64>().ok()? / 1024.0)
        };
        let mut mib = 0.0;
        while judge.try_wait().expect("judge is a child").is_none() {
            mib = read(judge.id()).unwrap_or(mib);
            std::thread::sleep(Duration::from_millis(5));
        }
        mib
    }

    pub fn judge_with(&self, mut command: Command, line: &str) -> Judged {
        command.args(line.split_whitespace()).args(["--quiet", "--json", "-"]);
        let start = Instant::now();
        let output = command.output().expect("judge starts");
        let took = start.elapsed();
        let report = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            panic!("judge {line}: {}", String::from_utf8_lossy(&output.stderr))
        });
        Judged { report, took }
    }
}
