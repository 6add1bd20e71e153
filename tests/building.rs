//! From what people hand in to a program that runs, or to a message that says why not.

use crate::support::{Outcome, Scratch, have};

const THREE_C: &str = "#include <stdio.h>\nint main() { puts(\"3\"); }\n";
const THREE_RS: &str = "fn main() { println!(\"3\") }\n";
const MAIN: &str = "public static void main(String[] a)";

/// Judges each file, under `LANG=C`, on the test whose answer is 3.
fn judge_in(scratch: &Scratch, files: &[(&str, impl AsRef<[u8]>)]) -> Outcome {
    let mut command = scratch.command();
    command.env("LANG", "C").env("LC_ALL", "C");
    command.args(["run", "sum", "--test", "sample/1", "--json", "-", "--"]);
    for (name, content) in files {
        scratch.write(name, content);
        command.arg(name);
    }
    Outcome::of(command, "")
}

fn judge(files: &[(&str, impl AsRef<[u8]>)]) -> Outcome {
    judge_in(&Scratch::with_sum(), files)
}

#[test]
fn files_of_one_name_are_judged_apart() {
    let wrong = THREE_RS.replace('3', "4");
    judge(&[("student-1/sum.rs", THREE_RS), ("student-2/sum.rs", &wrong)]).verdicts(&["AC", "WA"]);
    if have("python3") {
        judge(&[("1/sum.py", "print(3)"), ("2/sum.py", "print(4)")]).verdicts(&["AC", "WA"]);
    }
}

#[test]
fn any_file_name_will_do() {
    judge(&[("A. Sum.rs", THREE_RS)]).verdicts(&["AC"]);
    if have("g++") {
        let names = ["O'Clock/a.cpp", "-x.c", "和.cpp", "SUM.CPP", "$(a) {main}.c"];
        judge(&names.map(|name| (name, THREE_C))).verdicts(&["AC"; 5]);
    }
    if have("python3") {
        let source = "import random\nprint(random.randint(3, 3))";
        judge(&[("sum (1).py", source), ("random.py", source)]).verdicts(&["AC"; 2]);
    }
}

#[test]
fn a_source_may_be_saved_as_utf_16_with_crlf() {
    let text = format!("\u{feff}{THREE_RS}").replace('\n', "\r\n");
    let bytes: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    judge(&[("a.rs", bytes)]).verdicts(&["AC"]);
}

#[test]
fn the_right_java_class_runs() {
    if !have("javac") {
        return;
    }
    let source = format!(
        "package a.b; // public class Comment {{\n\
         class Main {{ String s = \"}} public class Text\"; char c = '{{'; {MAIN} {{}} }}\n\
         final public class Größe {{ static public void main(String... a) {{\n\
         System.out.println(\"äöü\".length()); }} }}"
    );
    judge(&[("other.java", source)]).verdicts(&["AC"]);
}

#[test]
fn java_with_no_class_to_run_says_why() {
    if !have("javac") {
        return;
    }
    let two = format!("class A {{ {MAIN} {{}} }} class B {{ {MAIN} {{}} }}");
    let outcome = judge(&[("none.java", "class A {}"), ("two.java", &two)]);
    outcome.verdicts(&["CE"; 2]).says("no class has").says("each of A, B");
}

#[test]
fn c_has_the_maths_library() {
    if have("gcc") {
        let source = "#include <math.h>\n#include <stdio.h>\n\
                      int main() { volatile double x = 27; printf(\"%.0f\", cbrt(x)); }";
        judge(&[("a.c", source)]).verdicts(&["AC"]);
    }
}

#[test]
fn go_needs_no_home_but_needs_a_main_package() {
    if !have("go") {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.write("a.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(3) }");
    scratch.write("b.go", "package sum\nfunc main() {}");
    let mut command = scratch.command();
    command.env_remove("HOME");
    Outcome::of(command, "run sum a.go b.go --test sample/1 --json -").verdicts(&["AC", "CE"]);
}

/// The source is the shell script that builds it.
fn built_by(script: &str, limit: &str) -> Outcome {
    let scratch = Scratch::with_sum();
    let table = "[languages.own]\nextensions = ['own']\nbuild = 'sh {main}'\nrun = 'echo 3'";
    scratch.write("judge.toml", format!("{table}\nbuild_time_limit = '{limit}'"));
    judge_in(&scratch, &[("a.own", script)])
}

#[test]
fn a_build_that_never_ends_is_stopped() {
    built_by("true", "10s").verdicts(&["AC"]);
    built_by("timeout 50 sh -c 'while :; do :; done'", "200ms")
        .verdicts(&["CE"])
        .says("time limit");
    built_by("sleep 50", "200ms").verdicts(&["CE"]).says("wall time limit");
}

#[test]
fn a_build_that_fills_the_disk_is_stopped() {
    built_by("head -c 600M /dev/zero > large", "60s").verdicts(&["CE"]).says("the compiler ");
}

#[test]
fn a_build_that_fills_memory_is_stopped() {
    let scratch = Scratch::with_sum();
    let table = "[languages.own]\nextensions = ['own']\nbuild = 'sh {main}'\nrun = 'echo 3'";
    scratch.write("judge.toml", format!("{table}\nbuild_memory_limit = '64MiB'"));
    let outcome =
        judge_in(&scratch, &[("a.own", "head -c 400M /dev/zero | tail -n 1 > /dev/null")]);
    outcome.verdicts(&["CE"]).says("the compiler passed the memory limit");
}

#[test]
fn a_changed_header_is_built_again() {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::with_sum();
    let source = "#include <stdio.h>\n#include \"outer.h\"\nint main() { puts(ANSWER); }";
    scratch.write("outer.h", "#include \"inner.h\"");
    for (answer, verdict) in [(3, "AC"), (4, "WA")] {
        scratch.write("inner.h", format!("#define ANSWER \"{answer}\""));
        judge_in(&scratch, &[("a.c", source)]).verdicts(&[verdict]);
    }
}

#[test]
fn the_compilers_message_is_in_every_report() {
    let scratch = Scratch::with_sum();
    scratch.write("mine.rs", "fn main() { undeclared }");
    let outcome = scratch.judge("run sum mine.rs --json r.json --junit r.xml --markdown r.md");
    outcome.exits(1).says("undeclared").says("mine.rs:1").never_says("main.rs");
    for report in ["r.json", "r.xml", "r.md"] {
        let text = scratch.read(report);
        assert!(text.contains("undeclared") && text.contains("mine.rs"), "{text}");
    }
}

#[test]
fn executables_need_no_run_bit_and_only_ours_run() {
    let scratch = Scratch::with_sum();
    scratch.write("a.rs", THREE_RS);
    Outcome::of(scratch.command_of("rustc"), "-C strip=symbols a.rs -o built").exits(0);
    let binary = std::fs::read(scratch.path("built")).unwrap();
    let mut foreign = binary.clone();
    foreign[18] = 243;
    let files: [(&str, &[u8]); 5] = [
        ("binary", &binary),
        ("script", b"#!/bin/sh\r\necho 3\r\n"),
        ("a.exe", b"MZ\x90\0\x03\0\0\0"),
        ("foreign", &foreign),
        ("cut", &binary[..5000]),
    ];
    let outcome = judge_in(&scratch, &files);
    outcome.verdicts(&["AC", "AC", "CE", "CE", "CE"]);
    outcome.says("a Windows program").says("another architecture").says("a damaged binary");
}
