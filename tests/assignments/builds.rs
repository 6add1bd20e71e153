use crate::support::{Scratch, have};

const MAIN: &str = "#include <stdio.h>\nint add(int, int);\nint main(void) { int a, b, idle; return scanf(\"%d %d\", &a, &b) != 2 || printf(\"%d\\n\", add(a, b)) < 0; }\n";
const ADD: &str = "int add(int a, int b) { return a + b; }\n";
const MAKEFILE: &str =
    "calc: src/main.c src/add.c\r\n\tcc -Wall $^ -o bin/made\r\n\tcp bin/made $@\r\n";

fn class() -> Scratch {
    let scratch = Scratch::with_sum();
    scratch.write("sum/problem.toml", "build = 'make calc'\nrun = './calc'");
    for (top, add) in [("a/lab 1", ADD), ("b", &ADD.replace('+', "-")), ("c", ")(")] {
        scratch
            .write(format!("class/{top}/Makefile"), MAKEFILE)
            .write(format!("class/{top}/src/main.c"), MAIN);
        scratch
            .write(format!("class/{top}/src/add.c"), add)
            .write(format!("class/{top}/bin/.gitkeep"), "");
    }
    scratch
}

#[test]
fn a_project_is_built_by_its_own_makefile_and_never_taken_as_built() {
    if have("make") && have("gcc") {
        let scratch = class();
        scratch.compile_c("class/b/calc", &format!("{MAIN}{ADD}"));
        scratch.json("grade class --problem sum --feedback pages").verdicts(&["AC", "WA", "CE"]);
        assert!(scratch.read("pages/a.html").contains("unused variable"));
    }
}

#[test]
fn a_wrong_build_setting_is_never_a_zero() {
    if have("make") && have("gcc") {
        let scratch = class();
        scratch.remove("class/c");
        for (settings, words) in [
            ("build = 'make clac'\nrun = './calc'", "lacks the target"),
            ("build = 'make'\nrun = './clac'", "no `clac` to start"),
            ("build = 'mkae'\nrun = './calc'", "`mkae` is not installed"),
        ] {
            scratch
                .write("sum/problem.toml", settings)
                .json("grade class --problem sum")
                .verdicts(&["JE", "JE"])
                .says(words);
        }
        scratch
            .write("sum/problem.toml", "build = 'make'")
            .json("grade class --problem sum")
            .exits(2)
            .says("add run =");
    }
}

#[test]
fn a_problems_flags_hold_from_any_folder() {
    if have("gcc") {
        let scratch = Scratch::with_sum();
        scratch.write("a.c", format!("{MAIN}{ADD}"));
        scratch
            .write("sum/problem.toml", "[flags]\nc = '-Wall'")
            .json("run sum a.c")
            .verdicts(&["AC"])
            .says("a.c:3:28: warning");
        scratch
            .write("sum/problem.toml", "[flags]\nC = '-Wall -Werror'")
            .json("run sum a.c")
            .verdicts(&["CE"]);
        scratch
            .write("sum/problem.toml", "[flags]\nc = '-Wwrong'")
            .json("run sum a.c")
            .verdicts(&["JE"])
            .says("-Wwrong");
        scratch
            .write("sum/problem.toml", "[flags]\ncp = '-Wall'")
            .json("run sum a.c")
            .exits(2)
            .says("did you mean `cpp`");
    }
}

#[test]
fn a_students_own_main_gives_way_to_the_driver() {
    if have("gcc") {
        let scratch = Scratch::with_sum();
        scratch
            .write("sum/include/c/main.c", MAIN)
            .write("a.c", format!("{ADD}int main(void) {{ add(1, 1); }}\n"));
        scratch.json("run sum a.c").verdicts(&["AC"]);
    }
}
