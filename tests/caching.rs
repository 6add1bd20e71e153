//! No speed-up may change a result.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use crate::support::scripts::ADD;
use crate::support::tiers::copy_executable;
use crate::support::{JUDGE, Outcome, Scratch, have, strings};

/// With the commands that it really ran.
fn traced(scratch: &Scratch, line: &str) -> (Outcome, String) {
    traced_by(JUDGE.as_ref(), scratch, line)
}

fn traced_by(judge: &Path, scratch: &Scratch, line: &str) -> (Outcome, String) {
    let mut command = scratch.command_of(judge);
    command.env("JUDGE_CACHE_DIR", scratch.path(".cache"));
    command.env("JUDGE_TRACE", scratch.write(".trace", "").path(".trace"));
    (Outcome::of(command, &format!("{line} --json -")), scratch.read(".trace"))
}

/// Until the digests of files that were just written are remembered.
fn settle() {
    std::thread::sleep(Duration::from_millis(150));
}

/// A language whose build copies the source, and whose compiler says the version given.
fn own_language(scratch: &Scratch, version: &str, keys: &str) {
    scratch.sh("tools/bin/copier", &format!("[ $1 = --version ] && echo {version} || cp $1 $2"));
    let copier = scratch.path("tools/bin/copier").display().to_string();
    let commands = format!("build = '{copier} {{main}} built {{flags}}'\nrun = 'sh {{dir}}/built'");
    let config = format!("[languages.own]\nextensions = ['own']\n{commands}\n{keys}");
    scratch.write("judge.toml", config);
}

#[test]
fn each_part_of_a_key_is_noticed() {
    let scratch = Scratch::new();
    scratch.test("p", "1", "1 2\n", "3\n").write("a.own", ADD);
    own_language(&scratch, "1", "");
    let changes = |what: &str, flags: &str, expected: [usize; 2]| {
        for expected in [expected, [0, 0]] {
            settle();
            let (outcome, trace) = traced(&scratch, &format!("run p a.own {flags}"));
            let jobs = ["copier", "$program/built"].map(|word| trace.matches(word).count());
            assert_eq!(jobs, expected, "builds and runs after {what}:\n{}", outcome.text());
        }
    };
    changes("nothing", "", [1, 1]);
    scratch.write("a.own", format!("{ADD} # edited"));
    changes("the source", "", [1, 1]);
    own_language(&scratch, "2", "");
    changes("the toolchain", "", [1, 1]);
    own_language(&scratch, "2", "flags = ['-O1']");
    changes("the flags", "", [1, 0]);
    own_language(&scratch, "2", "flags = ['-O1']\nenv = { A = 'b' }");
    changes("the environment", "", [1, 1]);
    scratch.write("p/tests/1.in", "2 1\n");
    changes("the input", "", [0, 1]);
    scratch.write("p/tests/1.ans", "4\n");
    changes("the answer", "", [0, 0]);
    for flags in ["--time-limit 3", "--memory-limit 100", "--output-limit 1"] {
        changes(flags, flags, [0, 1]);
    }
    if traced(&scratch, "run p a.own").0.report()["sandbox"] != "none" {
        changes("the tier", "--sandbox none", [1, 1]);
    }
    scratch.write("p/problem.toml", "[io]\ninput = 'in.txt'");
    changes("the input's name", "", [0, 1]);
}

#[test]
fn a_build_that_lacked_a_library_is_tried_again_and_no_other_failure_is() {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::new();
    scratch.test("p", "1", "1 2\n", "3\n");
    scratch.write("lacking.c", "#include <not/installed.h>\nint main(void) {}\n");
    scratch.write("broken.c", "int main(void) { undeclared; }\n");
    for (line, builds) in [("run p lacking.c", 1), ("run p broken.c", 0)] {
        traced(&scratch, line).0.verdicts(&["CE"]);
        let (outcome, trace) = traced(&scratch, line);
        outcome.verdicts(&["CE"]);
        assert_eq!(trace.lines().count(), builds, "{trace}");
    }
}

#[test]
fn a_test_that_several_groups_hold_is_run_once() {
    let scratch = Scratch::new();
    for name in ["small/1", "medium/1", "large/1"] {
        scratch.test("p", name, "1 2\n", "3\n");
    }
    scratch.test("p", "large/2", "2 2\n", "4\n").write("a.sh", ADD);
    let (outcome, trace) = traced(&scratch, "run p a.sh -j2");
    outcome.verdicts(&["AC"]);
    assert_eq!(trace.matches("$program/main.sh").count(), 2, "{trace}");
}

#[test]
fn a_slow_language_is_built_first_and_reported_in_its_place() {
    let scratch = Scratch::new();
    own_language(&scratch, "1", "build_time_limit = '5m'");
    scratch.test("p", "1", "1 2\n", "3\n").write("last.own", "echo 0");
    let quick = Vec::from_iter((0..40).map(|it| format!("{it}.sh")));
    quick.iter().for_each(|name| _ = scratch.write(name, format!("sleep 0.01; {ADD} # {name}")));
    let (outcome, trace) = traced(&scratch, &format!("run p {} last.own -j2", quick.join(" ")));
    outcome.verdicts(&[&["AC"; 40][..], &["WA"]].concat());
    let (before, after) = trace.split_once("copier").unwrap();
    assert!(before.lines().count() < after.lines().count(), "{trace}");
}

#[test]
fn another_build_of_judge_reuses_nothing() {
    let (scratch, elsewhere) = (Scratch::new(), Scratch::new());
    let (mut binary, build) = (std::fs::read(JUDGE).unwrap(), env!("JUDGE_BUILD"));
    let places: Vec<_> = memchr::memmem::find_iter(&binary, build).collect();
    assert!(!places.is_empty(), "the binary doesn't hold {build}");
    for place in places {
        binary[place] = if binary[place] == b'0' { b'1' } else { b'0' };
    }
    let other = elsewhere.path("judge");
    copy_executable(&elsewhere.write_executable("patched", binary).path("patched"), &other);

    scratch.test("p", "1", "1 2\n", "3\n").sh("p/checker.sh", "cmp $2 $3").write("a.own", ADD);
    own_language(&scratch, "1", "");
    let jobs = |judge: &Path| {
        let (outcome, trace) = traced_by(judge, &scratch, "run p a.own");
        outcome.exits(0);
        trace.lines().count()
    };
    // A build, a run and a check.
    let ours = Path::new(JUDGE);
    assert_eq!([ours, ours, &other, &other, ours].map(jobs), [3, 0, 3, 0, 0]);
}

#[test]
fn an_edit_that_keeps_the_size_and_the_time_is_noticed() {
    let scratch = Scratch::new();
    scratch.test("p", "1", "1 2\n", "3\n").sh("a.sh", ADD);
    for (name, text, verdict) in [("1.in", "1 3\n", "WA"), ("1.ans", "4\n", "AC")] {
        settle();
        traced(&scratch, "run p a.sh");
        let path = scratch.path(format!("p/tests/{name}"));
        let modified = path.metadata().unwrap().modified().unwrap();
        scratch.write(&path, text);
        File::open(path).unwrap().set_modified(modified).unwrap();
        settle();
        traced(&scratch, "run p a.sh").0.verdicts(&[verdict]);
    }
}

#[test]
fn a_remembered_comparison_follows_the_answer_and_the_rules() {
    let scratch = Scratch::new();
    let answer = "7\n".repeat(20_000);
    scratch.test("p", "1", "", &answer).sh("a.sh", "yes '7 ' | head -n 20000");
    let gives = |flags: &str, verdict: &str| {
        settle();
        let [first, again] = [(); 2].map(|()| traced(&scratch, &format!("run p a.sh {flags}")).0);
        assert_eq!(
            first.verdicts(&[verdict]).first_result()["message"],
            again.first_result()["message"]
        );
        again.verdicts(&[verdict]);
    };
    gives("", "AC");
    gives("--compare exact", "WA");
    scratch.write("p/tests/1.ans", answer.replacen('7', "8", 1));
    gives("", "WA");
    scratch.write("p/tests/1.ans", "7 \r\n".repeat(20_000));
    gives("--compare exact", "AC");
    scratch.write("p/problem.toml", "raw = true");
    gives("--compare exact", "WA");
}

#[test]
fn a_large_cached_file_that_was_overwritten_is_a_miss() {
    let scratch = Scratch::new();
    scratch.test("p", "1", "", "7\n".repeat(50_000)).sh("a.sh", "yes 7 | head -n 50000");
    traced(&scratch, "run p a.sh").0.exits(0);
    let files = walkdir::WalkDir::new(scratch.path(".cache/judge-cache-1/files")).into_iter();
    let stored = files.flatten().find(|it| it.file_type().is_file()).unwrap();
    scratch.write(stored.path(), "8\n".repeat(50_000));
    assert_eq!(traced(&scratch, "run p a.sh").1.lines().count(), 1);
    assert_eq!(traced(&scratch, "run p a.sh").1.lines().count(), 0);
}

#[test]
fn a_problem_may_have_more_large_generated_files_than_can_be_open() {
    let scratch = Scratch::new();
    scratch.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n");
    let tests = "data: {secret: {data: {t: {generate: 'lines.sh {count}', count: 80}}}}";
    let solution = "solution: /submissions/accepted/copy.sh";
    scratch.write("p/generators/generators.yaml", format!("{solution}\n{tests}\n"));
    scratch.sh("p/generators/lines.sh", "seq $1 20000").sh("p/submissions/accepted/copy.sh", "cat");
    scratch.sh("a.sh", "cat; :");
    scratch.write_executable("limited", format!("#!/bin/sh\nulimit -n 128; exec {JUDGE} \"$@\"\n"));
    for is_cached in [false, true] {
        let (outcome, trace) = traced_by(&scratch.path("limited"), &scratch, "run p a.sh -j1");
        outcome.verdicts(&["AC"]);
        assert_eq!(trace.is_empty(), is_cached, "{trace}");
    }
}

#[test]
fn sources_build_the_same_with_a_precompiled_header() {
    if !have("g++") {
        return;
    }
    const HEADER: &str = "#include <bits/stdc++.h>\n";
    let main = |body: &str| format!("int main() {{ {body}; }}\n");
    let asserting = main("assert(false); std::puts(\"1\")");
    let sources = [
        ("a", format!("// A comment.\n{HEADER}{}", main("std::cout << std::min(1, 2)")), "AC"),
        ("b", format!("{HEADER}{asserting}"), "RTE"),
        ("c", format!("#define NDEBUG\n{HEADER}{asserting}"), "AC"),
        ("d", format!("#include <cstdio>\n{}", main("std::vector<int> v; std::puts(\"1\")")), "CE"),
        ("e", format!("{HEADER}{}", main("std::list<int> l; std::sort(l.begin(), l.end())")), "CE"),
    ];
    let scratch = Scratch::new();
    // In this dialect the header is far less work.
    scratch.write(
        "judge.toml",
        "[languages.cpp]\nflags = ['-std=gnu++98 -static -s', '-std=gnu++98']",
    );
    scratch.test("p", "1", "", "1\n");
    for (name, text, _) in &sources {
        scratch.write(format!("class/{name}.cpp"), text);
    }
    let grade = || traced(&scratch, "grade class --problem p -j1");
    let (plain, trace) = grade();
    plain.verdicts(&sources.each_ref().map(|it| it.2));
    assert!(!trace.contains("CPLUS_INCLUDE_PATH"));

    // In a class of this size the header is precompiled at once.
    scratch.remove(".cache");
    for index in 0..5 {
        scratch.sh(&format!("class/z{index}.sh"), "echo 1");
    }
    let (aided, trace) = grade();
    assert_eq!(trace.matches("CPLUS_INCLUDE_PATH").count(), 3, "{trace}");
    for field in ["verdict", "message"] {
        let of = |outcome: &Outcome| strings(&outcome.report()["results"], field)[..5].to_vec();
        assert_eq!(of(&aided), of(&plain));
    }
    assert_eq!(grade().1, "");

    // A file with a library header's name stands in for it, also inside that header.
    scratch.write("own/main.cpp", &sources[1].1).write("own/cassert", "#define assert(x)\n");
    traced(&scratch, "run p own").0.verdicts(&["AC"]);
}
