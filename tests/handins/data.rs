//! A program's own data files.

use super::*;
use crate::support::have;

#[test]
fn a_program_finds_its_data_where_it_looks() {
    if !have("python3") {
        return;
    }
    let adding = |path: &str| {
        format!("import os\nprint(int(open({path}).read()) + sum(map(int, input().split())))")
    };
    let scratch = class(&[
        ("a/sum.py", &*adding("'zero.txt'")),
        ("a/zero.txt", "0"),
        ("a/report.pdf", ""),
        ("b/src/sum.py", &adding("'Data/Zero.txt'")),
        ("b/data/zero.txt", "0"),
        (
            "c/random.py",
            &adding("os.path.dirname(__file__) + '/level%d.txt' % 1")
                .replace("os\n", "os, random\nrandom.seed()\n"),
        ),
        ("c/level1.txt", "0"),
        ("d/sum.py", &adding("'zero.txt'")),
    ]);
    grade(&scratch).verdicts(&["AC", "AC", "AC", "RTE"]).finds("not-judged", &["a/report.pdf"]);
}

#[test]
fn data_never_stands_in_for_a_tests_files() {
    let from_file = "if [ -f input.txt ]; then exec < input.txt; fi; read a b; echo $((a + b))";
    let scratch = class(&[("a/sum.sh", from_file), ("a/input.txt", "5 5\n")]);
    grade(&scratch).verdicts(&["AC"]).says("named like a test's input");
    scratch.json("run sum class/a").verdicts(&["AC"]);

    let scratch = class(&[
        ("a/sum.sh", "read a b < pair.txt; echo $((a + b)) >> total.txt"),
        ("a/pair.txt", "5 5\n"),
        ("a/total.txt", "10\n"),
    ]);
    scratch.write("sum/problem.toml", "[io]\ninput = 'pair.txt'\noutput = 'total.txt'");
    grade(&scratch).verdicts(&["AC"]);
}

#[test]
fn the_jurys_programs_find_their_data() {
    let validator = "read n; [ \"$n\" = \"$(cat want.txt)\" ] && exit 42; exit 43";
    for script in ["check.sh", "run"] {
        let scratch = Scratch::new();
        scratch.write(
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: P\nlimits: {time_limit: 10}",
        );
        scratch.write("p/data/secret/1.in", "1\n").write("p/data/secret/1.ans", "3\n");
        scratch
            .sh("p/submissions/accepted/a.sh", "echo 4")
            .sh("p/submissions/wrong_answer/b.sh", "echo 3");
        for folder in ["output_validator", "input_validators/v"] {
            scratch.write(format!("p/{folder}/{script}"), validator);
        }
        scratch
            .write("p/output_validator/want.txt", "4")
            .write("p/input_validators/v/want.txt", "1");
        scratch.json("verify p").verdicts(&["AC", "WA"]).finds("invalid-input", &[]);
    }

    let scratch = Scratch::with_sum();
    scratch.write("sum/checker.sh", "cmp -s \"$2\" want.txt").write("sum/want.txt", "4\n");
    scratch.sh("a.sh", "echo 4").sh("b.sh", "cat want.txt");
    scratch.json("run sum a.sh b.sh").verdicts(&["AC", "RTE"]);
}
