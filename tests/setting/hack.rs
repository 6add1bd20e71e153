//! `grade --hack`.

use super::modelled::largest;
use crate::support::{Outcome, Scratch};

const GRADE: &str = "grade class --problem p";

/// `ann`, `ben` and `cy` are right. `dee` and `eli` pass the tests, and `fay` does not.
fn class() -> Scratch {
    let scratch = largest();
    let (right, single) = (scratch.read("p/solutions/reference.sh"), scratch.read("single.sh"));
    for name in ["ann", "ben", "cy"] {
        scratch.write(format!("class/{name}/p.sh"), format!("{right}\n# {name}"));
    }
    scratch.write("class/dee/p.sh", single).sh("class/fay/p.sh", "echo 4");
    scratch.write("class/eli/p.sh", right.replace("$all |", "$all | head -n 5 |"));
    scratch
}

fn hacked(outcome: &Outcome) -> Vec<String> {
    crate::support::strings(&outcome.all_of("hacked").into(), "contestant")
}

#[test]
fn it_names_whom_it_breaks_and_changes_no_mark() {
    let scratch = class();
    scratch.judge(&format!("{GRADE} --csv before.csv")).exits(0);
    let flags = "--hack --hack-runs 120 --hack-duration 10m --save-hacks more --csv after.csv --feedback back --html all.html";
    let outcome = scratch.json(&format!("{GRADE} {flags}"));
    let mut names = hacked(outcome.exits(0).says("broke 2 of 5 accepted hand-ins"));
    names.sort();
    assert_eq!(names, ["dee", "eli"]);
    assert_eq!(scratch.read("after.csv"), scratch.read("before.csv"));
    assert!(scratch.read("all.html").contains("its mark stands"));
    let feedback = format!("{:?}", scratch.snapshot("back").keys());
    assert!(feedback.contains("dee"), "{feedback}");
    let grep =
        scratch.command_of("grep").args(["-rli", "hack\\|new input", "back"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&grep.stdout), "");

    let saved = scratch.snapshot("more");
    scratch.judge(&format!("{GRADE} {flags}")).exits(0);
    assert_eq!(scratch.snapshot("more"), saved);
    std::fs::rename(scratch.path("more/p"), scratch.path("p/tests/more")).unwrap();
    scratch.json(GRADE).verdicts(&["AC", "AC", "AC", "WA", "WA", "WA"]);
}

#[test]
fn with_no_reference_the_class_votes() {
    let scratch = class();
    scratch.remove("p/solutions").remove("class/eli");
    let outcome = scratch.json(&format!("{GRADE} --hack --hack-runs 120 --hack-duration 10m"));
    assert_eq!(hacked(outcome.says("what most of the class prints")), ["dee"]);
    scratch.remove("class/ann").remove("class/ben");
    scratch.json(&format!("{GRADE} --hack")).exits(0).says("a vote takes 3").finding("not-hacked");
}

#[test]
fn an_input_that_is_beyond_the_tests_is_marked() {
    let scratch = class();
    let cut =
        scratch.read("class/ann/p.sh").replace("read all;", "[ $n -gt 7 ] && exit 1; read all;");
    scratch.remove("class").write("class/gus/p.sh", cut);
    let outcome = scratch.json(&format!("{GRADE} --hack --hack-runs 120 --hack-duration 10m"));
    outcome
        .says("which is beyond the tests' ranges")
        .says("input 1, beyond the tests' ranges, breaks gus");
    assert!(outcome.exhibit("hacked", "input").starts_with("8\n"));
}
