use crate::support::Scratch;

/// The program hides the word, and must then get it back from what it printed.
const CHECKER: &str = r#"read step word < $1; read reply
if [ $step = hide ]; then
    [ "$reply" = $word ] && exit 43
    echo $word > $3/word; echo "find $reply" > $3/nextpass.in; exit 42
fi
[ "$reply" = "$(cat $3/word)" ] && exit 42; exit 43"#;
const CIPHER: &str = "read step word; echo $word | tr a-z n-za-m";

fn problem(config: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p/problem.toml", config).write("p/tests/1.in", "hide apple\n");
    scratch.sh("p/solutions/reference.sh", CIPHER);
    scratch
}

fn checked() -> Scratch {
    let scratch = problem("passes = 2\n[checker]\nprotocol = 'kattis'");
    scratch.sh("p/checker.sh", CHECKER);
    scratch
}

#[test]
fn a_failure_names_its_pass() {
    let scratch = checked();
    scratch.sh("first.sh", "echo apple").json("run p first.sh").verdicts(&["WA"]).says("pass 1");
    scratch.sh("second.sh", "echo pear").json("run p second.sh").verdicts(&["WA"]).says("pass 2");
    scratch.sh("crash.sh", "read step word; echo x; [ $step = hide ]");
    scratch.json("run p crash.sh").verdicts(&["RTE"]).says("pass 2");
}

#[test]
fn a_program_keeps_no_file_between_passes() {
    let keeps = "read step word; if [ $step = hide ]; then echo $word > kept; echo x; \
                 else cat kept || echo lost; fi";
    checked().sh("a.sh", keeps).json("run p a.sh").verdicts(&["WA"]).says("pass 2");
}

#[test]
fn a_pass_too_many_is_a_judge_error() {
    let scratch = checked();
    scratch.sh("p/checker.sh", "echo again > $3/nextpass.in; exit 42");
    scratch.json("run p").exits(3).says("asked for pass 3");
}

#[test]
fn regen_and_verify_need_no_answers() {
    let scratch = checked();
    scratch.sh("p/solutions/wrong_answer/a.sh", "echo pear");
    scratch.json("regen p").exits(0).finds("written", &[]);
    scratch.json("verify p").exits(0).verdicts(&["AC", "WA"]);
}

#[test]
fn an_interactor_of_either_protocol_makes_the_next_input() {
    let kattis = problem("passes = 2\n[interactor]\nprotocol = 'kattis'");
    kattis.sh("p/interactor.sh", &format!("cat $1; {CHECKER}"));
    let testlib = problem("passes = 2");
    let interactor = "cat $1; read step word < $1; read reply; echo find $reply > $2\n\
                      [ $step = hide ] || [ $reply = apple ]";
    testlib.sh("p/interactor.sh", interactor);
    for scratch in [kattis, testlib] {
        scratch.judge("run p --transcript log").exits(0);
        let log = scratch.read("log");
        assert!(log.contains("< hide apple\n> nccyr") && log.contains("< find nccyr\n> apple"));
        scratch.sh("a.sh", "read line; echo x").json("run p a.sh").verdicts(&["WA"]).says("pass 2");
    }
}

#[test]
fn passes_need_something_to_make_their_input() {
    problem("passes = 2").judge("list p").exits(2).says("next pass's input");
}
