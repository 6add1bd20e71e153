//! Programs of several files, among what their tools left behind.

use super::*;
use crate::support::have;

const ADD_H: &str = "#pragma once\nint add(int, int);\n";

#[test]
fn headers_are_found_wherever_they_are_kept() {
    if !have("gcc") {
        return;
    }
    let scratch = class(&[
        ("a/src/sum.c", &*calling_add("#include \"add.h\"")),
        ("a/include/add.h", ADD_C),
        ("b/app/sum.c", &calling_add("#include <math.h>\n#include <lib/add.h>")),
        ("b/include/lib/add.h", ADD_H),
        ("b/include/math.h", "#error"),
        ("b/lib/adding.c", ADD_C),
        ("c/sum.c", &calling_add("#include \"..\\Headers\\Add.h\" // C:\\\n")),
        ("c/headers/add.h", ADD_C),
        ("c/old/add.h", "#error"),
        ("d/sum.c", &calling_add("#include \"add.h\"")),
        ("d/x/add.h", ADD_C),
        ("d/y/add.h", &ADD_C.replace('+', "-")),
    ]);
    grade(&scratch).verdicts(&["AC", "AC", "AC", "CE"]);
}

#[test]
fn what_tools_leave_is_ignored() {
    let leftovers = [
        "tempCodeRunnerFile.sh",
        "cmake-build-debug/CMakeCache.txt",
        "cmake-build-debug/CMakeFiles/3.27/CompilerIdC/CMakeCCompilerId.c",
        "cmake-build-debug/build.ninja",
        "x64/Debug/sum.obj",
        "out/production/Main.class",
        "target/generated-sources/Main.java",
        "venv/pyvenv.cfg",
        "venv/Scripts/activate_this.py",
        "nbproject/project.xml",
        "app.xcodeproj/project.pbxproj",
        "mvnw",
    ];
    let scratch = class(&[("a/pom.xml", ""), ("a/app.sln", "")]);
    for name in leftovers {
        scratch.write(format!("class/a/{name}"), "#!/bin/sh\n");
    }
    for name in ["a/adder.sh", "bin/adder.sh", "build/venv/adder.sh"] {
        scratch.write(format!("class/{name}"), crate::support::scripts::ADD);
    }
    scratch.write("class/build/venv/pyvenv.cfg", "");
    let outcome = grade(&scratch);
    outcome.verdicts(&["AC"; 3]).finds("not-judged", &[]);
    outcome.finds("project-file", &["a/app.sln", "a/pom.xml"]);
    scratch.json("run sum class/a").verdicts(&["AC"]);
}

#[test]
fn a_stray_c_source_never_costs_the_build() {
    if !have("gcc") {
        return;
    }
    let main = &*calling_add("int add(int, int);");
    let scratch = class(&[
        ("a/sum.c", main),
        ("a/util.c", &format!("// int main() {{}}\n{ADD_C}")),
        ("a/util - Copy.c", &ADD_C.replace('+', "-")),
        ("a/notes.c", "int a, b; for (;;) { oops"),
        ("b/sum.c", main),
        ("b/util.c", &format!("{ADD_C}#ifdef TRY\nint main() {{}}\n#endif\n")),
        ("c/sum.c", main),
        ("c/util.c", "int add(int a, int b) { return a + missing; }"),
        ("d/sum.c", main),
        ("d/one.c", ADD_C),
        ("d/two.c", &ADD_C.replace('+', "-")),
    ]);
    let outcome = grade(&scratch);
    outcome.verdicts(&["AC", "AC", "CE", "CE"]).says("missing").finds("left-out", &["a/sum.c"]);
    assert_eq!(outcome.finding("left-out")["detail"], "notes.c\nutil - Copy.c");
    scratch.json("run sum class/a").verdicts(&["AC"]);
}

#[test]
fn a_java_project_runs_from_its_only_main() {
    if !have("javac") {
        return;
    }
    let main = "public class AdderTest { public static void main(String[] x) {\n\
                var in = new java.util.Scanner(System.in);\n\
                System.out.println(new Adder().add(in.nextInt(), in.nextInt())); } }";
    let scratch = class(&[
        ("a/src/AdderTest.java", main),
        ("a/src/Adder.java", "class Adder { int add(int a, int b) { return a + b; } }"),
        ("a/src/Unfinished.java", "class Unfinished { int"),
    ]);
    grade(&scratch).verdicts(&["AC"]);
}

#[test]
fn python_imports_as_in_an_ide_and_drafts_do_not_count() {
    if !have("python3") {
        return;
    }
    let (add, call) = ("def add(a, b): return a + b", "print(add(*map(int, input().split())))");
    let scratch = class(&[
        ("a/src/main.py", &*format!("from src.util import add\n# import notes\n{call}")),
        ("a/src/util.py", add),
        ("a/src/notes.py", "print 1"),
        ("b/adder.py", SUM_PY),
        ("b/scratch.py", "input("),
        ("b/setup.py", ""),
    ]);
    grade(&scratch).verdicts(&["AC", "AC"]);
}

#[test]
fn a_go_module_may_have_packages() {
    if !have("go") {
        return;
    }
    let main = "package main\nimport (\n\"fmt\"\n\"lab/calc\"\n)\n\
                func main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(calc.Add(a, b)) }";
    let scratch = class(&[
        ("a/go.mod", "module lab\n\ngo 1.18\n"),
        ("a/cmd/main.go", main),
        ("b/notes.pdf", ""),
        ("a/calc/plus.go", "package calc\nfunc Add(a, b int) int { return a + b }"),
    ]);
    grade(&scratch).verdicts(&["AC"]);
}

#[test]
fn a_class_of_one_is_not_split_into_its_files() {
    if !have("python3") {
        return;
    }
    let start = "import adding, reading\nprint(adding.add(*reading.numbers(input())))";
    let scratch = class(&[
        ("only/test.py", start),
        ("only/adding.py", "def add(a, b): return a + b"),
        ("only/reading.py", "def numbers(line): return map(int, line.split())"),
    ]);
    assert_eq!(grade(&scratch).verdicts(&["AC"]).first_result()["contestant"], "only");
    scratch.json("grade class/only --problem sum").verdicts(&["AC"]);
}
