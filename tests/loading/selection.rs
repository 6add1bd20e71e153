//! Which problems a command line selects, and what they are called.

use super::*;

#[test]
fn problems_are_found_at_any_depth_in_natural_order() {
    let scratch = Scratch::new();
    for problem in ["p10", "p2", "week/1/sum", "week/2/sum", "p2/old/inner"] {
        add(&scratch, problem);
    }
    for hidden in [".git/a", "target/b", "web/node_modules/c", "__MACOSX/p2"] {
        add(&scratch, hidden);
    }
    assert_eq!(names(scratch.json("list").exits(0)), ["p2", "p10", "1/sum", "2/sum"]);
    assert_eq!(names(&scratch.json("list p10 p2 ./p2/ week/2/../../p10")), ["p2", "p10"]);
    assert_eq!(names(&scratch.json("list week")), ["1/sum", "2/sum"]);
}

#[test]
fn a_rust_projects_tests_are_not_a_problem() {
    let scratch = Scratch::new();
    scratch.write("Cargo.toml", "").write("tests/cli.rs", "").write("tests/data/1.in", "");
    add(&scratch, "problems/sum");
    assert_eq!(names(scratch.json("list").exits(0)), ["sum"]);
}

#[test]
fn judge_toml_says_where_to_look_from_any_folder() {
    let scratch = Scratch::new();
    scratch.write("set/judge.toml", "problems = ['live']\n");
    for problem in ["set/live/a", "set/live/b", "set/drafts/c"] {
        add(&scratch, problem);
    }
    assert_eq!(names(&list_in(&scratch, "set/live/a/tests", "")), ["a", "b"]);
    assert_eq!(names(&list_in(&scratch, "set/drafts", "b")), ["b"]);
    assert_eq!(names(&scratch.json("list set")), ["a", "b"]);
}

#[test]
fn a_problem_is_found_from_inside() {
    let scratch = Scratch::with_sum();
    for selector in ["", ".", "sum"] {
        let problem = loaded(&list_in(&scratch, "sum", selector));
        assert_eq!([&problem["name"], &problem["path"]], ["sum", "."]);
    }
    assert_eq!(loaded(&list_in(&scratch, "sum/tests/secret", ""))["tests"], 2);
}

#[test]
fn a_path_wins_over_a_name_only_if_it_holds_a_problem() {
    let scratch = Scratch::with_sum();
    add(&scratch, "old/sum");
    add(&scratch, "old/max");
    scratch.write("max/student-1.py", "");
    assert_eq!(loaded(&scratch.json("list sum"))["path"], "sum");
    assert_eq!(loaded(&scratch.json("list max"))["path"], "old/max");
}

#[test]
fn a_wrong_selector_gets_a_remedy_and_stops_no_other() {
    let scratch = Scratch::with_sum();
    add(&scratch, "a/max");
    add(&scratch, "b/max");
    scratch.write("notes/todo.txt", "");
    for (selector, code, words) in [
        ("smu-", "unknown-problem", "`smu-`"),
        ("summ", "unknown-problem", "did you mean `sum`?"),
        ("''", "unknown-problem", "a/max, b/max and sum"),
        ("max", "ambiguous-problem", "a/max or b/max"),
        ("notes", "not-a-problem", "tests/1.in"),
        ("sum/statement.md", "not-a-problem", "folder, `sum`"),
    ] {
        let outcome = scratch.json(&format!("list {selector} sum"));
        assert_has(&outcome.exits(2).finding(code)["message"], words);
        assert_eq!(names(&outcome), ["sum"]);
    }
}

#[test]
fn an_empty_set_says_what_a_problem_looks_like() {
    let outcome = Scratch::new().json("list");
    assert_has(&outcome.exits(2).finding("no-problems")["message"], "tests/1.in");
}

#[test]
fn one_broken_problem_stops_no_other() {
    let scratch = Scratch::with_sum();
    scratch.write("broken/problem.toml", "raw = 3\n");
    let outcome = scratch.json("list");
    assert_eq!(names(outcome.exits(2)), ["sum"]);
    assert_eq!(findings(&outcome), ["error bad-config problem.toml", "error no-tests tests"]);
    assert_eq!(outcome.finding("no-tests")["problem"], "broken");
}

#[test]
fn a_problem_takes_its_own_sets_defaults_from_any_folder() {
    let scratch = Scratch::new();
    scratch.write("here/judge.toml", "[defaults]\ntime_limit = 9\n");
    scratch.write("there/judge.toml", "[defaults]\ntime_limit = 3\n");
    add(&scratch, "there/sum");
    add(&scratch, "alone");
    assert_eq!(loaded(&list_in(&scratch, "here", "../there/sum"))["time_limit_ms"], 3000);
    assert_eq!(loaded(&list_in(&scratch, "here", "../alone"))["time_limit_ms"], 2000);

    scratch.write("there/judge.toml", "[defaults]\ntime_limt = 3\n");
    let outcome = list_in(&scratch, "here", "../there/sum");
    assert_eq!(findings(outcome.exits(2)), ["error bad-config ../judge.toml"]);
}

#[test]
fn a_linked_problem_is_listed_once_or_refused() {
    let scratch = Scratch::new();
    scratch.write("set/judge.toml", "problems = ['live']\n");
    for problem in ["set/live/a", "set/archive/2019", "outside"] {
        add(&scratch, problem);
    }
    link(&scratch, "set/live/again", "a");
    link(&scratch, "set/live/b", "../archive/2019");
    link(&scratch, "set/live/up", "..");
    link(&scratch, "set/live/flags.json", "build/flags.json");
    assert_eq!(names(list_in(&scratch, "set", "").exits(0)), ["a", "b"]);

    link(&scratch, "set/live/c", "../../outside");
    link(&scratch, "set/live/d", "gone");
    let outcome = list_in(&scratch, "set", "");
    assert_eq!(findings(outcome.exits(2)), ["error bad-link live/c", "error bad-link live/d"]);
    assert_eq!(names(&outcome), ["a", "b"]);
}
