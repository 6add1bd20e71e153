//! Who is compared with whom.

use serde_json::json;

use super::*;

#[test]
fn earlier_work_is_compared_with_the_class_alone() {
    let scratch = honest_class(C);
    for (name, seed) in [("old", 1), ("twin", 50), ("twin2", 50), ("s2", 2)] {
        scratch.write(format!("2024/{name}.c"), C.program(seed, 3, false));
    }
    let outcome = scratch.json("similar class --prior 2024");
    assert_eq!(names(&outcome.exits(0).report()), ["s1 2024/old"]);
    assert_eq!(outcome.report()["pairs"][0]["prior"], true);
    assert_eq!(outcome.finding("not-compared")["detail"], "2024/s2");

    scratch
        .write("years/2022/x.c", C.program(4, 3, true))
        .write("years/2022/y.c", C.program(60, 3, false));
    scratch
        .write("years/2023/z.c", C.program(61, 3, false))
        .write("years/2023/w.c", C.program(61, 3, false));
    assert_eq!(pairs(&scratch, "similar class --prior years"), ["s4 years/2022/x"]);
    scratch.judge("similar class --prior nowhere").exits(2).says("nowhere").says("earlier work");
    scratch.judge("similar class --min-similarity 7").exits(2).says("from 0 to 1");
}

#[test]
fn attempts_and_teammates_are_no_pair() {
    let scratch = honest_class(C);
    scratch
        .write("class/s1 (1).c", C.program(1, 3, false))
        .write("class/mate.c", C.program(2, 3, false));
    scratch
        .write("class/thief.c", C.program(2, 3, true))
        .write("teams.csv", "name,team\ns2,red\nmate,red\n");
    assert_eq!(pairs(&scratch, "similar class").len(), 3);
    let found = pairs(&scratch, "similar class --teams teams.csv");
    assert_eq!(found, ["s2 thief", "mate thief"]);
    scratch.judge("similar class --teams teams.csv").says("taken for teammates");
    scratch
        .write("class/red.c", C.program(2, 3, false))
        .remove("class/s2.c")
        .remove("class/mate.c");
    assert_eq!(pairs(&scratch, "similar class --teams teams.csv"), ["s2 thief"]);
}

#[test]
fn several_files_make_one_hand_in_and_several_programs_are_compared_apart() {
    let scratch = Scratch::new();
    for number in 0..6 {
        let seeds = [number, if number == 5 { 102 } else { 100 + number }];
        let [first, second] = seeds.map(|it| C.program(it, 3, number == 5));
        scratch
            .write(format!("lab/s{number}/ex1.c"), &first)
            .write(format!("lab/s{number}/ex2.c"), &second);
        scratch
            .write(format!("turned/ex1/s{number}.c"), &first)
            .write(format!("turned/ex2/s{number}.c"), &second);
        let (functions, main) = second.split_at(second.find("int main").unwrap());
        scratch
            .write(format!("project/s{number}/main.c"), main)
            .write(format!("project/s{number}/src/parts{number}.c"), functions);
    }
    for line in [
        "lab",
        "lab --problem ex1 --problem ex2",
        "turned --layout by-problem",
        "turned --problem ex2",
    ] {
        let report = scratch.json(&format!("similar {line}")).exits(0).report();
        assert_eq!(
            (names(&report), &report["pairs"][0]["problem"]),
            (vec!["s2 s5".to_owned()], &json!("ex2")),
            "{line}"
        );
    }
    scratch.judge("similar lab --problem ez2").exits(2).says("did you mean `ex2`");
    scratch.judge("similar turned").exits(0).says("--layout by-problem");
    let report = scratch.json("similar project").report();
    assert_eq!(names(&report), ["s2 s5"]);
    assert_eq!(report["pairs"][0]["matches"][0]["b"]["file"], "src/parts5.c");
}

#[test]
fn a_large_class_is_searched_and_gives_the_pairs_that_scoring_all_gives() {
    let scratch = Scratch::new();
    for number in 0..330 {
        let seed = if number % 100 == 1 { 0 } else { number };
        scratch.write(format!("class/s{number}.c"), C.program(seed, 1, number == 301));
    }
    let (searched, all) = (
        scratch.json("similar class").report(),
        scratch.json("similar class --min-similarity 0.2").report(),
    );
    assert_eq!(
        (&searched["compared"][0]["estimated"], &all["compared"][0]["estimated"]),
        (&json!(true), &json!(false))
    );
    assert!(names(&searched).len() >= 10 && names(&all).starts_with(&names(&searched)));
    assert!(all["pairs"][names(&searched).len()]["similarity"].as_f64() < Some(0.4));
    assert_eq!(searched["compared"][0]["clusters"][0], json!(["s0", "s1", "s101", "s201", "s301"]));
}

#[test]
fn a_short_task_says_that_it_cannot_tell() {
    let scratch = Scratch::new();
    for (number, name) in ["a", "x", "a", "n", "a", "x"].iter().enumerate() {
        scratch.write(
            format!("class/s{number}.py"),
            format!("{name} = int(input())\nprint({name} * 2)\n"),
        );
    }
    let outcome = scratch.json("similar class --html page.html");
    assert_eq!(names(&outcome.exits(0).report()), [""; 0]);
    assert_eq!(outcome.finding("too-short")["level"], "warning");
    assert!(scratch.read("page.html").contains("too short to tell"));
}

#[test]
fn every_report_lists_the_pairs_and_saved_results_draw_them_again() {
    let scratch = honest_class(C);
    scratch.write("class/=thief|.c", C.program(3, 3, true));
    let outcome = scratch.judge(
        "similar class --json a.json --csv a.csv --markdown a.md --html a.html --junit a.xml",
    );
    outcome
        .exits(0)
        .says("=thief|")
        .says("passages")
        .says("9 hand-ins compared, 1 pair with a similarity of 0.40 or more");
    assert!(
        scratch.read("a.csv").contains("class,'=thief|,s3,0.")
            && scratch.read("a.md").contains("`=thief\\|` | `s3`")
    );
    scratch.judge("report a.json --csv b.csv --html b.html").exits(0).says("=thief|");
    assert_eq!(scratch.read("a.csv"), scratch.read("b.csv"));
    assert!(scratch.read("b.html").contains("id=\"pair-1-1-0\""));
    assert_eq!(pairs(&scratch, "similar class --contestant s1"), [""; 0]);
    scratch.judge("similar class --contestant s11").exits(2).says("no contestant `s11`");
}
