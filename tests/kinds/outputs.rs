use super::{ECHO, with_groups};
use crate::support::Scratch;

fn problem(tests: &[&str]) -> Scratch {
    with_groups("output_only = true\nscoring = 'sum'", tests)
}

#[test]
fn each_file_is_judged_on_its_test() {
    let scratch = problem(&["1", "2", "3", "4", "5"]);
    scratch.write("mine/1.out", "\u{feff}1\r\n").write("mine/OUTPUT_2.TXT", "2");
    scratch.write("mine/3.out", "no").write("mine/4.out", "4").write("mine/4.ans", "4");
    let outcome = scratch.json("run p mine");
    outcome.exits(1).marks(&["AC", "AC", "WA", "WA", "WA"]).scores(Some(40.0));
    outcome.says("hand in one").says("call it 5.out");
}

#[test]
fn tests_that_end_alike_are_told_apart() {
    let scratch = problem(&["sample/1", "1", "large/1"]);
    scratch.write("mine/1.out", "1").write("mine/large/1.out", "large/1");
    scratch.json("run p mine").exits(0).scores(Some(100.0));
}

#[test]
fn a_contestants_program_is_not_run() {
    problem(&["1"]).sh("a.sh", ECHO).json("run p a.sh").verdicts(&["CE"]).says("folder of outputs");
}

#[test]
fn the_jury_may_have_programs_and_outputs() {
    let scratch = problem(&["1", "2"]);
    scratch.remove("p/tests/2.ans").sh("p/solutions/reference.sh", ECHO);
    scratch.write("p/solutions/partially_accepted/half/1.out", "1");
    scratch.json("regen p").exits(0).finds("written", &["2.ans"]);
    scratch.json("verify p").exits(0).verdicts(&["AC", "WA"]);
}
