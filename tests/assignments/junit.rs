use std::path::Path;

use super::{assert_tests, folder};
use crate::support::{Scratch, available, have};

const FIVE: &str = "package lab;\nimport org.junit.jupiter.api.*;\nimport org.junit.jupiter.params.ParameterizedTest;\n\
    import org.junit.jupiter.params.provider.ValueSource;\nimport static org.junit.jupiter.api.Assertions.*;\n\
    class HalfTest { @ParameterizedTest @ValueSource(ints = {2, 3}) void small(int n) { assertEquals(1, Half.of(n)); }\n\
    @Disabled @Test void later() { fail(); }\n@Nested class Large { @Test void four() { assertEquals(2, Half.of(4)); } } }";
const FOUR: &str = "package lab;\nimport org.junit.*;\npublic class HalfTest { @Test public void three() { Assert.assertEquals(1, Half.of(3)); }\n\
    @Test public void four() { Assert.assertEquals(2, Half.of(4)); } }";

fn have_junit() -> bool {
    let jars = ["junit4.jar", "junit-jupiter-api.jar"]
        .map(|it| Path::new("/usr/share/java").join(it).exists());
    have("javac") && available("JUnit 4 and 5", jars == [true; 2])
}

fn class(tests: &str, ways: &[&str]) -> Scratch {
    let scratch = folder(&[
        ("repo/src/test/java/lab/HalfTest.java", tests),
        ("class/0/Draft.java", "class {"),
    ]);
    for (index, how) in ways.iter().enumerate() {
        let source = format!(
            "package lab;\npublic class Half {{ static int of(int n) {{ if (n == 3) {{ {how} }} return n / 2; }} }}"
        );
        scratch.write(format!("class/{index}/src/main/java/lab/Half.java"), source);
    }
    scratch
}

#[test]
fn each_method_of_junit_5_has_its_own_verdict() {
    if have_junit() {
        let scratch = class(FIVE, &["", "return 2;", "System.exit(0);", "oops"]);
        let outcome = scratch.json("grade class --problem repo --time-limit 20");
        assert_tests(&outcome, &["AC AC", "WA AC", "RTE AC", "SKIP SKIP"]);
        outcome
            .verdicts(&["AC", "WA", "RTE", "CE"])
            .says("expected: <1> but was: <2>")
            .says("HalfTest/Large/four")
            .says("Draft.java")
            .never_says("unlisted-test");
    }
}

#[test]
fn each_method_of_junit_4_has_its_own_verdict() {
    if have_junit() {
        let scratch = class(FOUR, &["throw new IllegalStateException();", "while (n > 0) {}"]);
        let outcome = scratch.json("grade class --problem repo --time-limit 3");
        assert_tests(&outcome, &["RTE AC", "TLE AC"]);
        outcome.says("IllegalStateException").says("Half.java:2");
    }
}

#[test]
fn broken_tests_or_a_missing_library_are_never_a_zero() {
    if have_junit() {
        for (old, new, words) in [
            ("(4));", "(4))", "syntax error"),
            ("import", "import org.nonesuch.*; import", "org.nonesuch"),
        ] {
            class(&FOUR.replace(old, new), &[""])
                .json("run repo class/0")
                .exits(3)
                .verdicts(&["JE"])
                .says(words);
        }
    }
}
