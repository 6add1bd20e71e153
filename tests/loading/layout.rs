//! The files in a problem's folder.

use rustix::fs::{CWD, FileType, Mode, mknodat};

use super::*;

#[test]
fn litter_is_passed_over_in_silence() {
    let scratch = Scratch::with_sum();
    for name in ["__MACOSX/1.in", "._1.in", ".DS_Store", "1.in~", "1.in.bak", "#1.in#", "README.md"]
    {
        scratch.write(format!("sum/tests/secret/{name}"), "");
    }
    for name in ["checker.rs", "checker.rs~", "checker.h", "checker.md", "solutions/judge.rs"] {
        scratch.write(format!("sum/{name}"), "");
    }
    let outcome = scratch.json("list");
    assert_eq!(loaded(&outcome)["tests"], 2);
    assert_eq!(findings(&outcome), [""; 0]);
}

#[test]
fn well_known_names_may_have_any_letter_case() {
    let scratch = Scratch::new();
    scratch.write("Judge.toml", "[defaults]\nmemory_limit = 1\n");
    scratch.write("sum/Problem.TOML", "time_limit = 1\n[checker]\n[generate]\n'big/1' = 'gen'\n");
    scratch.write("sum/Statement.MD", "# Adding\n");
    for name in ["Tests/Big/1.IN", "Tests/Big/1.Ans", "Checker.CPP", "Generators/Gen.py"] {
        scratch.write(format!("sum/{name}"), "");
    }
    scratch.write("sum/Solutions/Reference.py", "").write("sum/Solutions/Accepted/a.py", "");
    let outcome = scratch.json("list");
    let problem = loaded(&outcome);
    assert_eq!(problem["title"], "Adding");
    assert_eq!(
        ["tests", "time_limit_ms", "memory_limit_kib"].map(|key| &problem[key]),
        [1, 1000, 1024]
    );
    assert_eq!(findings(&outcome), [""; 0]);
}

#[test]
fn the_title_is_the_configs_else_the_heading_else_the_name() {
    let scratch = Scratch::with_sum();
    let title = || loaded(&scratch.json("list"))["title"].clone();
    scratch.write(
        "sum/statement.md",
        "---\nx: 1\n---\n```\n# code\n```\nA *plus* `B`\n===\n# Input\n",
    );
    assert_eq!(title(), "A plus B");
    scratch.write("sum/statement.md", "No heading.\n");
    assert_eq!(title(), "sum");
    scratch.write("sum/statement.md", "# Heading\n").write("sum/problem.toml", "title = 'Stated'");
    assert_eq!(title(), "Stated");
}

#[test]
fn a_test_loads_without_its_answer_or_its_generated_input() {
    let scratch = Scratch::with_sum();
    scratch.remove("sum/tests/secret/1.ans").write("sum/generators/random.py", "");
    scratch
        .write("sum/problem.toml", "[generate]\n'secret/1' = 'random'\n'big/1' = 'random.py 2'\n");
    assert_eq!(scratch.json("list").report()["problems"][0]["tests"], 3);
}

#[test]
fn a_problem_without_tests_is_an_error() {
    let scratch = Scratch::with_sum();
    scratch.remove("sum/tests/sample").remove("sum/tests/secret").write("sum/tests/.keep", "");
    assert_eq!(findings(scratch.json("list sum").exits(2)), ["error no-tests tests"]);
}

#[test]
fn what_is_not_used_gets_a_warning_with_the_remedy() {
    for (file, path, code, words) in [
        ("tests/secret/2.ans", "", "stray-file", "add its .in file"),
        ("tests/secret/notes.txt", "", "stray-file", "NAME.in or NAME.ans"),
        ("tests/large/.gitkeep", "tests/large", "empty-group", "no tests"),
        ("solutions/fast.cpp", "", "unsorted-solution", "accepted"),
        (
            "solutions/wrong-answer/a.py",
            "solutions/wrong-answer",
            "unsorted-solution",
            "`wrong_answer`",
        ),
        ("check.cpp", "", "unused-file", "`checker.cpp`"),
        ("checker.py.txt", "", "unused-file", "rename it to checker.py"),
        ("problem.toml.txt", "", "unused-file", "`problem.toml`"),
        ("validators/a.py", "validators", "unused-file", "`validator`"),
    ] {
        let outcome = Scratch::with_sum().write(format!("sum/{file}"), "").json("list");
        let path = if path.is_empty() { file } else { path };
        assert_eq!(findings(outcome.exits(0)), [format!("warning {code} {path}")]);
        assert_has(&outcome.finding(code)["message"], words);
    }
}

#[test]
fn many_findings_of_a_kind_are_counted() {
    let scratch = Scratch::with_sum();
    for number in 0..70 {
        scratch.write(format!("sum/tests/{number}.out"), "");
    }
    assert_eq!(findings(scratch.json("list").says("the first of 70 alike")).len(), 1);

    let keys: String = (0..70).map(|number| format!("key{number}: 1\n")).collect();
    scratch.write("k/problem.yaml", keys).write("k/data/secret/1.in", "");
    assert_eq!(findings(scratch.json("list k").says("and 20 more")).len(), 51);
}

#[test]
fn two_candidates_for_one_role_are_both_named() {
    for [first, second] in [
        ["checker.cpp", "checker.py"],
        ["checker", "checker.py"],
        ["validator.c", "validator.rs"],
        ["solutions/reference.c", "solutions/reference.py"],
        ["tests/1.IN", "tests/1.in"],
        ["tests/1.ANS", "tests/1.ans"],
        ["Problem.toml", "problem.toml"],
    ] {
        let scratch = Scratch::with_sum();
        scratch.write(format!("sum/{first}"), "#!/bin/sh\n").write(format!("sum/{second}"), "");
        let finding = scratch.json("list").exits(2).finding("ambiguous-file");
        assert_has(&finding["message"], &format!("{first} and {second}"));
    }
}

#[test]
fn a_checker_may_be_a_folder_and_may_have_its_build_beside_it() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/checker/main.py", "");
    assert_has(&loaded(&scratch.json("list"))["comparison"], "checker");

    scratch.remove("sum/checker").write("sum/checker.cpp", "");
    scratch.write("sum/checker", "\x7fELF").write("sum/checker.exe", "MZ");
    let expected = ["note compiled-copy checker", "note compiled-copy checker.exe"];
    assert_eq!(findings(scratch.json("list").exits(0)), expected);
}

#[test]
fn chains_of_links_are_followed() {
    let scratch = Scratch::with_sum();
    scratch.write("shared/big.txt", "1 2\n");
    link(&scratch, "shared/hop", "big.txt");
    link(&scratch, "sum/tests/secret/2.in", "../../../shared/hop");
    link(&scratch, "sum/tests/secret/2.ans", "../sample/1.ans");
    link(&scratch, "sum/tests/again", "secret");
    link(&scratch, "sum/unrelated", "nowhere");
    assert_eq!(loaded(&scratch.json("list"))["tests"], 5);
}

#[test]
fn a_link_that_loops_dangles_or_leaves_the_set_is_named() {
    let scratch = Scratch::new();
    scratch.write("private.txt", "");
    let outside = scratch.path("private.txt").display().to_string();
    for (index, (name, target, words)) in [
        ("tests/2.in", "2.in", "loop"),
        ("tests/group/up", "..", "loop"),
        ("tests/up", "..", "loop"),
        ("tests/2.ans", "gone", "leads nowhere"),
        ("tests/2.in", "../../../private.txt", "out of the set"),
        ("checker.py", "gone", "leads nowhere"),
        ("problem.toml", &outside, "out of the set"),
        ("statement.md", &outside, "out of the set"),
        ("testlib.h", &outside, "out of the set"),
        ("solutions/accepted/two-files/part.h", &outside, "out of the set"),
    ]
    .into_iter()
    .enumerate()
    {
        add(&scratch, &format!("{index}/sum"));
        link(&scratch, &format!("{index}/sum/{name}"), target);
        let outcome = list_in(&scratch, &index.to_string(), "");
        assert_eq!(findings(outcome.exits(2)), [format!("error bad-link {name}")]);
        assert_has(&outcome.finding("bad-link")["message"], words);
    }
}

#[test]
fn outside_the_set_links_stay_in_the_selected_path() {
    let scratch = Scratch::new();
    scratch.write("here/judge.toml", "").write("there/shared.txt", "");
    link(&scratch, "there/sum/tests/1.in", "../../shared.txt");
    scratch.write("there/sum/tests/1.ans", "");
    list_in(&scratch, "here", "../there/sum").exits(2).finding("bad-link");
    list_in(&scratch, "here", "../there").exits(0);
    scratch.write("there/judge.toml", "");
    list_in(&scratch, "here", "../there/sum").exits(0);
}

#[test]
fn a_pipe_is_refused_without_being_opened() {
    for name in ["tests/2.in", "problem.toml", "checker.py"] {
        let scratch = Scratch::with_sum();
        mknodat(CWD, scratch.path("sum").join(name), FileType::Fifo, Mode::RWXU, 0).unwrap();
        assert_eq!(findings(scratch.json("list").exits(2)), [format!("error bad-file {name}")]);
    }
}

#[test]
fn nesting_and_multiplying_links_have_limits() {
    let scratch = Scratch::with_sum();
    scratch.test("sum", &format!("{}1", "a/".repeat(32)), "", "");
    assert_eq!(loaded(&scratch.json("list"))["tests"], 3);
    scratch.test("sum", &format!("{}1", "a/".repeat(33)), "", "");
    assert_has(&scratch.json("list").exits(2).finding("too-large")["message"], "32 deep");

    scratch.remove("sum/tests/a").test("sum", "level-25/1", "", "");
    for level in 0..25 {
        for name in ["left", "right"] {
            let next = format!("../level-{}", level + 1);
            link(&scratch, &format!("sum/tests/level-{level}/{name}"), &next);
        }
    }
    assert_has(&scratch.json("list").exits(2).finding("too-large")["message"], "links");
}

#[test]
fn loading_writes_nothing() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/generators/random.py", "");
    scratch.write("sum/problem.toml", "[generate]\n'big/1' = 'random'\n");
    let tree = || -> Vec<_> {
        let walk = walkdir::WalkDir::new(scratch.root()).sort_by_file_name();
        walk.into_iter().map(|entry| entry.unwrap().into_path()).collect()
    };
    let before = tree();
    assert_eq!(names(&scratch.json("list")), ["sum"]);
    assert_eq!(tree(), before);
}
