use std::path::Path;

use super::{assert_tests, folder};
use crate::support::{available, have};

const TAP: &str = "echo 1..2\nfor n in 2 3; do [ \"$(sh half.sh $n)\" = 1 ] || printf 'not '; echo \"ok - half of $n\"; done\n";

#[test]
fn any_command_that_writes_a_report_is_a_problem() {
    let scratch = folder(&[
        ("p/problem.toml", "scoring = 'sum'\n[unit]\ncommand = './run-tests'\nreport = 'tap'"),
        ("p/run-tests", TAP),
        ("class/a/half.sh", "echo $(($1 / 2))"),
        ("class/b/half.sh", "echo $(($1 - 1))"),
        ("class/b/run-tests", "echo ok - half of 2; echo ok - half of 3"),
    ]);
    assert_tests(&scratch.json("grade class --problem p"), &["AC AC", "AC WA"]);
    scratch.write("p/problem.toml", "[unit]\ncommand = 'sh run-tests | head -n 2'\nreport = 'tap'\ntests = ['half of 2', 'half of 3']");
    assert_tests(scratch.json("run p class/a --all-tests").says("did not report"), &["AC RTE"]);
}

#[test]
fn a_malformed_or_missing_report_is_never_a_zero() {
    for (command, words) in [
        ("echo \"<testsuite><testcase name=a>\" > out.xml", "out.xml is no valid XML"),
        ("true", "wrote no report"),
    ] {
        let settings = format!("[unit]\ncommand = '{command}'\nreport = 'junit'\ntests = ['a']");
        let scratch = folder(&[
            ("p/problem.toml", &settings),
            ("a/a.sh", ""),
            ("a/old.xml", "<testsuite><testcase name='a'/></testsuite>"),
        ]);
        scratch.json("run p a").exits(3).verdicts(&["JE"]).says(words);
    }
}

#[test]
fn a_crash_costs_one_test_of_googletest() {
    if have("g++") && available("GoogleTest", Path::new("/usr/include/gtest").exists()) {
        let tests = "#include <gtest/gtest.h>\nint half(int);\nTEST(Half, Two) { EXPECT_EQ(half(2), 1); }\n\
                     TEST(Half, Three) { EXPECT_EQ(half(3), 1); }\nTEST(Half, Four) { EXPECT_EQ(half(4), 2); }";
        let scratch = folder(&[
            (
                "p/problem.toml",
                "build = 'g++ half.cpp tests.cpp -lgtest -lgtest_main -o t'\n[unit]\ncommand = './t --gtest_output=xml'\nreport = 'junit'",
            ),
            ("p/tests.cpp", tests),
            (
                "a/half.cpp",
                "int half(int n) { if (n == 2) __builtin_trap(); return n - 2 + (n == 3); }",
            ),
        ]);
        assert_tests(scratch.json("run p a --all-tests").says("Half/Three"), &["RTE WA AC"]);
    }
}

#[test]
fn an_endless_loop_costs_one_test_of_nodes_runner() {
    if have("node") {
        let tests = "const { test } = require('node:test'), assert = require('assert'), half = require('./half');\n\
                     test('two (even)', () => assert.equal(half(2), 1));\ntest('three', () => assert.equal(half(3), 1));\n\
                     test(\"four\", () => assert.equal(half(4), 2));";
        let scratch = folder(&[
            (
                "p/problem.toml",
                "time_limit = 2\n[unit]\ncommand = 'node half.test.js'\nreport = 'tap'",
            ),
            ("p/half.test.js", tests),
            ("a/half.js", "module.exports = n => { while (n == 3); return 1; };"),
        ]);
        assert_tests(&scratch.json("run p a --all-tests"), &["AC TLE WA"]);
    }
}
