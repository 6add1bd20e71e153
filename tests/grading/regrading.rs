use std::process::{Command, Stdio};

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{GRADE, small_class};
use crate::support::class::{Class, Layout};
use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch};

fn with_own_cache(scratch: &Scratch) -> Command {
    let mut command = scratch.command();
    command.env("JUDGE_CACHE_DIR", scratch.path("cache"));
    command
}

fn grade(scratch: &Scratch, flags: &str) -> Outcome {
    Outcome::of(with_own_cache(scratch), &format!("{GRADE} {flags}"))
}

/// A class, and its gradebook as it comes out with no cache.
fn class() -> (Scratch, String) {
    let scratch = Scratch::new();
    Class { contestants: 12, tests: 6, ..small_class(Layout::FilePerProblem) }
        .write(scratch.root());
    grade(&scratch, "--no-cache --csv plain.csv").exits(0);
    let gradebook = scratch.remove("cache").read("plain.csv");
    (scratch, gradebook)
}

/// The runs whose entries are whole.
fn cached_runs(scratch: &Scratch) -> usize {
    let files = walkdir::WalkDir::new(scratch.path("cache/judge-cache-1/entries")).into_iter();
    let books: String = files
        .flatten()
        .flat_map(|it| std::fs::read_to_string(it.path()))
        .map(|it| it + "\n")
        .collect();
    let is_whole = |line: &&str| {
        let entry = line.find("{\"report\"").map(|start| &line[start..]);
        entry.is_some_and(|it| serde_json::from_str::<serde::de::IgnoredAny>(it).is_ok())
    };
    let runs = books.lines().filter(is_whole);
    runs.map(|line| &line[..24]).collect::<std::collections::HashSet<_>>().len()
}

/// `contestant problem test` for each test that was really run.
fn fresh_runs(outcome: &Outcome) -> Vec<String> {
    let mut runs = Vec::new();
    for result in outcome.report()["results"].as_array().unwrap() {
        for test in result["tests"].as_array().unwrap().iter().filter(|it| it["cached"] == false) {
            let words = [&result["contestant"], &result["problem"], &test["name"]];
            runs.push(words.map(|it| it.as_str().unwrap()).join(" "));
        }
    }
    runs
}

#[test]
fn killed_at_random_moments_it_goes_on_to_the_same_gradebook() {
    let (scratch, expected) = class();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[5; 32]);
    let mut killed = 0;
    for _ in 0..8 {
        let target = cached_runs(&scratch) + (random.next_u32() % 15) as usize;
        let mut command = with_own_cache(&scratch);
        command.args(GRADE.split(' ')).args(["--csv", "out.csv"]).stdout(Stdio::null());
        let mut judge = command.spawn().unwrap();
        while cached_runs(&scratch) < target && judge.try_wait().unwrap().is_none() {
            std::thread::sleep(std::time::Duration::from_micros((random.next_u32() % 2000).into()));
        }
        judge.kill().unwrap();
        killed += usize::from(judge.wait().unwrap().code().is_none());
        assert!(!scratch.path("out.csv").exists() || scratch.read("out.csv") == expected);
    }
    assert!(killed > 0, "no kill came in time");
    let kept = cached_runs(&scratch);
    let last = grade(&scratch, "--csv out.csv --json -");
    assert_eq!(scratch.read("out.csv"), expected);
    assert_eq!(fresh_runs(last.exits(0)).len(), cached_runs(&scratch) - kept);
    assert!(kept > 0);
}

#[test]
fn two_judges_share_one_cache() {
    let (scratch, expected) = class();
    std::thread::scope(|scope| {
        for name in ["one.csv", "two.csv"] {
            let (scratch, expected) = (&scratch, &expected);
            scope.spawn(move || {
                grade(scratch, &format!("--csv {name}")).exits(0);
                assert_eq!(scratch.read(name), *expected);
            });
        }
    });
}

#[test]
fn truncated_cache_files_are_only_misses() {
    let (scratch, expected) = class();
    // A large output is a file of its own in the cache.
    let padded = scratch.read("class/student-0000/difference.sh")
        + "head -c 9000 /dev/zero | tr '\\0' ' '\n";
    scratch.write("class/student-0000/difference.sh", padded);
    let all = fresh_runs(&grade(&scratch, "--json -"));
    for shelf in ["entries", "files"] {
        let files = walkdir::WalkDir::new(scratch.path("cache/judge-cache-1").join(shelf));
        for (index, file) in
            files.into_iter().flatten().filter(|it| it.file_type().is_file()).enumerate()
        {
            let file = std::fs::OpenOptions::new().write(true).open(file.path()).unwrap();
            let len = file.metadata().unwrap().len();
            file.set_len([0, len / 2, len.saturating_sub(1)][index % 3]).unwrap();
        }
        let lost = if shelf == "files" { 6 } else { all.len() - cached_runs(&scratch) };
        let again = grade(&scratch, "--csv out.csv --json -");
        assert_eq!(scratch.read("out.csv"), expected);
        assert!(lost > 0);
        assert_eq!(fresh_runs(&again).len(), lost);
    }
}

#[test]
fn a_late_submission_a_new_test_or_a_mended_checker_costs_only_its_own_work() {
    let scratch = Scratch::new();
    scratch.test("problems/sum", "1", "1 2\n", "3\n").sh("problems/sum/checker.sh", "exit 1");
    scratch.sh("class/s1/sum.sh", ADD);
    assert_eq!(fresh_runs(grade(&scratch, "--json -").verdicts(&["WA"])), ["s1 sum 1"]);
    scratch.sh("problems/sum/checker.sh", "cmp -s \"$2\" \"$3\"");
    assert!(fresh_runs(grade(&scratch, "--json -").verdicts(&["AC"])).is_empty());
    scratch.sh("class/s2/sum.sh", "echo 3");
    assert_eq!(fresh_runs(&grade(&scratch, "--json -")), ["s2 sum 1"]);
    scratch.test("problems/sum", "2", "2 2\n", "4\n");
    assert_eq!(
        fresh_runs(grade(&scratch, "--json -").verdicts(&["AC", "WA"])),
        ["s1 sum 2", "s2 sum 2"]
    );
    assert_eq!(fresh_runs(&grade(&scratch, "--json - --no-cache")).len(), 4);
    assert_eq!(fresh_runs(&grade(&scratch, "--json - --time-limit 3")).len(), 4);
}
