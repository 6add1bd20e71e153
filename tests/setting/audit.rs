use super::{LIST, VALID_LIST, program, validator};
use crate::support::parallel::side_by_side;
use crate::support::scripts::ADD;
use crate::support::{Outcome, Scratch, have, strings};

const AUDIT: &str = "audit p --seed 1 --runs 60 --duration 10m";
const SUM: &str = r#"int n, x;
long long total = 0;
scanf("%d", &n);
while (n--) scanf("%d", &x), total += x;
printf("%lld\n", total);"#;
/// The gap between the two largest numbers, or 0 if there is only one.
const GAP: &str = r#"int n, x, top = 0, next = 0;
scanf("%d", &n);
if (n == 1) return !puts("0");
while (n--) { scanf("%d", &x); if (x > top) next = top, top = x; else if (x > next) next = x; }
printf("%d\n", top - next);"#;
/// It reads the output and the answer as numbers.
const CHECKER: &str = r#"double found, expected; char rest;
FILE *output = fopen(argv[2], "r");
if (fscanf(output, "%lf", &found) != 1) return 1;
if (fscanf(output, " %c", &rest) == 1) return 1;
fscanf(fopen(argv[3], "r"), "%lf", &expected);
return !(found - expected < 0.5 && expected - found < 0.5);"#;

/// Quick to audit: its generator refuses a huge size, and its smallest test is the empty list,
/// which can't be grown to millions of items for the validator.
fn listed(commands: &[&str], reference: &str) -> Scratch {
    let making = format!("if (n > 100000) return 1; {LIST}");
    let valid = VALID_LIST.replace("n = get(1,", "n = get(0,");
    Scratch::of_problem(&making, &[commands, &["0 1 1"]].concat(), &valid, reference)
}

/// With a solver that is not mutated, so that an audit tries only this program of the jury's.
fn with_only(name: &str, source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.test("p", "1", "1\n2\n", "2\n").test("p", "2", "5\n7 9 1 2 6\n", "25\n");
    scratch.test("p", "3", "3\n999999999 804289384 846930887\n", "2651220270\n");
    scratch
        .sh("p/solutions/reference.sh", "read n; read terms; echo $(($(echo $terms | tr ' ' +)))");
    scratch.write(format!("p/{name}"), source);
    scratch
}

fn messages(outcome: &Outcome, code: &str) -> String {
    strings(&outcome.all_of(code).into(), "message").join("\n")
}

#[test]
fn a_sound_problem_has_no_error_no_warning_and_no_hole() {
    if !have("gcc") {
        return;
    }
    let commands = ["1 9 1", "5 9 2", "50 1000000000 3"];
    let scratch = Scratch::of_problem(LIST, &commands, &VALID_LIST.replace("100000,", "50,"), SUM);
    scratch.test("p", "secret/3", "1\n1000000000\n", "1000000000\n");
    scratch.write("p/checker.c", program(CHECKER));
    scratch.sh("p/solutions/wrong_answer/first.sh", "read n; read x rest; echo $x");
    let before = scratch.snapshot("p");
    let outcome = scratch.json(&format!("{AUDIT} --save"));
    let levels = strings(&outcome.exits(0).report()["findings"], "level");
    assert!(levels.iter().all(|level| level == "note"), "{}", outcome.text());
    outcome.says("by secret/1 alone").says("the tests catch").says("●").never_says("unaudited");
    assert_eq!(scratch.snapshot("p"), before);
}

#[test]
fn a_lax_or_brittle_checker_is_found() {
    if !have("gcc") {
        return;
    }
    for (right, wrong, status, code, words) in [
        (
            "if (fscanf(output, \" %c\", &rest) == 1) return 1;",
            "",
            0,
            "checker-accepts",
            "text after the end",
        ),
        (
            "!(found - expected < 0.5 && expected - found < 0.5)",
            "found - expected > 0.5 || expected - found > 0.5",
            0,
            "checker-accepts",
            "`nan`",
        ),
        (
            "if (fscanf(output, \"%lf\"",
            "if (getc(output) == EOF) abort(); rewind(output); if (fscanf(output, \"%lf\"",
            1,
            "checker-crash",
            "nothing at all",
        ),
    ] {
        let outcome =
            with_only("checker.c", &program(&CHECKER.replace(right, wrong))).json("audit p");
        let said = messages(outcome.exits(status), code);
        assert!(said.contains(words) && said.lines().count() == 1, "{said}");
        outcome.exhibit(code, "output");
    }
}

#[test]
fn a_validator_with_no_upper_bound_is_found() {
    if !have("gcc") {
        return;
    }
    for (bound, words) in [("1000000000", "a huge number"), ("100000,", "a list of 3000017 items")]
    {
        let open = VALID_LIST.replace(bound, &bound.replace("100000", "4000000000"));
        let outcome = with_only("validator.c", &validator(&open)).json("audit p");
        assert!(messages(&outcome, "validator-accepts").contains(words), "{}", outcome.text());
    }
    let crashing = validator(&format!(
        "if (ungetc(getchar(), stdin) == EOF) *(volatile int *) 0 = 1; {VALID_LIST}"
    ));
    with_only("validator.c", &crashing).json("audit p").exits(1).finding("validator-crash");
}

#[test]
fn tests_that_never_overflow_have_a_hole_that_saving_closes() {
    if !have("gcc") {
        return;
    }
    let scratch = listed(&["1 9 1", "5 9 2", "50 1000 3"], SUM);
    let outcome = scratch.json(&format!("{AUDIT} --save"));
    assert!(messages(outcome.exits(1), "hole").contains("narrowed"));
    assert!(outcome.exhibit("hole", "diff").contains("- long long total = 0;\n+ int total = 0;"));
    assert!(outcome.exhibit("hole", "expected").trim().parse::<i64>().unwrap() > i32::MAX.into());
    outcome.finds("written", &["secret/hole-1.in", "secret/hole-1.ans"]);
    scratch.judge("verify p").exits(0);
    scratch.judge(AUDIT).exits(0);
}

#[test]
fn tests_that_lack_the_smallest_case_have_a_hole() {
    if !have("gcc") {
        return;
    }
    let scratch = listed(&["2 90 1", "5 9 2", "50 1000 3"], GAP);
    let has_it = |outcome: &Outcome| {
        outcome.all_of("hole").iter().any(|it| it["exhibits"][1]["text"] == "1\n1\n")
    };
    assert!(has_it(scratch.json(AUDIT).exits(1)));
    // With no generator, the tests themselves are varied.
    scratch.remove("p/generators").remove("p/problem.toml");
    assert!(has_it(scratch.json(AUDIT).exits(1)));
    assert!(has_it(
        scratch.remove("p/validator.c").json(AUDIT).exits(0).says("no validator vouches")
    ));
}

#[test]
fn every_language_is_mutated() {
    // Each mutant costs a build, so these have nothing else to mutate.
    let programs = [
        ("python3", "a.py", "a, b = map(int, input().split())\nprint('y' if a < b else 'n')\n"),
        (
            "g++",
            "a.cpp",
            "#include <cstdio>\nint main() { int a, b; scanf(\"%d%d\", &a, &b); puts(a < b ? \"y\" : \"n\"); }",
        ),
        (
            "javac",
            "A.java",
            "class A { public static void main(String[] s) { java.util.Scanner in = new java.util.Scanner(System.in);\nSystem.out.println(in.nextInt() < in.nextInt() ? \"y\" : \"n\"); } }",
        ),
        (
            "rustc",
            "a.rs",
            "fn main() { let s = std::io::read_to_string(std::io::stdin()).unwrap();\nlet (a, b) = s.trim().split_once(' ').unwrap(); println!(\"{}\", if a < b { 'y' } else { 'n' }); }",
        ),
    ];
    side_by_side(programs.into_iter().filter(|it| have(it.0)), |(_, file, text)| {
        let scratch = Scratch::new();
        scratch.test("p", "1", "1 2\n", "y\n").test("p", "2", "3 2\n", "n\n");
        scratch.sh("p/generators/pair.sh", "echo $(($1 % 3 + 1)) 2");
        let outcome = scratch.write(format!("p/solutions/accepted/{file}"), text).json(AUDIT);
        assert!(messages(outcome.exits(1), "hole").contains("`<` made `<=`"), "{}", outcome.text());
    });
}

#[test]
fn undefined_behaviour_that_passes_is_found() {
    if !have("gcc") {
        return;
    }
    let scratch = listed(&["5 9 2"], SUM);
    let overrun =
        SUM.replace("while (n--)", "volatile int *seen = malloc(4 * n); seen[n] = 1; while (n--)");
    scratch.write("p/solutions/accepted/overrun.c", program(&overrun));
    scratch.write(
        "p/solutions/accepted/shift.c",
        program(&format!("volatile int bit = 1 << 40 * argc; {SUM}")),
    );
    let outcome = scratch.json("audit p --runs 0");
    outcome.exits(1).finds("undefined-behaviour", &["overrun.c", "shift.c"]);
    outcome.says("heap-buffer-overflow").says("shift exponent 40");
}

#[test]
fn waste_and_chance_are_found_and_what_is_not_audited_is_said() {
    let scratch = Scratch::with_sum();
    scratch
        .test("sum", "secret/2", "20 22\n", "42\n")
        .write("sum/problem.toml", "[generate]\n3 = 'clock'");
    scratch
        .sh("sum/generators/clock.sh", "echo 1 $(date +%s)")
        .sh("sum/solutions/reference.sh", ADD);
    scratch.sh(
        "sum/solutions/accepted/shaky.sh",
        &format!("{ADD}; date +%N%N | tr 0-4 ' ' | tr 5-9 '\\t'"),
    );
    scratch.judge("regen sum").exits(0);
    let outcome = scratch.json("audit sum");
    outcome
        .exits(1)
        .finds("duplicate-test", &["secret/2.in"])
        .finds("unrepeatable", &["clock.sh", "shaky.sh"]);
    outcome.says("the tests' strength was not measured").says("no-validator");
}

#[test]
fn tests_that_differ_only_in_the_jurys_secret_are_no_duplicates() {
    let scratch = Scratch::new();
    for (name, secret) in [("1", "cat\n"), ("2", "dog\n"), ("3", "dog\n")] {
        scratch.test("p", name, "___\n", secret);
    }
    scratch.sh("p/solutions/reference.sh", "echo cat dog");
    scratch.sh("p/checker.sh", r#"grep -qf "$3" "$2""#);
    scratch.json("audit p --runs 0").finds("duplicate-test", &["3.in"]);
}
