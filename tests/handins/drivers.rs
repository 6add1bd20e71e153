//! With a driver, a hand-in needs no entry point.

use super::*;
use crate::support::have;

const ADD: &str = "def add(a, b): return a + b\n";
const THROUGH_UTIL: &str = "import util\ndef add(a, b): return util.plus(a, b)\n";
const UTIL: &str = "def plus(a, b): return a + b\n";

#[test]
fn the_driver_finds_the_module_whatever_it_is_called() {
    if !have("python3") {
        return;
    }
    let scratch = class(&[
        ("a/lab.py", ADD),
        ("b/src/lab.py", THROUGH_UTIL),
        ("b/src/util.py", UTIL),
        ("c/lab.py", ADD),
        ("c/main.py", "import lab\nprint(lab.add(5, 5))"),
        ("d/main.py", THROUGH_UTIL),
        ("d/util.py", UTIL),
        ("e/one.py", ADD),
        ("e/two.py", &ADD.replace('+', "-")),
    ]);
    let driver = "import solution\nprint(solution.add(*map(int, input().split())))";
    scratch.write("sum/include/python/main.py", driver);
    grade(&scratch).verdicts(&["AC"; 4]).finds("two-candidates", &["e/one.py", "e/two.py"]);
    scratch.json("run sum class/b class/c").verdicts(&["AC"; 2]);
}

#[test]
fn the_driver_may_import_modules_by_their_own_names() {
    if !have("python3") {
        return;
    }
    let scratch = class(&[
        ("a/first.py", ADD),
        ("a/second.py", "zero = 0"),
        ("a/old/second.py", "zero = 1"),
        ("a/try_it.py", "import first"),
        ("b/notes.pdf", ""),
    ]);
    let driver = "import first, second\nprint(first.add(*map(int, input().split())) + second.zero)";
    scratch.write("sum/include/python/main.py", driver);
    grade(&scratch).verdicts(&["AC"]);
    scratch.write(
        "sum/include/python/main.py",
        driver.replace(", second", "").replace("second.zero", "0"),
    );
    grade(&scratch).verdicts(&["AC"]);
}

#[test]
fn a_compiled_driver_takes_the_sources_that_it_calls() {
    let scratch = class(&[
        ("a/lab.rs", "mod util;\npub fn three() -> i32 { util::THREE }"),
        ("a/util.rs", "pub const THREE: i32 = 3;"),
        ("b/notes.pdf", ""),
    ]);
    scratch.write(
        "sum/include/rust/main.rs",
        "mod solution;\nfn main() { println!(\"{}\", solution::three()) }",
    );
    scratch.remove("sum/tests/secret");
    grade(&scratch).verdicts(&["AC"]);
    if !have("gcc") {
        return;
    }
    let scratch = class(&[
        ("a/adding.c", ADD_C),
        ("a/nothing.c", "int zero(void) { return 0; }"),
        ("b/notes.pdf", ""),
        ("a/sum.c", &calling_add("int add(int, int);")),
    ]);
    let driver =
        calling_add("int add(int, int), zero(void);").replace("add(a, b)", "add(a, b) + zero()");
    scratch.write("sum/include/c/run_tests.c", driver);
    grade(&scratch).verdicts(&["AC"]).finds("not-judged", &["a/sum.c", "b/notes.pdf"]);
}
