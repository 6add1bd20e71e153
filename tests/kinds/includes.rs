use crate::support::{Scratch, have};

const GRADER: &str = r#"mod solution;

fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
    let numbers: Vec<i64> = line.split(' ').map(|it| it.parse().unwrap()).collect();
    println!("{}", solution::add(numbers[0], numbers[1]));
}
"#;
const C_GRADER: &str = r#"#include <stdio.h>
#include "sum.h"
int main(void) { int a, b; if (scanf("%d %d", &a, &b) == 2) printf("%d\n", add(a, b)); }
"#;

#[test]
fn a_grader_is_built_with_every_solution() {
    let scratch = Scratch::with_sum();
    let add = |sign| format!("pub fn add(a: i64, b: i64) -> i64 {{ a {sign} b }}");
    scratch.write("sum/include/rust/main.rs", GRADER).write("sum/solutions/reference.rs", add("+"));
    scratch.write("sum/solutions/wrong_answer/minus.rs", add("-"));
    scratch.remove("sum/tests/secret/1.ans").judge("regen sum").exits(0);
    assert_eq!(scratch.read("sum/tests/secret/1.ans"), "42\n");
    scratch.json("verify sum").exits(0).verdicts(&["AC", "WA"]);
}

#[test]
fn the_default_serves_languages_without_a_folder() {
    if !have("gcc") {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch
        .write("sum/include/default/grader.c", C_GRADER)
        .write("sum/include/rust/main.rs", GRADER);
    scratch.write("sum/include/default/sum.h", "int add(int a, int b);\n");
    scratch.write("a.c", "#include \"sum.h\"\nint add(int a, int b) { return a + b; }\n");
    scratch.json("run sum a.c").verdicts(&["AC"]);
}

#[test]
fn a_folder_that_names_no_language_is_an_error() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/include/c++/grader.cpp", "");
    scratch.judge("list sum").exits(2).says("unknown-language").says("did you mean `cpp`?");
}
