//! The helper, built with plain `rustc`, so that its exit statuses are seen as testlib's.

mod generator;
mod interactor;
mod reader;
mod validator;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::support::{Outcome, Scratch, repository};

const HELPER: &str = include_str!("../../../src/helper/judge.rs");

fn compile(source: &str, flags: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("judge.rs", HELPER).write("program.rs", source);
    let mut rustc = scratch.command_of("rustc");
    rustc.args(["--edition", "2021", "-D", "warnings"]).args(flags);
    Outcome::of(rustc, "program.rs").exits(0);
    scratch
}

/// `probe.rs`, ready to follow `script`. It is built without `-O`, so an overflow would panic.
fn probe(scratch: &Scratch, script: &str) -> Command {
    static BINARY: OnceLock<PathBuf> = OnceLock::new();
    let binary = BINARY.get_or_init(|| {
        let source = include_str!("probe.rs");
        let digest = blake3::hash(format!("{HELPER}{source}").as_bytes());
        let binary = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("probe-{digest}"));
        if !binary.exists() {
            // Renamed into place, since another test process may be building it too.
            let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
            compile(source, &["--out-dir", folder.path().to_str().unwrap()]);
            std::fs::rename(folder.path().join("program"), &binary).unwrap();
        }
        binary
    });
    let mut command = scratch.command_of(binary);
    command.env("PROBE", script);
    command
}

#[test]
fn documented_examples_compile() {
    let page = std::fs::read_to_string(repository().join("docs/helper.md")).unwrap();
    let examples: Vec<_> = page.split("```").filter_map(|it| it.strip_prefix("rust\n")).collect();
    assert_eq!(examples.len(), 4);
    for example in examples {
        compile(example, &["--emit", "metadata"]);
    }
}
