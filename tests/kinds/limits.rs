use super::{ECHO, with_groups};

/// Ends once it has used this many hundredths of a second of CPU time, on the test `2` alone.
fn burning(ticks: u32) -> String {
    let used = "read -r stat < /proc/$$/stat; set -- $stat; [ $((${14} + ${15}))";
    format!("{ECHO}; [ $word = 2 ] || exit 0; until {used} -ge {ticks} ]; do :; done")
}

#[test]
fn a_derived_limit_is_rounded_up_and_ignores_the_choice_of_tests() {
    let scratch = with_groups("time_limit = 'auto'", &["1", "2"]);
    scratch.sh("p/solutions/reference.sh", ECHO).sh("p/solutions/accepted/slow.sh", &burning(55));
    assert!(scratch.json("list p").report()["problems"][0]["time_limit_ms"].is_null());
    for command in ["verify p", "run p --test 1"] {
        let outcome = scratch.json(command);
        assert_eq!(outcome.exits(0).report()["problems"][0]["time_limit_ms"], 2000, "{command}");
        outcome.says("derived from solutions/accepted/slow.sh on 2").finds("thin-margin", &[]);
    }
}

#[test]
fn regen_works_before_there_is_a_limit() {
    let scratch = with_groups("time_limit = 'auto'", &["1"]);
    scratch.remove("p/tests/1.ans").sh("p/solutions/reference.sh", ECHO).judge("regen p").exits(0);
    assert_eq!(scratch.json("run p").exits(0).report()["problems"][0]["time_limit_ms"], 1000);
}

#[test]
fn with_no_solution_a_limit_must_be_given() {
    let scratch = with_groups("time_limit = 'auto'", &["1"]);
    scratch.sh("a.sh", ECHO).judge("run p a.sh").exits(2).says("no-time-limit");
    scratch.judge("run p a.sh --time-limit 1").exits(0);
}

#[test]
fn verify_warns_of_thin_margins_on_both_sides() {
    let scratch = with_groups("time_limit = 0.5", &["1", "2"]);
    scratch.sh("p/solutions/reference.sh", ECHO).sh("p/solutions/accepted/near.sh", &burning(30));
    scratch.sh("p/solutions/time_limit_exceeded/close.sh", &burning(58));
    scratch.sh("p/solutions/time_limit_exceeded/far.sh", &burning(500));
    scratch.json("verify p").exits(0).finds("thin-margin", &["near.sh", "close.sh"]);
}

#[test]
fn a_slow_solution_is_named_while_it_is_timed() {
    let scratch = with_groups("time_limit = 'auto'", &["1"]);
    scratch
        .sh("p/solutions/reference.sh", ECHO)
        .sh("p/solutions/accepted/slow.sh", &format!("sleep 3; {ECHO}"));
    let outcome = scratch.judge("run p --no-cache");
    assert!(
        outcome.exits(0).stderr.starts_with("p: solutions/accepted/slow.sh took "),
        "{}",
        outcome.text()
    );
}
