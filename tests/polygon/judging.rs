//! Each feature of a package, from problem.xml to a verdict.

use super::{SUM, TESTS, add_before, edit, failing_on, package};
use crate::support::{Scratch, have, strings};

fn add_solution(scratch: &Scratch, tag: &str, source: &str, extra: &str) {
    scratch.write("p/solutions/other.txt", source);
    let source = r#"<source path="solutions/other.txt" type="sh"/>"#;
    add_before(
        scratch,
        "</solutions>",
        &format!("<solution tag='{tag}'>{source}{extra}</solution>"),
    );
}

/// Puts the four tests in these groups, worth 1, 2, 4 and 8 points.
fn grouped(names: [&str; 4], groups: &str) -> Scratch {
    let scratch = package();
    let test = |(index, name): (usize, &&str)| {
        let (number, points) = (index + 1, 1 << index);
        format!("<test cmd='gen {number} 0' method='generated' group='{name}' points='{points}'/>")
    };
    edit(&scratch, TESTS, &names.iter().enumerate().map(test).collect::<String>());
    add_before(&scratch, "</testset>", &format!("<groups>{groups}</groups>"));
    scratch
}

/// For each test, the score of a program that fails it alone. Skipping tests must not change it.
fn scores(scratch: &Scratch) -> Vec<f64> {
    for test in 1..=4 {
        scratch.write(format!("{test}.sh"), failing_on(test, "echo no"));
    }
    let [lazy, full] = ["", "--all-tests"].map(|flag| {
        let report = scratch.json(&format!("run p 1.sh 2.sh 3.sh 4.sh {flag}")).exits(1).report();
        let results = report["results"].as_array().unwrap();
        results.iter().map(|it| it["score"].as_f64().unwrap()).collect::<Vec<_>>()
    });
    assert_eq!(lazy, full);
    lazy
}

#[test]
fn a_standard_package_is_completed_in_the_cache() {
    let scratch = package();
    scratch.judge("list p").exits(0).says("polygon").says("1.5 s").says("256 MiB").says("Café sum");
    scratch.json("verify p --strict").exits(0).verdicts(&["AC"]);
    scratch.write("wrong.sh", failing_on(3, "echo no"));
    let tests = &scratch.json("run p wrong.sh").exits(1).report()["results"][0]["tests"];
    assert_eq!(strings(tests, "name"), ["01", "02", "03", "04"]);
    assert_eq!(strings(tests, "verdict"), ["AC", "AC", "WA", "SKIP"]);
    assert_eq!(std::fs::read_dir(scratch.path("p/tests")).unwrap().count(), 1);
}

#[test]
fn a_full_package_needs_no_generator_and_its_answers_count() {
    let scratch = package();
    for test in 1..=4 {
        scratch.write(format!("p/tests/0{test}"), format!("{test} 1\r\n"));
        scratch.write(format!("p/tests/0{test}.a"), format!("{}\r\n", test + 1));
    }
    scratch.remove("p/files/gen.sh").json("verify p").exits(0).verdicts(&["AC"]);
    scratch.write("p/tests/04.a", "0\n").json("verify p").exits(1).verdicts(&["WA"]);
}

#[test]
fn one_generator_run_may_write_several_tests() {
    let scratch = package();
    let test = |file| format!("<test cmd='gen \"7 1\" #' from-file='{file}' method='generated'/>");
    edit(&scratch, TESTS, &["1", "2", "3", "big.txt"].map(test).concat());
    scratch.write("p/files/gen.sh", "[ $2 = '#' ] && for f in 2 03 big.txt; do echo $1 >$f; done");
    scratch.json("verify p").exits(0);
    scratch.write("eight.sh", "echo 8").json("run p eight.sh --test '0[234]'").verdicts(&["AC"]);
    edit(&scratch, "big.txt", "small.txt");
    scratch.judge("verify p").exits(3).says("did not write small.txt");
}

#[test]
fn groups_score_by_their_policy_and_dependencies() {
    let groups = "<group name='a' points-policy='complete-group'/>
        <group name='b' points-policy='each-test'>
        <dependencies><dependency group='a'/></dependencies></group>";
    assert_eq!(scores(&grouped(["a", "a", "b", "b"], groups)), [0.0, 0.0, 11.0, 7.0]);
    assert_eq!(scores(&grouped(["b", "b", "a", "a"], groups)), [14.0, 13.0, 0.0, 0.0]);
    assert_eq!(scores(&grouped(["a", "b", "a", "b"], groups)), [0.0, 13.0, 0.0, 7.0]);
    assert_eq!(scores(&grouped(["a", "", "c", "a"], groups)), [6.0, 13.0, 11.0, 6.0]);
    assert_eq!(scores(&grouped([""; 4], "")), [14.0, 13.0, 11.0, 7.0]);
}

#[test]
fn a_checker_gives_points_or_percent() {
    let whole = "<group name='a' points-policy='complete-group'/>";
    for (groups, percent, points, score) in
        [("", false, 0.5, 7.5), ("", true, 25.0, 9.0), (whole, true, 20.0, 3.0)]
    {
        let scratch = grouped(["a"; 4], groups);
        add_before(
            &scratch,
            "input-file",
            &format!("treat-points-from-checker-as-percent='{percent}' "),
        );
        let checker = format!("if grep -q half $2; then echo points {points} >&2; exit 7; fi");
        scratch.write("p/files/check.sh", checker).write("half.sh", failing_on(4, "echo half"));
        let report = scratch.json("run p half.sh").verdicts(&["WA"]).report();
        assert_eq!(report["results"][0]["score"].as_f64(), Some(score));
        assert_eq!(report["results"][0]["max_score"].as_f64(), Some(15.0));
    }
}

#[test]
fn solutions_are_held_to_their_tags() {
    let (wrong, crash) = (failing_on(2, "echo no"), failing_on(2, "exit 1"));
    let (wrong, crash) = (wrong.as_str(), crash.as_str());
    let slow = &failing_on(2, "while :; do :; done");
    for (tag, fitting, unfitting) in [
        ("accepted", SUM, wrong),
        ("rejected", crash, SUM),
        ("wrong-answer", wrong, crash),
        ("presentation-error", wrong, SUM),
        ("failed", crash, wrong),
        ("time-limit-exceeded", slow, SUM),
        ("time-limit-exceeded-or-accepted", slow, wrong),
        ("time-limit-exceeded-or-accepted", SUM, crash),
        ("time-limit-exceeded-or-memory-limit-exceeded", slow, crash),
    ] {
        let scratch = package();
        add_solution(&scratch, tag, fitting, "");
        scratch.judge("verify p --time-limit 0.3").exits(0);
        scratch.write("p/solutions/other.txt", unfitting);
        scratch.judge("verify p --time-limit 0.3").exits(1).says(tag);
    }
}

#[test]
fn an_extra_tag_speaks_for_its_group() {
    let scratch = grouped(["a", "b", "a", "b"], "");
    let extra = "<extra-tags><extra-tag group='a' tag='accepted'/></extra-tags>";
    add_solution(&scratch, "wrong-answer", &failing_on(4, "echo no"), extra);
    scratch.judge("verify p").exits(0);
    scratch.write("p/solutions/other.txt", failing_on(3, "echo no"));
    scratch.judge("verify p").exits(1).says("accepted in group a");
}

#[test]
fn a_solution_runs_only_in_a_defined_language() {
    let scratch = package();
    scratch.write("p/solutions/sum.fs", SUM);
    let source = "<source path='solutions/sum.fs' type='fsharp.mono'/>";
    let both =
        ["accepted", "do-not-run"].map(|tag| format!("<solution tag='{tag}'>{source}</solution>"));
    add_before(&scratch, "</solutions>", &both.concat());
    let finding = scratch.json("verify p").exits(0).verdicts(&["AC"]).finding("unknown-language");
    assert_eq!(finding["level"], "warning");
    scratch.write("judge.toml", "[languages.fsharp]\nextensions = ['fs']\nrun = 'sh {main}'\n");
    scratch.json("verify p --strict").exits(0).verdicts(&["AC", "AC"]);
}

#[test]
fn validators_get_the_testset_and_the_group() {
    let scratch = grouped(["a", "a", "b", "a"], "");
    scratch.write("p/files/val.sh", "[ \"$*\" = '--testset tests --group a' ]");
    assert_eq!(scratch.json("verify p").exits(1).finding("invalid-input")["path"], "tests/03");
}

#[test]
fn the_validator_and_the_checker_are_tested() {
    let scratch = package();
    let testset = |folder: &str, verdicts: &[&str]| {
        let patterns = [("input", ""), ("output", ".o"), ("answer", ".a")].map(|(kind, end)| {
            format!("<{kind}-path-pattern>{folder}/%d{end}</{kind}-path-pattern>")
        });
        let tests: String = verdicts.iter().map(|it| format!("<test verdict='{it}'/>")).collect();
        format!("<testset>{}<tests>{tests}</tests></testset>", patterns.concat())
    };
    add_before(&scratch, "</validator>", &testset("v", &["valid", "invalid", "valid"]));
    add_before(&scratch, "</checker>", &testset("c", &["ok", "wrong-answer"]));
    for name in ["v/1", "c/1", "c/1.o", "c/1.a", "c/2", "c/2.a"] {
        scratch.write(format!("p/{name}"), "1 1\n");
    }
    scratch.write("p/v/2", "x\n").write("p/c/2.o", "x\n");
    scratch.json("verify p").exits(0).finding("missing-probe");
    scratch.write("p/v/1", "x\n").write("p/v/2", "1 1\n");
    scratch.write("p/c/1.o", "x\n").write("p/c/2.o", "1 1\n");
    let outcome = scratch.json("verify p");
    for code in ["harsh-validator", "lax-validator", "harsh-checker", "lax-checker"] {
        outcome.exits(1).finding(code);
    }
}

#[test]
fn programs_may_use_files() {
    let scratch = package();
    edit(&scratch, r#"input-file="" output-file="""#, "input-file='in.txt' output-file='out.txt'");
    let resource = "<file path='files/zero'><stages><stage name='run'/></stages>
        <assets><asset name='solution'/></assets></file>";
    add_before(&scratch, "</resources>", resource);
    scratch.write("p/files/zero", "0\n").write("p/tests/01.a", "1\n");
    scratch.write(
        "p/solutions/sum.sh",
        "read a b <in.txt; read z <zero; echo $((a + ${z:-9})) >out.txt",
    );
    scratch.json("verify p").exits(0).verdicts(&["AC"]);
}

#[test]
fn an_interactor_joins_one_run_or_two() {
    // It passes on each reply as the next `n 1`; the checker wants the test's n plus one.
    let interactor = "head -n 1 $1; read reply; echo $reply 1 >$2";
    let checker = "read n rest <$1; read got rest <$2; [ $got = $((n + 1)) ]";
    let both = "<runs><run>1</run><run>2</run></runs>";
    for (count, runs, solver) in
        [(1, "", "read a b; echo $((a + 1))"), (2, "", SUM), (2, both, SUM)]
    {
        let scratch = package();
        add_before(&scratch, "input-file", &format!("run-count='{count}' "));
        let source = "<source path='files/talk.sh' type='sh'/>";
        add_before(&scratch, "<validators>", &format!("<interactor>{source}{runs}</interactor>"));
        scratch.write("p/files/talk.sh", interactor).write("p/files/check.sh", checker);
        scratch.write("p/solutions/sum.sh", solver).write("echo.sh", "read a b; echo $a");
        scratch.json("run p p/solutions/sum.sh echo.sh").verdicts(&["AC", "WA"]);
        // This one rejects the input of a second run, so it shows whether it joins that.
        scratch.write("p/files/talk.sh", format!("grep -q ' 1$' $1 && exit 1; {interactor}"));
        scratch.json("run p").verdicts(&[if runs == both { "JE" } else { "AC" }]);
    }
}

#[test]
fn a_grader_is_built_with_each_solution_and_headers_are_found() {
    if !have("gcc") {
        return;
    }
    let scratch = package();
    let resource = "<file for-types='c.*' path='files/grader.c' type='c.gcc'>
        <stages><stage name='compile'/></stages><assets><asset name='solution'/></assets></file>";
    add_before(&scratch, "</resources>", resource);
    edit(&scratch, r#"solutions/sum.sh" type="sh"#, r#"solutions/sum.c" type="c.gcc"#);
    let grader = r#"#include <stdio.h>
        int add(int, int);
        int main() { int a, b; scanf("%d %d", &a, &b); printf("%d\n", add(a, b)); }"#;
    scratch.write("p/files/grader.c", grader).write("p/files/plus.h", "#define PLUS +\n");
    scratch.write(
        "p/solutions/sum.c",
        "#include \"plus.h\"\nint add(int a, int b) { return a PLUS b; }",
    );
    scratch.write("zero.c", "int add(int a, int b) { return 0; }").write("whole.sh", SUM);
    scratch.json("run p zero.c whole.sh").verdicts(&["WA", "AC"]);
}

#[test]
fn a_scorer_gives_the_total() {
    let scratch = package();
    add_before(&scratch, "<checker", "<scorer><source path='files/score.sh' type='sh'/></scorer>");
    scratch.write("p/files/score.sh", "echo $(($(grep -c ';OK;') * 7))\n");
    scratch.write("wrong.sh", failing_on(3, "echo no"));
    scratch.json("run p wrong.sh").scores(Some(21.0));
    scratch.write("p/files/score.sh", "echo plenty\n");
    scratch.json("run p wrong.sh").verdicts(&["JE"]).says("plenty");
}
