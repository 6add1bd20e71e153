//! Work that the judge cannot get at has no mark.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use super::*;
use crate::archives::forge::{Item, zip};
use crate::support::scripts::ADD;
use crate::support::tiers::{Setting, Site, User};
use crate::support::{JUDGE, available};

/// Grades as a user who may not read these.
fn without_reading(files: &[&str], closed: &[&str], problems: &str) -> Outcome {
    let scratch = class(&Vec::from_iter(files.iter().map(|name| (*name, ADD))));
    scratch.test("other", "1", "1 2\n", "3\n");
    let site =
        Site::new(Setting { tier: "landlock", user: User::Ordinary, variables: &[] }, scratch);
    let mut command = site.command();
    command.args(["grade", "class", "--json", "-"]);
    let set_mode = |mode| {
        for name in closed {
            fs::set_permissions(site.path("class").join(name), Permissions::from_mode(mode))
                .unwrap();
        }
    };
    set_mode(0);
    let outcome = Outcome::of(command, problems);
    set_mode(0o700);
    outcome
}

#[test]
fn what_may_not_be_read_is_never_a_zero() {
    let files = ["a/sum.sh", "b/sum.sh", "c.zip", "d/sum.sh", "d/report.pdf"];
    let outcome =
        without_reading(&files, &["a/sum.sh", "b", "c.zip", "d/report.pdf"], "--problem sum");
    outcome.exits(3).verdicts(&["JE", "JE", "JE", "AC"]).says("Permission denied").scores(None);

    let both = "--problem sum --problem other";
    let outcome = without_reading(&["a/sum.sh", "a/other.sh", "b/sum.sh"], &["a/other.sh"], both);
    outcome.verdicts(&["JE", "AC", "AC"]);
    let files = ["sum/a.sh", "sum/b.sh", "other/a.sh"];
    without_reading(&files, &["other"], both).exits(3).verdicts(&[]).says("anyone's work");
}

#[test]
fn a_full_disk_takes_the_mark_only_of_what_does_not_fit() {
    let long = format!("{ADD}\n{}", "#".repeat(4 << 20));
    let scratch = class(&[("a/sum.sh", &*long), ("c/sum.sh", ADD)]);
    scratch.write("class/b.zip", zip(&[Item::file("sum.sh", &long)])).write("disk/.keep", "");
    scratch.compile_c("launcher", include_str!("../confinement/launcher.c"));
    let mut launcher = scratch.command_of(scratch.path("launcher"));
    launcher.args(["disk", "size=3m", JUDGE]).env("JUDGE_CACHE_DIR", scratch.path("disk"));
    let outcome = Outcome::of(launcher, "grade class --problem sum --json -");
    if available("user namespaces", outcome.status != Some(99)) {
        outcome.exits(3).verdicts(&["JE", "JE", "AC"]).scores(None);
    }
}
