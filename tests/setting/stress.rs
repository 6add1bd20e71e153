use crate::support::scripts::{ADD, SPIN};
use crate::support::{Outcome, Scratch};

const LOOSE: &str = "--generator 'gen 90 {seed}' --reference right.sh";
/// Wrong from 7 on.
const WRONG: &str = "read a b; [ $a -ge 7 ] && b=0; echo $((a + b))";

/// Three files and no problem.
fn loose() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .sh("gen.sh", "echo $(($2 % $1 + 1)) $(($2 % 5 + 100))")
        .sh("right.sh", ADD)
        .sh("wrong.sh", WRONG);
    scratch
}

/// The same as a problem, whose generator takes its seed first.
fn problem() -> Scratch {
    let scratch = loose();
    scratch.sh("p/solutions/reference.sh", ADD);
    scratch.write("p/problem.toml", "[generate]\n'secret/1' = 'pair 3 x'");
    scratch.sh("p/generators/pair.sh", "echo $(($1 % 90 + 1)) 100").judge("regen p").exits(0);
    scratch
}

#[test]
fn three_loose_files_are_enough() {
    let scratch = loose();
    let before = scratch.snapshot("");
    for place in ["", "."] {
        let outcome = scratch.json(&format!("stress {place} wrong.sh {LOOSE} --seed 50"));
        outcome.exits(1).verdicts(&["WA"]).finding("no-validator");
        // Nothing but the generator may make inputs, and its second number is at least 100.
        let [input, expected, output] =
            ["input", "expected", "output"].map(|it| outcome.exhibit("counterexample", it));
        let numbers: Vec<u32> = input.split_whitespace().flat_map(str::parse).collect();
        assert!(matches!(numbers[..], [7..=9, 100..=104]), "{input}");
        assert_eq!(
            [expected, output],
            [numbers[0] + numbers[1], numbers[0]].map(|it| format!("{it}\n"))
        );
    }
    assert_eq!(scratch.snapshot(""), before);
    scratch.judge(&format!("stress right.sh {LOOSE} --runs 30")).exits(0).says("passed 30 inputs");
    scratch.judge(&format!("stress right.sh {LOOSE} --duration 300ms")).exits(0).says("no failing");
}

#[test]
fn the_command_shown_repeats_it_on_any_number_of_threads() {
    let scratch = problem();
    let first = scratch.json("stress p wrong.sh --seed 90 -j8").finding("counterexample");
    assert_eq!(first["reproduce"], "judge stress p wrong.sh --seed 96 --runs 1");
    assert_eq!(scratch.json("stress p wrong.sh --seed 90 -j1").finding("counterexample"), first);
    let again = scratch.json("stress p wrong.sh --seed 96 --runs 1").finding("counterexample");
    assert_eq!(again["exhibits"], first["exhibits"]);
}

#[test]
fn a_shrunk_input_is_valid_and_fails_in_the_same_way() {
    let scratch = loose();
    scratch.sh("valid.sh", "read a b c && [ $a -ge 1 ] && [ $b -ge 5 ] && [ -z $c ]");
    scratch.sh("wrong.sh", "read a b; [ $a -lt 20 ] && exit 1; echo 0");
    let outcome = scratch.json(&format!("stress wrong.sh {LOOSE} --validator valid.sh --seed 50"));
    assert_eq!(outcome.verdicts(&["WA"]).exhibit("counterexample", "input"), "20 5\n");
}

#[test]
fn a_saved_input_is_a_test_in_the_problems_own_format() {
    let scratch = problem();
    scratch.write("k/problem.yaml", "name: Sum").write("k/.timelimit", "1");
    scratch.write("k/data/secret/1.in", "1 2\n").write("k/data/secret/1.ans", "3\n");
    for (problem, file) in [("p", "p/tests/big.in"), ("k", "k/data/secret/big.in")] {
        let line = format!("stress {problem} wrong.sh {LOOSE} --save big");
        scratch.judge(&format!("run {problem} wrong.sh")).exits(0);
        let input = scratch.json(&line).exits(1).exhibit("counterexample", "input");
        assert_eq!(scratch.read(file), input);
        scratch.json(&format!("run {problem} wrong.sh right.sh")).verdicts(&["WA", "AC"]);
        scratch.judge(&line).exits(2);
    }
    assert!(!scratch.path("k/data/big.in").exists());
    scratch.judge("stress p wrong.sh --save ../out").exits(2).says("no name for a test");
}

#[test]
fn a_checker_or_an_interactor_decides() {
    let scratch = problem();
    scratch
        .sh("p/checker.sh", "read n < $2; [ $n -gt 0 ]")
        .judge("stress p wrong.sh --runs 20")
        .exits(0);
    scratch.remove("p/checker.sh");
    scratch.sh("p/interactor.sh", "read a b < $1; echo $a $b; read n; [ $n = $((a + b)) ]");
    scratch.json("stress p wrong.sh --seed 1").exits(1).verdicts(&["WA"]);
    scratch.judge("stress p right.sh --runs 20").exits(0);
}

#[test]
fn the_jurys_own_faults_are_not_the_programs() {
    let run = |file: &str, body: &str| -> Outcome {
        let limit = if body == SPIN { "--time-limit 100ms" } else { "" };
        let line = format!("stress p wrong.sh --seed 10 --runs 5 --generator pair {limit}");
        let outcome = problem().sh(file, body).json(&line);
        assert!(outcome.verdicts(&[]).all_of("counterexample").is_empty());
        outcome
    };
    run("p/solutions/reference.sh", SPIN).exits(1).says("the reference solver gets TLE");
    run("p/generators/pair.sh", "exit 4").exits(1).finding("generator-failed");
    run("p/validator.sh", "exit 3").exits(1).says("nothing-tried").finding("invalid-input");
    run("p/checker.sh", "exit 99").exits(3).says("status 99");
}

#[test]
fn a_guess_on_which_the_generator_ran_out_of_time_is_not_made_again() {
    let scratch = problem();
    scratch.write("p/problem.toml", "[generate]\n'secret/1' = 'pair --seed 7 2'");
    scratch.sh("p/generators/pair.sh", "[ $3 = 1 ] && sleep 30; echo $(($2 % 90)) 100");
    scratch.sh("p/validator.sh", "exit 0").judge("regen p").exits(0);
    let mut command = scratch.command();
    command.env("JUDGE_TRACE", scratch.path(".trace"));
    Outcome::of(command, "stress p right.sh --seed 10 --runs 120 -j1").exits(0);
    let trace = scratch.read(".trace");
    let sizes = trace.lines().filter(|it| it.contains("--seed"));
    let (endless, others): (Vec<_>, Vec<_>) = sizes.partition(|it| it.contains(r#","1"]"#));
    assert!(endless.len() == 1 && others.len() > 10, "{trace}");
}

#[test]
fn what_is_missing_is_named() {
    let scratch = problem();
    scratch.write("broken.rs", "fn main(").json("stress p broken.rs").exits(1).verdicts(&["CE"]);
    scratch.judge("stress wrong.sh").exits(2).says("--generator and --reference");
    scratch.judge("stress p wrong.sh --generator none").exits(2).says("no generator `none`");
    scratch
        .sh("p/generators/pair.sh", "echo 1 2")
        .judge("stress p wrong.sh")
        .exits(2)
        .says("unseeded");
    scratch.remove("p/solutions").judge("stress p wrong.sh").exits(2).says("--reference");
}
