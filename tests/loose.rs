//! Folders of tests with no config, in the naming schemes that people use.

use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch, strings};

/// With `add.sh`, and a test of addition for each pair of files below `p/`.
fn with_pairs(pairs: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (index, (input, answer)) in pairs.iter().enumerate() {
        scratch.write(format!("p/{input}"), format!("{index} 10\n"));
        scratch.write(format!("p/{answer}"), format!("{}\n", index + 10));
    }
    scratch.sh("add.sh", ADD);
    scratch
}

fn with_files(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    names.iter().for_each(|name| _ = scratch.write(name, "1\n"));
    scratch
}

fn tests_of(outcome: &Outcome) -> Vec<String> {
    strings(&outcome.first_result()["tests"], "name")
}

fn problems_of(outcome: &Outcome) -> Vec<String> {
    strings(&outcome.report()["problems"], "name")
}

#[track_caller]
fn assert_tests(pairs: &[(&str, &str)], names: &[&str]) {
    let scratch = with_pairs(pairs);
    let outcome = scratch.json("run p add.sh");
    assert_eq!(tests_of(outcome.exits(0)), names, "{pairs:?}");
    assert_eq!(strings(&outcome.report()["findings"], "message"), [""; 0], "{pairs:?}");
    assert_eq!(problems_of(&scratch.json("list")), ["p"], "{pairs:?}");
}

#[test]
fn every_answer_extension_works_in_every_place() {
    for folder in ["", "tests/", "test/", "Data/"] {
        let pairs = [("1", "ans"), ("2", "out"), ("3", "a"), ("10", "sol"), ("11", "OK")]
            .map(|(name, it)| (format!("{folder}{name}.in"), format!("{folder}{name}.{it}")));
        assert_tests(&pairs.each_ref().map(|it| (&*it.0, &*it.1)), &["1", "2", "3", "10", "11"]);
    }
}

#[test]
fn each_scheme_pairs_its_files() {
    assert_tests(&[("input/input00.txt", "output/output00.txt")], &["00"]);
    assert_tests(&[("input10.txt", "output10.txt"), ("INPUT2.TXT", "Output2.txt")], &["2", "10"]);
    assert_tests(&[("in/x.txt", "out/x.txt"), ("in/big/y", "out/big/y")], &["big/y", "x"]);
    assert_tests(&[("Tests/IN/1.in", "Tests/Out/1.out")], &["1"]);
    assert_tests(&[("01", "01.a"), ("02", "02.a")], &["01", "02"]);
    assert_tests(&[("tests/01.dat", "tests/01.ans")], &["01"]);
    assert_tests(&[("t_1_in.txt", "t_1_expected_output.txt")], &["t_1"]);
    assert_tests(&[("1.in.txt", "1.out.txt"), ("Big.IN", "big.out")], &["1", "Big"]);
    assert_tests(&[("tests/7/input.txt", "tests/7/output.txt")], &["7"]);
}

#[test]
fn samples_are_known_by_name_and_come_first() {
    let coci = [("sum.in.1a", "sum.out.1a"), ("sum.dummy.in.1", "sum.dummy.out.1")];
    assert_tests(&coci, &["sum.dummy.1", "sum.1a"]);
    assert_tests(&[("a.in", "a.out"), ("sample-1.in", "sample-1.out")], &["sample-1", "a"]);
    let beside = [("tests/1.in", "tests/1.out"), ("samples/1.in", "samples/1.out")];
    assert_tests(&beside, &["samples/1", "1"]);

    let scratch = with_pairs(&[("examples/1.in", "examples/1.out")]);
    scratch.write("p/hidden/sample.in", "777 0").write("p/hidden/sample.out", "777");
    scratch.judge("show p").exits(0).says("0 10").never_says("777");
}

#[test]
fn nested_folders_are_groups() {
    let scratch = with_pairs(&[
        ("subtask10/1.in", "subtask10/1.out"),
        ("subtask2/1.in", "subtask2/1.out"),
        ("subtask2/more/1.in", "subtask2/more/1.out"),
    ]);
    let outcome = scratch.json("run p add.sh");
    assert_eq!(tests_of(outcome.exits(0)), ["subtask2/1", "subtask2/more/1", "subtask10/1"]);
    assert!(strings(&outcome.first_result()["groups"], "name").contains(&"subtask10".into()));
}

#[test]
fn two_candidates_for_one_answer_are_both_named() {
    for (input, first, second) in [
        ("1.in", "1.ans", "1.out"),
        ("tests/1.in", "tests/1.ans", "tests/1.out"),
        ("in/1.txt", "ans/1.txt", "out/1.txt"),
    ] {
        let outcome = with_pairs(&[(input, first), (input, second)]).json("run p add.sh");
        outcome.exits(2).says(&format!("{first} and {second}")).finding("ambiguous-file");
    }
    let scratch = with_pairs(&[("a.in", "a.ans")]);
    scratch.write("p/a.out", "\x7fELF").json("run p add.sh").exits(0);
}

#[test]
fn an_input_with_no_answer_is_never_a_pass() {
    for (pair, input, wanted) in [
        (("1.in", "1.out"), "2.in", "2.out"),
        (("1.in", "1.out"), "more/2.in", "more/2.out"),
        (("input1.txt", "output1.txt"), "input2.txt", "output2.txt"),
        (("in/a.txt", "out/a.txt"), "in/b.txt", "out/b.txt"),
        (("01", "01.a"), "02", "02.a"),
        (("t.in.1", "t.out.1"), "t.in.2", "t.out.2"),
    ] {
        let outcome = with_pairs(&[pair]).write(format!("p/{input}"), "").json("run p add.sh");
        outcome.exits(2).finds("missing-answer", &[input]).says(&format!("add {wanted}"));
    }
    let outcome = with_files(&["p/1.in"]).sh("add.sh", ADD).json("run p add.sh");
    outcome.exits(2).finds("missing-answer", &["1.in"]);
}

#[test]
fn a_lone_checker_is_used_in_the_protocol_that_its_source_shows() {
    for (name, body, protocol) in [
        ("checker.sh", r#"[ "$(cat "$2")" = any ]"#, "testlib protocol assumed"),
        ("tests/checker.sh", r#"[ "$(cat "$2")" = any ]"#, "testlib protocol assumed"),
        ("check.sh", r#"read it; [ "$it" = any ] && exit 42; exit 43"#, "Kattis protocol"),
        (
            "sum_checker.sh",
            r#"if [ "$(cat "$3")" = any ]; then echo 1; echo translate:success >&2; else echo 0; fi"#,
            "CMS protocol",
        ),
    ] {
        let scratch = with_pairs(&[("tests/1.in", "tests/1.out")]);
        scratch.sh(&format!("p/{name}"), body).sh("any.sh", "echo any");
        let outcome = scratch.json("run p any.sh add.sh");
        outcome.verdicts(&["AC", "WA"]).finds("lone-checker", &[name]).says(protocol);
    }
}

#[test]
fn a_script_that_only_sounds_like_a_checker_is_not_used() {
    let scratch = with_pairs(&[("1.in", "1.out")]);
    scratch.sh("p/check.sh", "exit 0").sh("p/compare.sh", "exit 0").sh("any.sh", "echo any");
    let outcome = scratch.json("run p any.sh");
    outcome.verdicts(&["WA"]).finds("unused-file", &["compare.sh", "check.sh"]);
}

#[test]
fn a_lone_solution_adds_answers_and_replaces_none() {
    let scratch = with_pairs(&[("in/1.txt", "out/1.txt")]);
    scratch.sh("p/sol.sh", ADD).write("p/gen.py", "");
    scratch.json("run p").exits(0).verdicts(&["AC"]).finds("lone-solution", &["sol.sh"]);
    scratch.write("p/in/2.txt", "2 3\n").json("regen p").exits(0);
    assert_eq!(scratch.read("p/out/2.txt"), "5\n");

    let before = scratch.sh("p/sol.sh", "echo 0").snapshot("p");
    scratch.json("regen p").exits(1).finding("solver-failed");
    assert_eq!(scratch.snapshot("p"), before);
}

#[test]
fn of_several_possible_solutions_none_is_used() {
    let scratch = with_pairs(&[("1.in", "1.out")]);
    scratch.write("p/a.py", "").write("p/b.cpp", "");
    scratch.json("list").exits(0).says("a.py and b.cpp").finding("several-solutions");
    scratch.json("run p").exits(2).says("no reference solver");
}

#[test]
fn configs_apply_without_moving_files() {
    for (folder, config) in [("", ""), ("data/", ""), ("tests/", "tests/")] {
        let (input, answer) = (format!("{folder}input1.txt"), format!("{folder}output1.txt"));
        let scratch = with_pairs(&[(&input, &answer)]);
        scratch.write("judge.toml", "[defaults]\ntime_limit = 3\nmemory_limit = 64\n");
        let limits = || {
            let problem = scratch.json("list").exits(0).report()["problems"][0].clone();
            assert_eq!([&problem["name"], &problem["format"]], ["p", "loose"]);
            ["time_limit_ms", "memory_limit_kib"].map(|key| problem[key].clone())
        };
        assert_eq!(limits(), [3000, 65536]);
        scratch.write(format!("p/{config}problem.toml"), "time_limit = 5\n");
        assert_eq!(limits(), [5000, 65536]);
    }
}

#[test]
fn a_tests_folder_is_never_judged_without_its_problems_settings() {
    let scratch = with_pairs(&[("tests/secret/1.in", "tests/secret/1.out")]);
    scratch.json("run p/tests/ add.sh").verdicts(&["AC"]);
    scratch.json("run p/tests/secret add.sh").verdicts(&["AC"]);
    scratch.sh("p/checker.sh", "exit 1");
    scratch.json("run p/tests/ add.sh").verdicts(&["WA"]);
    scratch.json("run p/tests/secret add.sh").exits(2).says("name the problem's folder, `p`");
}

#[test]
fn a_folder_with_no_pairs_is_no_problem() {
    let scratch = with_files(&[
        "pyproject.toml",
        "tests/data/case1.in",
        "tests/test_cli.py",
        "MANIFEST.in",
        "a.out",
        "lib/libm",
        "lib/libm.a",
        "data/input.txt",
        "data/output.txt",
        "docs/input_format.txt",
        "docs/output_format.txt",
        "in/letter.txt",
        "out/Main.class",
        "c/tests/config.h.in",
    ]);
    scratch.json("list").exits(2).finding("no-problems");
}

#[test]
fn a_folder_that_holds_problems_is_none() {
    let pairs = ["set/sum/1", "set/max/1", "set/test/1"];
    let names: Vec<_> =
        pairs.iter().flat_map(|it| [format!("{it}.in"), format!("{it}.out")]).collect();
    let scratch = with_files(&names.iter().map(String::as_str).collect::<Vec<_>>());
    assert_eq!(problems_of(scratch.json("list").exits(0)), ["max", "sum", "test"]);

    let scratch = with_files(&["1.in", "1.out", "week/sum/tests/1.in", "week/sum/tests/1.ans"]);
    assert_eq!(problems_of(scratch.json("list").exits(0).finds("stray-file", &["."])), ["sum"]);
}

#[test]
fn tests_that_are_left_out_get_a_warning() {
    let scratch =
        with_pairs(&[("tests/1.in", "tests/1.out"), ("2.in", "2.out"), ("old/3.in", "old/3.out")]);
    scratch.json("run p add.sh").exits(0).finds("stray-file", &["old", "2.in"]);
}

#[test]
fn a_folder_of_example_problems_is_not_a_group_of_samples() {
    let scratch = Scratch::new();
    scratch
        .test("tools/examples/sum", "1", "1 2\n", "3\n")
        .write("tools/examples/sum/problem.toml", "");
    scratch.write("tools/examples/sum/old/1.in", "").write("tools/examples/sum/old/1.ans", "");
    assert_eq!(problems_of(&scratch.json("list")), ["sum"]);
}
