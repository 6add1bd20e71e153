//! Custom validators, each kind of problem, and what is handed to the programs.

use super::{CURRENT, DRAFT, echo_but, echoing};
use crate::support::have;

#[test]
fn a_legacy_validator_gets_the_problems_flags_and_then_the_groups() {
    let scratch =
        echoing("validation: custom\nvalidator_flags: a 010", &["sample/1", "secret/g/1"]);
    scratch.json("list p").exits(2).finds("missing-checker", &["output_validators"]);
    scratch.write("p/data/secret/testdata.yaml", "output_validator_flags: b");
    scratch.sh("p/output_validators/check", r#"shift 3; [ "$*" = "$(cat)" ] && exit 42; exit 43"#);
    scratch.sh("a", "echo a 010 b").json("run p a --all-tests").marks(&["WA", "AC"]);
}

#[test]
fn a_score_file_changes_nothing_in_a_pass_fail_problem() {
    for write in ["0 >$3score.txt", "junk >$3score.txt", "0.5 >$3score_multiplier.txt"] {
        let scratch = echoing(CURRENT, &["secret/1"]);
        scratch.sh("p/output_validator/run", &format!("echo {write}; exit 42"));
        scratch.sh("a", "cat").json("run p a").verdicts(&["AC"]).scores(Some(100.0));
    }
}

#[test]
fn interactive_problems_in_each_version() {
    for (yaml, path) in [
        ("validation: custom interactive".to_owned(), "output_validators/talk"),
        (format!("{DRAFT}type: interactive"), "output_validator/talk/run"),
        (format!("{CURRENT}type: [pass-fail, interactive]"), "output_validator/run"),
    ] {
        let scratch = echoing(&yaml, &["secret/1"]);
        scratch.sh(&format!("p/{path}"), r#"echo 7; read n; [ "$n" = 7 ] && exit 42; exit 43"#);
        scratch.sh("good", &echo_but("")).sh("bad", "read n; echo 1");
        scratch.json("run p good bad").verdicts(&["AC", "WA"]);
    }
}

#[test]
fn a_multi_pass_problem_has_two_passes_unless_it_says_more() {
    let yaml = format!("{CURRENT}type: multi-pass");
    let scratch = echoing(&yaml, &["secret/1"]);
    scratch.sh("p/output_validator/run", "read n; [ $n = 4 ] || echo $n >$3nextpass.in; exit 42");
    scratch.sh("a", "read n; echo $((n + 1))").json("run p a").verdicts(&["JE"]);
    scratch.write("p/problem.yaml", yaml + "\nlimits: {time_limit: 5, validation_passes: 3}");
    scratch.json("run p a").verdicts(&["AC"]);
}

#[test]
fn hidden_feedback_files_last_from_pass_to_pass() {
    let scratch = echoing(&format!("{CURRENT}type: multi-pass"), &["secret/1"]);
    let validator = "[ -e $3.pass ] || echo 2 >$3nextpass.in; echo >$3.pass; exit 42";
    scratch.sh("p/output_validator/run", validator);
    scratch.sh("a", "cat").json("run p a").verdicts(&["AC"]);
}

#[test]
fn a_submit_answer_problem_takes_outputs() {
    let scratch = echoing(&format!("{CURRENT}type: submit-answer"), &["secret/a", "secret/b"]);
    scratch.write("p/submissions/wrong_answer/mine/secret/a.out", "1\n");
    scratch.write("p/submissions/wrong_answer/mine/secret/b.out", "1\n");
    scratch.json("verify p").exits(0).marks(&["AC", "WA"]);
}

#[test]
fn arguments_files_and_constants_reach_the_programs() {
    let yaml = format!("{CURRENT}constants: {{top: {{value: 10.0, word: ten}}}}");
    let scratch = echoing(&yaml, &["secret/1"]);
    scratch.write("p/data/secret/1.ans", "10.0 ten hidden\n");
    scratch.write("p/data/secret/1.files/more/x.txt", "hidden\n");
    let config = "args: [{{top}}]\ninput_validator_args: {named: [big]}";
    scratch.write("p/data/secret/test_group.yaml", config);
    scratch.sh("p/input_validators/named", r#"[ "$*" = "big 10.0" ] && exit 42"#);
    scratch.sh("p/input_validators/plain", r#"[ "$*" = 10.0 ] && exit 42"#);
    scratch.sh("p/submissions/accepted/a", "echo $1 {{top.word}}; cat more/x.txt");
    scratch.json("verify p --strict").exits(0).verdicts(&["AC"]);
}

#[test]
fn includes_and_allowed_languages_go_by_the_formats_codes() {
    if !have("python3") || !have("bash") {
        return;
    }
    let scratch = echoing(CURRENT, &["secret/1"]);
    scratch.write("p/include/python3/given.py", "ONE = 1\n");
    scratch.write("p/include/default/given.py", "ONE = 2\n");
    scratch.write("a.py", "import given\nprint(given.ONE)\n").write("b.sh", "cat\n");
    scratch.json("run p a.py b.sh").verdicts(&["AC", "AC"]);
    scratch.write("p/problem.yaml", format!("{CURRENT}languages: [python3, ada]"));
    scratch.json("run p a.py b.sh --time-limit 5").verdicts(&["AC", "CE"]);
}

#[test]
fn probes_try_the_validators() {
    let scratch = echoing(CURRENT, &["secret/1", "invalid_output/a", "valid_output/a"]);
    scratch.sh("p/input_validators/digit", "grep -q '^[0-9]$' && exit 42; exit 43");
    scratch.write("p/data/invalid_input/a.in", "x\n");
    scratch.write("p/data/invalid_output/a.out", "3\n").write("p/data/valid_output/a.out", " 3\n");
    scratch.json("verify p").exits(0);
    scratch.write("p/data/invalid_input/a.in", "1\n");
    scratch.write("p/data/invalid_output/a.out", "2\n").write("p/data/valid_output/a.out", "2\n");
    let outcome = scratch.json("verify p");
    outcome.exits(1).finds("lax-validator", &["invalid_input/a.in"]);
    outcome.finds("lax-checker", &["/invalid_output/a.out"]);
    outcome.finds("harsh-checker", &["/valid_output/a.out"]);
}
