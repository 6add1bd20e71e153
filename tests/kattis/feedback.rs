//! What contestants are told.

use serde_json::Value;

use super::{CURRENT, echo_but, echoing};
use crate::support::Scratch;

const VALIDATOR: &str = r#"read n; test=$(cat $1)
echo jury-$test >$3judgemessage.txt; echo team-$test >$3teammessage.txt
[ "$n" = $test ] && exit 42; exit 43"#;

/// The contestant's page, and the parts of Gradescope's file that they see and don't see.
fn told(scratch: &Scratch, solver: &str) -> [String; 3] {
    scratch.sh("class/one.sh", solver).sh("class/two.sh", "cat");
    scratch.judge("grade class --problem p --contestant one --all-tests --feedback pages --gradescope out.json");
    let report: Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
    let part = |visibility: &str| {
        let tests = report["tests"].as_array().unwrap().iter();
        tests
            .filter(|it| it["visibility"] == visibility)
            .map(|it| it["output"].to_string())
            .collect()
    };
    [scratch.read("pages/one.html"), part("visible"), part("hidden")]
}

#[test]
fn they_get_the_team_message_and_the_hint_but_not_the_jurys_message() {
    let scratch = echoing(CURRENT, &["sample/1", "secret/2", "secret/3", "secret/4"]);
    scratch.sh("p/output_validator/run", VALIDATOR);
    scratch.write("p/data/secret/2.yaml", "hint: hint-2").write("p/data/secret/3.hint", "hint-3");
    scratch.write("p/data/secret/4.yaml", "hint: hint-4");
    let [page, visible, hidden] = told(&scratch, &echo_but("[123]) ;;"));
    for text in [page, visible] {
        for shown in ["team-1", "team-2", "hint-2", "hint-3"] {
            assert!(text.contains(shown), "no {shown} in {text}");
        }
        assert!(!text.contains("jury-") && !text.contains("hint-4"), "{text}");
    }
    assert!(hidden.contains("jury-1") && hidden.contains("jury-2"), "{hidden}");
}

#[test]
fn full_feedback_opens_a_test_to_those_who_fail_it() {
    let scratch = echoing(CURRENT, &[]);
    for (name, number) in
        [("sample/1", 7001), ("secret/a", 7002), ("secret/b", 7003), ("secret/c", 7004)]
    {
        super::case(&scratch, name, &format!("{number}\n"), &format!("{number}\n"));
    }
    scratch.write("p/data/secret/test_group.yaml", "full_feedback: true");
    scratch.write("p/data/secret/c.yaml", "full_feedback: false");
    scratch.write("p/data/sample/test_group.yaml", "full_feedback: false");
    let [page, visible, _] = told(&scratch, &echo_but("*[124]) ;;"));
    for text in [page, visible] {
        let shown = ["7001", "7002", "7003", "7004"].map(|number| text.contains(number));
        assert_eq!(shown, [false, true, false, false], "{text}");
    }
}

#[test]
fn a_checkers_failure_is_for_the_staff() {
    let scratch = echoing(CURRENT, &["sample/1", "secret/2"]);
    scratch.sh("p/output_validator/run", "echo jury-only >&2; exit 9");
    let [page, visible, hidden] = told(&scratch, "cat");
    assert!(!page.contains("jury-only") && !visible.contains("jury-only"), "{visible}");
    assert!(!visible.contains("status 9") && hidden.contains("jury-only"), "{hidden}");
}
