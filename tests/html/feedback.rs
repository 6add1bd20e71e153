use std::fs;

use crate::support::scripts::ADD;
use crate::support::{Scratch, have};

const ECHO: &str = "read a b; echo $a; echo seen-$b >&2";

fn with_secrets() -> Scratch {
    let scratch = Scratch::new();
    scratch.test("sum", "sample/1", "7001 7002\n", "14003\n");
    scratch.test("sum", "secret/1", "8110001 8220002\n", "16330003\n");
    scratch.test("sum", "secret/2", "9110001 9220002\n", "18330003\n");
    scratch
}

fn pages(scratch: &Scratch) -> Vec<String> {
    let entries = fs::read_dir(scratch.path("pages")).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_secret_test_shows_its_verdict_alone() {
    let scratch = with_secrets();
    scratch.sh("class/student-1.sh", ECHO).sh("class/student-2.sh", ECHO);
    let crash =
        "read a b; [ $a = 7001 ] && echo $((a + b)) || { echo $a >&2; exit $((a % 200 + 76)); }";
    scratch.sh("class/student-3.sh", crash);
    scratch.judge("grade class --problem sum --feedback pages --html all.html").exits(0);
    let (all, echo, crash) = (
        scratch.read("all.html"),
        scratch.read("pages/student-1.html"),
        scratch.read("pages/student-3.html"),
    );
    for secret in
        ["8110001", "8220002", "16330003", "9110001", "status 77", "student-2", "judge grade"]
    {
        assert!(all.contains(secret), "the teacher can't see {secret}");
        assert!(!echo.contains(secret) && !crash.contains(secret), "{secret} is in the feedback");
    }
    for shown in ["7001 7002", "14003", "seen-7002", "echo seen-$b", "0 / 100"] {
        assert!(echo.contains(shown), "{shown} is not in the feedback");
    }
    let row = r#"<div class="row"><span class="verdict RTE">RTE</span><span>secret/1</span><small>run-time error</small></div>"#;
    assert!(crash.contains(row), "{crash}");

    scratch.judge("grade class --problem sum --feedback pages --reveal secret/2").exits(0);
    let echo = scratch.read("pages/student-1.html");
    assert!(
        echo.contains("seen-9220002") && echo.contains("18330003") && !echo.contains("8110001")
    );
}

#[test]
fn a_judge_error_shows_nothing_of_the_checker() {
    let scratch = with_secrets();
    scratch.sh("sum/checker.sh", "echo jury-only >&2; exit 99").sh("class/student-1.sh", ADD);
    scratch.sh("class/student-2.sh", ECHO);
    scratch.judge("grade class --problem sum --feedback pages").exits(3).says("jury-only");
    let page = scratch.read("pages/student-1.html");
    assert!(page.contains("no mark / 100") && !page.contains("jury-only"), "{page}");
}

#[test]
fn a_compiler_message_names_only_its_owner() {
    if !have("gcc") {
        return;
    }
    let scratch = with_secrets();
    for name in ["student-1", "student-2"] {
        scratch.write(format!("class/{name}.c"), "int main() { return missing; } // <img>\n");
    }
    scratch.judge("grade class --problem sum --feedback pages").exits(0);
    for (own, other) in [("student-1", "student-2"), ("student-2", "student-1")] {
        let page = scratch.read(format!("pages/{own}.html"));
        assert!(
            page.contains("undeclared") && !page.contains(other) && !page.contains("<img"),
            "{page}"
        );
    }
}

#[test]
fn each_contestant_gets_a_file_and_other_files_stay() {
    let scratch = with_secrets();
    scratch.sh("class/student-1.sh", ADD).sh("class/<b>:2.sh", ADD).sh("class/<b>?2.sh", ADD);
    scratch
        .write("class/student-4.pdf", "%PDF")
        .write("pages/mine.txt", "kept")
        .write("elsewhere", "kept");
    std::os::unix::fs::symlink("../elsewhere", scratch.path("pages/student-1.html")).unwrap();
    scratch.judge("grade class --problem sum --feedback pages --csv pages/grades.csv").exits(0);
    let names = pages(&scratch);
    assert_eq!(names[2..], ["grades.csv", "mine.txt", "student-1.html", "student-4.html"]);
    for name in &names[..2] {
        let page = scratch.read(format!("pages/{name}"));
        assert!(name.starts_with("_b__2~") && page.contains("Feedback for &#60;b&#62;"), "{name}");
    }
    assert_eq!([scratch.read("pages/mine.txt"), scratch.read("elsewhere")], ["kept", "kept"]);
    assert!(scratch.read("pages/student-4.html").contains("student-4.pdf"));
    assert!(!scratch.read("pages/student-1.html").contains("student-4"));
}

#[test]
fn a_place_that_is_no_folder_is_refused_before_judging() {
    let scratch = with_secrets();
    scratch.sh("class/student-1.sh", ADD).write("file", "");
    for place in ["file", "-"] {
        let outcome = scratch.judge(&format!("grade class --problem sum --feedback {place}"));
        outcome.exits(2).says("that is no folder").never_says("student-1");
    }
    scratch
        .judge("grade class --problem sum --feedback out --html out")
        .exits(2)
        .says("would both");
}
