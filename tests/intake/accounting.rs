//! Nobody and nothing goes missing.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn each_file_that_is_not_judged_is_listed_with_the_reason() {
    let files = [
        "a/sum.pdf",
        "b/summ.py",
        "c/sum.py",
        "c/sum.js",
        "d/sum.py",
        "d/sum (1).py",
        "d/sum.py~",
        "d/node_modules/x/sum.js",
        "__MACOSX/a/._sum.py",
    ];
    let outcome = found(&files, TWO);
    outcome.has_rows(&["a", "b", "c", "d"]).has_entries(&["d | sum | d/sum (1).py"]).has_warnings(
        &[
            "earlier-attempt | d | d/sum.py",
            "not-judged | a | a/sum.pdf",
            "not-judged | d | d/node_modules",
            "two-candidates | c | c/sum.js",
            "two-candidates | c | c/sum.py",
            "unknown-problem | b | b/summ.py",
        ],
    );
    outcome.says("it is a PDF").says("if it is for `sum`");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn every_file_is_judged_or_listed(
        files in prop::collection::btree_set((
            select(&["", "a/", "b/", "sum/", "C_1_assignsubmission_file_/", "d_LATE_2_3_", "4-5 - J - 1 May 2026 900 - ", "H_e_attempt_2026-01-01-00-00-00_"][..]),
            select(&["", "", "sum/", "Max Gap/", "src/", "v1/", "v2/"][..]),
            select(&["sum", "sum (1)", "sum-1", "maxgap", "main", "util", "李"][..]),
            select(&[".py", ".c", ".h", ".java", ".pdf", ".py.txt", ".zip"][..]),
        ), 1..14),
        layout in select(&["by-contestant", "by-problem", "classroom", "single", "moodle", "canvas", "blackboard", "brightspace"][..]),
        problems in select(&[ONE, TWO][..]),
    ) {
        let mut names: Vec<String> = files.iter().map(|it| [it.0, it.1, it.2, it.3].concat()).collect();
        names.extend(["F_7_assignsubmission_file_/x.py", "g_8_9_x.py", "H_i_attempt_2026-01-01-00-00-00_x.py", "6-5 - K - 2 May 2026 900/x.py"].map(String::from));
        let scratch = class(&names.iter().map(String::as_str).collect::<Vec<_>>());
        let report = dry(&scratch, &format!("class {problems} --layout {layout}")).exits(0).report();
        let mut told = strings(&report["results"], "submission");
        told.extend(strings(&report["findings"], "path"));
        told.extend(strings(&report["findings"], "detail").iter().flat_map(|it| it.lines()).map(String::from));
        for name in &names {
            prop_assert!(told.contains(name), "{name} is not in {report:#}");
        }
    }
}
