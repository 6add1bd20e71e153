//! `[languages.NAME]` in judge.toml.

use crate::support::{Scratch, have, strings};

#[test]
fn a_language_is_added_with_no_code() {
    let scratch = Scratch::with_sum();
    let table = r#"
        [languages.formula]
        extensions = ["formula"]
        build = ["sh", "-c", "echo \"read a b; echo \\$(($(cat $0)))\" > built", "{main}"]
        run = "sh {dir}/built"
    "#;
    scratch.write("judge.toml", table).write("a.formula", "a + b").write("b.formula", "a - b");
    let outcome = scratch.json("run sum a.formula b.formula");
    outcome.verdicts(&["AC", "WA"]);
    assert_eq!(strings(&outcome.report()["results"], "language"), ["formula"; 2]);
}

#[test]
fn a_changed_key_takes_effect_and_the_rest_stay() {
    let scratch = Scratch::with_sum();
    scratch.write("a.rs", "fn main() { println!(\"{}\", if cfg!(three) { 3 } else { 0 }) }");
    scratch.json("run sum a.rs --test sample/1").verdicts(&["WA"]);
    scratch.write("judge.toml", "[languages.rust]\nflags = ['--no-such-flag', '--cfg three']");
    scratch.json("run sum a.rs --test sample/1").verdicts(&["AC"]);
}

#[test]
fn a_time_factor_multiplies_the_limit() {
    if !have("python3") {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.write("slow.py", "import time\nwhile time.process_time() < 0.5: pass\nprint(3)");
    let line = "run sum slow.py --test sample/1 --time-limit 250ms";
    scratch.json(line).verdicts(&["TLE"]);
    scratch.write("judge.toml", "[languages.python]\ntime_factor = 8");
    scratch.json(line).verdicts(&["AC"]);
}

#[test]
fn a_mistake_in_a_table_is_named() {
    for (table, words) in [
        ("[languages.zig]\nextensions = ['zig']", "[languages.zig] needs a command"),
        ("[languages.ruby]\nrun = 'ruby {mian}'", "did you mean {main}"),
        ("[languages.c]\nbuild = 'cc x{sources}'", "a word of its own"),
        ("[languages.c]\nbuild = 'cc \"a'", "a quote is not closed"),
        ("[languages.c]\ntime_factor = 0", "from 0.1 to 100"),
        ("[languages.c]\ntime_facter = 2", "time_factor"),
        ("[languages.c]\nbuild_time_limit = 'soon'", "soon"),
    ] {
        let scratch = Scratch::with_sum();
        scratch.write("judge.toml", table).write("a.sh", "echo 3");
        scratch.judge("run sum a.sh").exits(2).says("judge.toml").says(words);
    }
}

#[test]
fn the_samples_build_under_a_courses_strict_flags() {
    if !have("gcc") || !have("g++") {
        return;
    }
    let scratch = Scratch::with_sum();
    let flags = "flags = ['-Wall -Wextra -Werror -ansi -pedantic']";
    scratch.write("judge.toml", format!("[languages.c]\n{flags}\n[languages.cpp]\n{flags}\n"));
    let source = "#include <stdio.h>\nint main(void) { puts(\"3\"); return 0; }\n";
    scratch.write("a.c", source).write("a.cpp", source).write("b.c", "int main(void) { int a; }\n");
    scratch.json("run sum a.c a.cpp b.c --test sample/1").verdicts(&["AC", "AC", "CE"]);
}
