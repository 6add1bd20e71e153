use super::{assert_tests, folder};
use crate::support::tiers::in_each_tier;

#[test]
fn a_test_may_have_arguments_files_and_a_status() {
    let prepare = || {
        folder(&[
            ("p/tests/1.args", "\u{feff}'my file.txt' out/copy.txt\r\n"),
            ("p/tests/1.files/my file.txt", "hello\n"),
            ("p/tests/1.expect/out/copy.txt", "hello\r\n"),
            ("p/tests/2.args", "lost.txt out/copy.txt"),
            ("p/tests/2.exit", "2\n"),
            ("p/tests/2.out", "no such file\n"),
            (
                "right.sh",
                "mkdir out; cp \"$1\" \"$2\" || { echo no such file; exit 2; }; echo done",
            ),
            ("silent.sh", "echo no such file"),
            ("wrong.sh", "mkdir out; echo bye > \"$2\"; [ -e \"$1\" ] || exit 1"),
            ("linking.sh", "mkdir real; ln -s real out; cp \"$1\" \"$2\""),
        ])
    };
    in_each_tier(prepare, |site| {
        let outcome = site.json("run p right.sh silent.sh wrong.sh linking.sh --all-tests");
        assert_tests(&outcome, &["AC AC", "WA RTE", "WA RTE", "WA RTE"]);
        outcome
            .says("did not write out/copy.txt")
            .says("in out/copy.txt, line 1")
            .says("expects status 2");
    });
}

#[test]
fn tests_need_no_input_but_a_lost_one_is_reported() {
    let scratch = folder(&[("p/tests/hello.out", "hi\n"), ("a.sh", "cat; echo hi")]);
    assert_tests(&scratch.json("run p a.sh"), &["AC"]);
    scratch.test("p", "1", "\n", "hi\n").json("run p a.sh").finds("stray-file", &["hello.out"]);
}

#[test]
fn any_exit_status_may_be_allowed() {
    let scratch = folder(&[
        ("p/1.in", "\n"),
        ("p/1.out", "hi\n"),
        ("a.sh", "echo hi; exit 3"),
        ("b.sh", "echo hi; kill -SEGV $$"),
    ]);
    scratch.json("run p a.sh b.sh").verdicts(&["RTE", "RTE"]);
    scratch.json("run p a.sh b.sh --exit-status any").verdicts(&["AC", "RTE"]);
    scratch.write("p/problem.toml", "exit_status = 'any'").json("run p a.sh").verdicts(&["AC"]);
}

#[test]
fn unreadable_arguments_or_status_name_their_file() {
    for (name, text, words) in
        [("1.args", "'open", "close every quote"), ("1.exit", "one", "0 to 255")]
    {
        let scratch = folder(&[("p/1.in", "\n"), ("p/1.out", "\n"), (&format!("p/{name}"), text)]);
        scratch.json("verify p").exits(2).says(words).finds("bad-file", &[name]);
    }
}
