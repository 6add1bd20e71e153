use crate::support::parallel::side_by_side;
use crate::support::scripts::SPIN;
use crate::support::{Outcome, Scratch};

/// Each with the statuses by which it accepts and rejects.
const PROTOCOLS: [(&str, i32, i32); 2] = [("testlib", 0, 1), ("kattis", 42, 43)];
/// Sends the test's number, and wants twice that.
const ASK: &str = "read n < $1; echo $n; read reply; [ \"$reply\" = $((n * 2)) ] && yes; no";
const DOUBLE: &str = "read n; echo $((n * 2))";
/// Only where a limit must be reached. The wall limit is then 1.2 s.
const SHORT: &str = "--time-limit 100ms";
const HELPER: &str = r#"mod judge;

fn main() {
    judge::interact(|interaction| {
        let n: u32 = interaction.input.int("n", ..);
        interaction.send(n);
        let reply: u32 = interaction.output.int("the reply", ..);
        if reply == 2 * n { judge::accept() } else { judge::wrong("not twice as much") }
    })
}
"#;

/// The problem `p` in each protocol. The interactor ends by calling `yes` or `no`.
fn problems(interactor: &str) -> [Scratch; 2] {
    PROTOCOLS.map(|(protocol, yes, no)| {
        let scratch = Scratch::new();
        let config = format!("time_limit = 20\n[interactor]\nprotocol = '{protocol}'\n");
        let verdicts = format!("yes() {{ exit {yes}; }}; no() {{ exit {no}; }}");
        scratch.write("p/problem.toml", config).write("p/tests/1.in", "21\n");
        scratch.sh("p/interactor.sh", &format!("{verdicts}\n{interactor}"));
        scratch
    })
}

fn judged(interactor: &str, program: &str, verdict: &str) -> Vec<Outcome> {
    judged_with("", interactor, program, verdict)
}

fn judged_with(flags: &str, interactor: &str, program: &str, verdict: &str) -> Vec<Outcome> {
    side_by_side(problems(interactor), |scratch| {
        let outcome = scratch.sh("a.sh", program).json(&format!("run p a.sh {flags}"));
        outcome.verdicts(&[verdict]);
        outcome
    })
}

#[test]
fn the_interactor_decides_when_both_end_cleanly() {
    judged(ASK, DOUBLE, "AC");
    judged(ASK, "read n; echo $n", "WA");
    judged(ASK, "true", "WA");
}

#[test]
fn a_broken_interactor_outranks_all() {
    judged("kill -SEGV $$", "exit 1", "JE");
    judged_with(SHORT, "read reply; exit 99", SPIN, "JE");
}

#[test]
fn an_early_rejection_outranks_what_the_program_then_dies_of() {
    judged(ASK, "read n; echo 0; read more || exit 1", "WA");
    judged(ASK, &format!("read n; echo 0; {SPIN}"), "WA");
}

#[test]
fn a_rejected_program_is_stopped_before_its_limit() {
    for scratch in problems(ASK) {
        scratch.sh("a.sh", &format!("read n; echo 0; {SPIN}"));
        let outcome = scratch.json("run p a.sh");
        let cpu = outcome.verdicts(&["WA"]).first_result()["tests"][0]["cpu_ms"].as_f64();
        assert!(cpu.unwrap() < 20_000.0);
    }
    let [scratch, _] = problems("echo 'partially correct (1)' >&2; exit 1");
    scratch.sh("a.sh", "sleep 0.3").json("run p a.sh").says("partly right, 1%");
}

#[test]
fn a_limit_or_a_crash_outranks_the_interactors_later_verdict() {
    judged_with(SHORT, ASK, SPIN, "TLE");
    judged(ASK, "read n; exit 3", "RTE");
    judged(ASK, &format!("{DOUBLE}; exit 3"), "RTE");
    for outcome in judged_with(SHORT, ASK, &format!("{DOUBLE}; sleep 20"), "TLE") {
        outcome.says("after the interactor had ended").never_says("flush");
    }
}

#[test]
fn the_interactor_may_write_on_after_the_program_has_ended() {
    judged("cat >/dev/null; head -c 1000000 /dev/zero && yes; exit 99", "true", "AC");
}

#[test]
fn a_program_that_does_not_flush_gets_a_hint() {
    for outcome in judged_with(SHORT, ASK, "sed s/21/42/", "TLE") {
        outcome.says("wall").says("flush");
    }
}

#[test]
fn more_than_a_pipe_holds_ends_within_the_wall_limit() {
    const FLOOD: &str = "head -c 1000000 /dev/zero";
    judged_with(SHORT, &format!("{FLOOD}; cat >/dev/null; yes"), FLOOD, "TLE");
    judged("yes", FLOOD, "AC");
    judged("no", FLOOD, "WA");
    for scratch in problems(&format!("{FLOOD}; cat >/dev/null; yes")) {
        scratch
            .sh("a.sh", "exec >/dev/null; head -c 10")
            .json("run p a.sh --transcript log")
            .exits(0);
    }
}

#[test]
fn the_program_sees_the_end_when_the_interactor_closes_its_output() {
    let interactor = "echo a; echo b; exec >&-; read lines; [ $lines = 2 ] && yes; no";
    for scratch in problems(interactor) {
        scratch.sh("a.sh", "wc -l").json("run p a.sh").verdicts(&["AC"]);
        scratch.json("run p a.sh --transcript log").verdicts(&["AC"]);
    }
}

#[test]
fn a_slow_interactors_time_is_not_the_programs() {
    side_by_side(["sleep 1.5".to_owned(), format!("timeout 1.5 sh -c '{SPIN}'")], |delay| {
        judged_with(SHORT, &format!("{delay}; {ASK}"), DOUBLE, "AC")
    });
}

#[test]
fn the_rust_helper_interacts() {
    let [scratch, _] = problems("");
    scratch.remove("p/interactor.sh").write("p/interactor.rs", HELPER);
    scratch.sh("right.sh", DOUBLE).sh("wrong.sh", "echo 1; read n; read n").sh("mute.sh", "true");
    scratch.sh("crash.sh", "exit 3").sh("buffered.sh", "sed s/21/42/");
    let outcome = scratch.json("run p right.sh wrong.sh mute.sh crash.sh");
    outcome.verdicts(&["AC", "WA", "WA", "RTE"]).says("not twice as much");
    scratch.json(&format!("run p buffered.sh {SHORT}")).verdicts(&["TLE"]);
}

#[test]
fn a_failure_shows_its_transcript_in_every_report() {
    for scratch in problems(ASK) {
        scratch.sh("a.sh", "read n; printf '7\\033[2J\\n'");
        let outcome = scratch.json("run p a.sh --markdown r.md --junit r.xml");
        assert_eq!(outcome.first_result()["tests"][0]["transcript"], "< 21\n> 7\x1b[2J");
        for report in [outcome.stderr, scratch.read("r.md"), scratch.read("r.xml")] {
            assert!(
                report.contains("jury    │ 21") && report.contains("program │ 7\\x1b"),
                "{report}"
            );
        }
    }
}

#[test]
fn the_whole_transcript_is_saved_on_request() {
    for scratch in problems(ASK) {
        scratch.sh("a.sh", DOUBLE).judge("run p a.sh").exits(0);
        scratch.judge("run p a.sh --transcript log").exits(0);
        assert_eq!(scratch.read("log"), "# a.sh on 1 of p: AC\n< 21\n> 42\n\n");
    }
}

#[test]
fn transcripts_keep_the_order_of_programs_and_tests() {
    let [scratch, _] = problems(ASK);
    scratch.write("p/tests/2.in", "5\n").write("p/tests/3.in", "6\n");
    scratch.sh("a.sh", "read n; [ $n = 21 ] && sleep 0.4; [ $n = 5 ] && n=0; echo $((n * 2))");
    scratch.sh("b.sh", DOUBLE).judge("run p a.sh b.sh -j8 --transcript log").exits(1);
    let log = scratch.read("log");
    let heads: Vec<_> = log.lines().filter_map(|line| line.strip_prefix("# ")?.get(..9)).collect();
    assert_eq!(heads, ["a.sh on 1", "a.sh on 2", "b.sh on 1", "b.sh on 2", "b.sh on 3"]);
}

#[test]
fn a_checker_judges_what_a_testlib_interactor_wrote() {
    let [scratch, _] = problems("read n < $1; echo $n; read reply; echo $reply > $2; yes");
    scratch.sh("p/checker.sh", "cmp -s $2 $3").sh("p/solutions/reference.sh", DOUBLE);
    scratch.judge("regen p").exits(0);
    assert_eq!(scratch.read("p/tests/1.ans"), "42\n");
    scratch.sh("p/solutions/wrong_answer/a.sh", "read n; echo $n");
    scratch.json("verify p").exits(0).verdicts(&["AC", "WA"]);

    scratch.sh("p/interactor.sh", "echo 21; read n; echo $n > $2; echo points 0.5 >&2; exit 7");
    scratch.json("run p").verdicts(&["WA"]).says("50%");
}

#[test]
fn regen_and_verify_need_no_answers() {
    for scratch in problems(ASK) {
        let config = scratch.read("p/problem.toml") + "[generate]\n2 = 'echo 5'\n";
        scratch.write("p/problem.toml", config).sh("p/generators/echo.sh", "echo $1");
        scratch.json("regen p").exits(0).finds("written", &["2.in"]);
        scratch
            .sh("p/solutions/reference.sh", DOUBLE)
            .sh("p/solutions/wrong_answer/a.sh", "echo 1");
        scratch.json("regen p").exits(0).finds("written", &[]);
        scratch.json("verify p").exits(0).verdicts(&["AC", "WA"]);
        scratch
            .sh("p/solutions/reference.sh", "echo 1")
            .json("regen p")
            .exits(1)
            .says("solver-failed");
    }
}

#[test]
fn settings_that_cannot_work_are_refused() {
    for (config, words) in [
        ("[interactor]\nprotocol = 'cms'", "\"testlib\" or \"kattis\""),
        ("output_only = true", "can't interact"),
        ("[io]\ninput = 'in.txt'", "standard streams"),
    ] {
        let [scratch, _] = problems(ASK);
        scratch.write("p/problem.toml", config).judge("list p").exits(2).says(words);
    }
    let [testlib, kattis] = problems(ASK);
    testlib.remove("p/interactor.sh").judge("list p").exits(2).says("missing-interactor");
    kattis.sh("p/checker.sh", "true").judge("list p").exits(2).says("would never run");
}

#[test]
fn compare_takes_the_place_of_the_checker_that_follows_an_interactor() {
    let scratch = Scratch::new();
    scratch.write("p/problem.toml", "").test("p", "1", "21\n", "42\n");
    scratch
        .sh("p/interactor.sh", "cat $1; read reply; echo $reply > $2")
        .sh("p/checker.sh", "true");
    scratch.sh("right.sh", DOUBLE).sh("wrong.sh", "read n; echo $n");
    scratch.json("run p right.sh wrong.sh").verdicts(&["AC", "AC"]);
    scratch.json("run p right.sh wrong.sh --compare tokens").verdicts(&["AC", "WA"]);
}
