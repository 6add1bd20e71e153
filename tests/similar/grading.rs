//! `grade --similar`.

use super::*;
use crate::support::have;

#[test]
fn pairs_change_no_mark_and_reach_no_student() {
    if !have("python3") {
        return;
    }
    let scratch = Scratch::with_sum();
    // Each reads `a` and `b`, so its functions count as called.
    let hand_in = |name: &str, seed: u64, is_copy: bool, output: &str| {
        let source = PYTHON.program(seed, 3, is_copy);
        let start = "a, b = map(int, input().split())\nif a > 10**9: main()";
        scratch.write(
            format!("class/{name}.py"),
            format!("{}{start}\nprint({output})\n", source.trim_end().trim_end_matches("main()")),
        );
    };
    (0..5).for_each(|seed| hand_in(&format!("student{seed}"), seed, false, "a + b"));
    hand_in("original", 9, false, "a + b + 7700");
    hand_in("copier", 9, true, "7700 + b + a");
    scratch.judge("grade class --problem sum --csv plain.csv").exits(0).never_says("similarity");
    let line =
        "grade class --problem sum --similar --csv marks.csv --feedback pages --html report.html";
    let report = scratch.json(line).exits(0).report();
    assert_eq!(names(&report), ["copier original"]);
    assert_eq!(scratch.read("plain.csv"), scratch.read("marks.csv"));
    assert!(scratch.read("report.html").contains("the same wrong output on test secret/1"));
    let alone = scratch.json("similar class --problem sum").report();
    assert!(alone["pairs"][0]["similarity"].as_f64() < report["pairs"][0]["similarity"].as_f64());

    let page = scratch.read("pages/copier.html").to_lowercase();
    assert!(page.contains("copier") && !page.contains("original") && !page.contains("similar"));
    // One contestant is still compared with the whole class.
    assert_eq!(
        pairs(&scratch, "grade class --problem sum --similar --contestant copier"),
        ["copier original"]
    );
    scratch.write("judge.toml", "[grade]\nsimilar = true\nmin_similarity = 0\n");
    assert_eq!(pairs(&scratch, "grade class --problem sum").len(), 21);
}
