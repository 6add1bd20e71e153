//! Interactive, multi-pass and output-only problems, included graders, groups and derived limits.

mod expectations;
mod groups;
mod includes;
mod interaction;
mod limits;
mod outputs;
mod passes;

use crate::support::Scratch;

/// Repeats its input, which is right on every test of [`with_groups`].
const ECHO: &str = "read word; echo $word";

/// The problem `p`, with a test for each name. Its input and its answer are that name.
fn with_groups(config: &str, tests: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/problem.toml", config);
    for name in tests {
        scratch.test("p", name, format!("{name}\n"), format!("{name}\n"));
    }
    scratch
}

/// Like [`ECHO`], but wrong on the tests that match a shell pattern.
fn failing(pattern: &str) -> String {
    format!("read word; case $word in {pattern}) echo no;; *) echo $word;; esac")
}
