//! Programs are built and run as on Kattis.

use super::{case, echoing, package};
use crate::support::{have, strings};

#[test]
fn cpp_is_built_to_kattis_standard_unless_the_set_names_flags() {
    if !have("g++") {
        return;
    }
    let scratch = echoing("", &["secret/1"]);
    let source = "#include <cstdio>\nint main() { std::printf(\"%d\\n\", __cplusplus > 202002L); }";
    scratch.write("a.cpp", source).json("run p a.cpp").verdicts(&["AC"]);
    scratch.write("judge.toml", "[languages.cpp]\nflags = ['-std=gnu++17']");
    scratch.json("run p a.cpp").verdicts(&["WA"]);
}

#[test]
fn python_runs_on_pypy_where_the_program_allows_it() {
    if !have("python3") || !have("pypy3") {
        return;
    }
    let scratch = echoing("", &["secret/1"]);
    let programs = [
        ("import string\nstring = input()\nprint(string.strip())", "pypy"),
        ("try: import absent\nexcept ImportError: print(1)", "pypy"),
        ("from helper import ONE\nprint(ONE)", "pypy"),
        ("import _tracemalloc\nprint(1)", "python"),
        ("from sys import getrefcount\nprint(1)", "python"),
        ("import sys\nprint(int(sys.getrefcount(sys) > 0))", "python"),
        ("from sys import getsizeof\nprint(int(getsizeof(1) > 0))", "python"),
    ];
    scratch.write("helper.py", "ONE = 1\n");
    let mut line = "run p".to_owned();
    for (index, (source, _)) in programs.iter().enumerate() {
        scratch.write(format!("{index}.py"), source);
        line += &format!(" {index}.py");
    }
    let languages =
        |line: &str| strings(&scratch.json(line).exits(0).report()["results"], "language");
    assert_eq!(languages(&line), programs.map(|it| it.1));
    assert_eq!(languages("run p 0.py --language cpython"), ["python"]);
    scratch.write("judge.toml", "[languages.python]");
    assert_eq!(languages("run p 0.py"), ["python"]);
}

#[test]
fn a_limit_that_cpython_raised_gets_a_warning() {
    if !have("python3") {
        return;
    }
    let scratch = package("limits: {time_multiplier: 1000}");
    case(&scratch, "secret/1", "1\n", "1\n");
    let source = "import _tracemalloc, time\nwhile time.process_time() < 0.01: pass\nprint(1)";
    scratch.write("p/submissions/accepted/a.py", source);
    scratch.json("verify p").exits(0).finding("cpython-limit");
    scratch.json("verify p --time-limit 5").exits(0).finds("cpython-limit", &[]);
}
