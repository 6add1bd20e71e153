//! Which language a program is in, and where one of several files starts.

use crate::support::{Scratch, have, strings};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";

#[test]
fn the_flag_outranks_the_first_line_which_outranks_the_extension() {
    if !have("python3") {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.write("sum.txt", SUM_PY).write("sum.c", format!("#!/usr/bin/python3.9\n{SUM_PY}"));
    scratch.write("sum.sh", format!("#!/bin/bash\n{SUM_PY}"));
    scratch.json("run sum sum.txt sum.c sum.sh").verdicts(&["CE", "AC", "RTE"]).says("--language");
    let chosen = scratch.json("run sum sum.txt sum.sh --language PY");
    assert_eq!(strings(&chosen.exits(0).report()["results"], "language"), ["python"; 2]);
    scratch.judge("run sum sum.txt --language pyhton").exits(2).says("did you mean `python`");
}

#[test]
fn a_folder_is_one_program() {
    let programs: [(&str, &[(&str, &str)]); 6] = [
        (
            "rustc",
            &[
                ("start.rs", "mod lib; fn main() { println!(\"{}\", lib::THREE) }"),
                ("lib/mod.rs", "pub const THREE: u8 = 3;"),
            ],
        ),
        (
            "gcc",
            &[
                (
                    "a.c",
                    "#include <stdio.h>\n#include \"lib/b.h\"\nint main() { printf(\"%d\", b()); }",
                ),
                ("lib/b.h", "int b(void);"),
                ("lib/b.c", "int b(void) { return 3; }"),
                ("build.sh", "exit 1"),
            ],
        ),
        ("python3", &[("a.py", "THREE = 3"), ("b.py", "import a\nprint(a.THREE)")]),
        (
            "javac",
            &[
                (
                    "app/A.java",
                    "package app; public class A { public static void main(String[] a) { System.out.println(lib.B.b()); } }",
                ),
                (
                    "lib/B.java",
                    "package lib; public class B { public static int b() { return 3; } }",
                ),
            ],
        ),
        (
            "go",
            &[
                ("go.mod", "module sum\n\ngo 1.18\n"),
                ("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(three) }"),
                ("b.go", "package main\nconst three = 3"),
            ],
        ),
        ("node", &[("main.js", "console.log(require('./b'))"), ("b.js", "module.exports = 3")]),
    ];
    for (_, files) in programs.into_iter().filter(|(tool, _)| have(tool)) {
        let scratch = Scratch::with_sum();
        for (name, text) in files {
            scratch.write(format!("program/{name}"), text);
        }
        scratch.json("run sum program --test sample/1").verdicts(&["AC"]);
    }
}

#[test]
fn a_folder_that_is_unclear_says_why() {
    let scratch = Scratch::with_sum();
    scratch.write("two/a.py", SUM_PY).write("two/b.py", SUM_PY);
    scratch.write("mixed/a.py", SUM_PY).write("mixed/b.c", "");
    scratch.write("none/a.txt", "").write("none/b.txt", "");
    let outcome = scratch.json("run sum two mixed none");
    outcome
        .verdicts(&["CE"; 3])
        .says("in a.py or in b.py")
        .says("both c and python")
        .says("no source");
}
