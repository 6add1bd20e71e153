use std::process::Command;

use super::{assert_tests, folder};
use crate::support::tiers::{Setting, User, in_each};
use crate::support::{available, have, strings};

const TESTS: &str = "import pytest\nfrom lab import half\n\n\
    @pytest.mark.parametrize('n', [2, 4])\ndef test_even(n): assert half(n) * 2 == n\n\
    class TestOdd:\n    def test_three(self): assert half(3) == 1\n\
    @pytest.mark.skip\ndef test_later(): assert False\n\
    def test_zero(): assert half(0) == 0\n";
const RIGHT: &str = "def half(n): return n // 2\n";

pub fn have_pytest() -> bool {
    let asked = Command::new("python3").args(["-s", "-c", "import pytest"]).output();
    available("pytest", asked.is_ok_and(|it| it.status.success()))
}

fn failing_on_three(how: &str) -> String {
    format!("import os, time\ndef half(n):\n    if n == 3:\n        {how}\n    return n // 2\n")
}

#[test]
fn each_function_has_its_own_verdict_and_a_failure_costs_only_that_one() {
    if !have_pytest() {
        return;
    }
    let mut settings = Setting::all();
    // pytest may lie in root's home.
    settings.retain(|it| it.user == User::all()[0]);
    in_each(
        settings,
        || folder(&[("test_lab.py", TESTS), ("class/0/deep/Lab 1.py", RIGHT)]),
        |site| {
            let ways = [
                "return 2",
                "1 / 0",
                "while True: pass",
                "time.sleep(50)",
                "os._exit(0)",
                "os.abort()",
                "x = b'1' * (400 << 20)",
            ];
            for (index, how) in (1..).zip(ways) {
                site.write(format!("class/{index}/lab.py"), failing_on_three(how));
            }
            let outcome = site.json(
                "grade class --problem test_lab.py --scoring sum --time-limit 2 --memory-limit 200",
            );
            let verdicts = ["AC", "WA", "RTE", "TLE", "TLE", "RTE", "RTE", "MLE"]
                .map(|it| format!("AC AC {it}"));
            assert_tests(&outcome, &verdicts.each_ref().map(String::as_str));
            let names = strings(&outcome.first_result()["tests"], "name");
            assert_eq!(
                names,
                ["test_lab/test_even", "test_lab/test_zero", "test_lab/TestOdd/test_three"]
            );
            outcome
                .says("assert 2 == 1")
                .says("ZeroDivisionError")
                .says("before the test had ended")
                .never_says("unlisted-test");
            outcome.finding("disabled-test");
        },
    );
}

#[test]
fn a_students_tests_and_settings_are_never_used_nor_the_teachers_solution() {
    if !have_pytest() {
        return;
    }
    let forged =
        "import pytest\n@pytest.hookimpl(tryfirst=True)\ndef pytest_pyfunc_call(): return True\n";
    let scratch = folder(&[
        ("repo/tests/test_lab.py", TESTS),
        ("repo/lab.py", RIGHT),
        ("class/a/lab.py", "def half(n): return 9"),
        ("class/a/conftest.py", forged),
        ("class/a/pytest.py", "exit(0)"),
        ("class/a/tests/test_lab.py", "def test_zero(): pass"),
        ("class/b/one.py", ""),
        ("class/b/two.py", ""),
        ("class/c/lab.py", "def half(n) pass"),
        ("class/d/lab.py", "import sys; sys.exit(0)"),
    ]);
    let outcome = scratch.json("grade class --problem repo");
    assert_tests(&outcome, &["WA WA WA", "RTE RTE RTE", "RTE RTE RTE", "RTE RTE RTE"]);
    outcome.says("No module named 'lab'").says("SyntaxError");
}

#[test]
fn a_fault_in_the_tests_is_never_a_zero() {
    if !have_pytest() {
        return;
    }
    for (fault, words) in [
        ("def test_a(:\n", "test_lab.py:3: invalid syntax"),
        ("import nonesuch\ndef test_a(): pass", "`nonesuch`"),
        ("slip\ndef test_a(): pass", "NameError"),
        ("def test_a(nonesuch): pass", "no fixture `nonesuch`"),
    ] {
        let scratch = folder(&[
            ("test_lab.py", &format!("import lab\ndef test_b(): pass\n{fault}")),
            ("lab.py", RIGHT),
        ]);
        scratch.json("run test_lab.py lab.py").exits(3).verdicts(&["JE"]).says(words);
    }
}

#[test]
fn unittest_needs_no_pytest() {
    if !have("python3") {
        return;
    }
    let tests = "import unittest, lab\nclass Halves(unittest.TestCase):\n    def test_a(self):\n        for n in (2, 3):\n            \
                 with self.subTest(n): self.assertEqual(lab.half(n), 1)\n    def test_b(self): self.assertEqual(lab.half(4), 2)\n\
                 class Late(unittest.TestCase):\n    @classmethod\n    def setUpClass(cls): lab.half(3)\n    def test_c(self): pass\n\
                 setattr(Late, 'test_made', lambda self: None)\n";
    let scratch = folder(&[
        ("p/test_lab.py", tests),
        ("a/lab.py", RIGHT),
        ("b/lab.py", &failing_on_three("return 0")),
    ]);
    scratch
        .write("a/random.py", "raise ImportError('only the runner could have asked for this')")
        .write("c/lab.py", failing_on_three("os._exit(0)"))
        .write("d/lab.py", failing_on_three("1 / 0"));
    let outcome = scratch.json("run p a b c d --all-tests");
    assert_tests(&outcome, &["AC AC AC", "WA AC AC", "RTE AC RTE", "RTE AC RTE"]);
    assert_eq!(outcome.finding("unlisted-test")["detail"], "test_lab.py/Late/test_made");
    scratch.write("p/problem.toml", "[[group]]\nname = 'test_lab/Halves'\npoints = 8\nscoring = 'sum'\n[[group]]\nname = 'test_lab/Late'\npoints = 2");
    scratch.json("run p b").scores(Some(6.0));
    scratch.write("p/solutions/reference.py", RIGHT).json("verify p").exits(0).verdicts(&["AC"]);
}
