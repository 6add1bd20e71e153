//! A package is judged as it is on Polygon.

use super::{SUM, add_before, edit, package};
use crate::support::{Scratch, have};

const SH_MAIN: &str = r#"path="solutions/sum.sh" type="sh""#;

fn add_solution(scratch: &Scratch, name: &str, kind: &str, source: &str) {
    let element = format!(
        "<solution tag='accepted'><source path='solutions/{name}' type='{kind}'/></solution>"
    );
    add_before(scratch, "</solutions>", &element);
    scratch.write(format!("p/solutions/{name}"), source);
}

#[test]
fn each_program_is_built_to_the_standard_of_its_type() {
    if !have("g++") {
        return;
    }
    let scratch = package();
    for (kind, year) in [("cpp.g++14", 2014), ("cpp.msys2-mingw64-9-g++17", 2017)] {
        let source = format!(
            "#include <cstdio>\nstatic_assert(__cplusplus / 100 == {year}, \"\");\n\
             int main() {{ int a; std::scanf(\"%d\", &a); std::printf(\"%d\\n\", a); }}\n"
        );
        add_solution(&scratch, &format!("{year}.cpp"), kind, &source);
    }
    scratch.json("verify p").exits(0).verdicts(&["AC"; 3]);
    scratch.json("run p solutions/2014.cpp ./p/solutions/2017.cpp").verdicts(&["AC"; 2]);
}

#[test]
fn an_older_testlib_works_with_a_newer_compiler() {
    if !have("g++") {
        return;
    }
    let scratch = package();
    // Its own `std::format` stands in for that of GCC 13, so that any compiler shows the clash.
    let testlib = r#"#include <cstdio>
uint64_t declared_by_no_header_yet;
std::array<char, std::numeric_limits<char>::digits> nor_these;
#include <string>
namespace newer {
struct text { text(const char *) {} };
template <class... Args> std::string format(text, Args &&...) { return "%s 0"; }
}
std::string format(const char *fmt, ...) {
    char made[99];
    __builtin_va_list rest;
    __builtin_va_start(rest, fmt);
    std::vsnprintf(made, sizeof made, fmt, rest);
    return made;
}
"#;
    let generator = "#include \"testlib.h\"\nusing namespace newer;\n\
                     int main(int, char **argv) { std::puts(format(\"%s 0\", argv[1]).c_str()); }\n";
    scratch.write("p/files/testlib.h", testlib).write("p/files/gen.cpp", generator);
    edit(&scratch, r#"gen.sh" type="sh""#, r#"gen.cpp" type="cpp.gcc11-64-winlibs-g++20""#);
    scratch.json("verify p").exits(0).marks(&["AC"; 4]);
}

#[test]
fn another_accepted_solution_makes_the_answers_if_the_main_one_does_not_build() {
    if !have("python3") {
        return;
    }
    let scratch = package();
    edit(&scratch, SH_MAIN, r#"path="solutions/main.py" type="python.3""#);
    scratch.write("p/solutions/main.py", "print(").sh("wrong", "echo 0");
    scratch.json("run p wrong").exits(3).verdicts(&["JE"]);

    add_solution(&scratch, "other.sh", "sh", SUM);
    let outcome = scratch.json("verify p");
    outcome.exits(1).verdicts(&["CE", "AC"]).finds("stand-in-solver", &["main.py"]);
    outcome.finds("unexpected-verdict", &["main.py"]);
    scratch.json("run p wrong").exits(1).verdicts(&["WA"]).finds("stand-in-solver", &["main.py"]);

    edit(&scratch, "python.3", "unheard.of");
    scratch.json("run p wrong").verdicts(&["WA"]).finds("stand-in-solver", &["problem.xml"]);
}

#[test]
fn a_checker_gets_the_testset_and_group_only_if_its_testlib_takes_them() {
    let scratch = package();
    edit(&scratch, r#"method="manual""#, r#"method="manual" group="small""#);
    let checker = "# include \"testlib.h\"\nshift 3; echo \"[$*]\" >&2\n";
    scratch.write("p/files/check.sh", checker);
    for (testlib, said) in [
        ("validator.setGroup(argv[++i]);", "[]"),
        ("checker.setGroup(argv[++i]);", "[--testset tests --group small]"),
    ] {
        let outcome = scratch.write("p/files/testlib.h", testlib).json("run p");
        assert_eq!(outcome.first_result()["tests"][0]["message"], said);
    }
    // An interactor fails on them in every testlib.
    add_before(
        &scratch,
        "<validators>",
        "<interactor><source path='files/talk.sh' type='sh'/></interactor>",
    );
    scratch.write("p/files/talk.sh", "[ $# = 3 ] || exit 3; cat $1; read sum; echo $sum >$2\n");
    scratch.json("run p").exits(0).says("--group small");
}

#[test]
fn quitpi_gives_points_or_else_only_accepts() {
    let scratch = package();
    let run = |info: &str| {
        let check = format!("echo points points_info={info} words >&2; exit 7\n");
        scratch.write("p/files/check.sh", check).json("run p --test 01")
    };
    run("a=1,b=2").marks(&["AC"]).says("a=1,b=2 words");
    edit(&scratch, r#"method="manual""#, r#"method="manual" points="10""#);
    scratch.write("p/tests/01.a", "1\n");
    run("2.5").marks(&["WA"]).scores(Some(2.5));
    run("a=1,b=2").marks(&["JE"]).says("called quitpi");
}
