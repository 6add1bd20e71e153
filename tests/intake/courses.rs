//! The downloads of course sites.

use super::*;

#[test]
fn moodle_keeps_two_people_of_one_name_apart() {
    let files = [
        "Student One_11_assignsubmission_file_/sum.py",
        "Student One_12_assignsubmission_file_max_gap.py",
        "Student Two_13_assignsubmission_onlinetext/onlinetext.html",
    ];
    let outcome = found(&files, TWO);
    outcome.has_layout("moodle").has_rows(&["Student One (11)", "Student One (12)", "Student Two"]);
    outcome.has_warnings(&[&format!("not-judged | Student Two | {}", files[2])]).has_entries(&[
        &format!("Student One (11) | sum | {}", files[0]),
        &format!("Student One (12) | max-gap | {}", files[1]),
    ]);
    assert_eq!(outcome.report()["contestants"][1]["ids"], serde_json::json!([["Moodle id", "12"]]));
}

#[test]
fn canvas_counts_the_last_upload_and_marks_it_late() {
    let files = ["one_11_999_sum.py", "one_LATE_11_1000_sum-1.py", "two_12_500_sum-2.py"];
    let outcome = found(&files, TWO);
    outcome.has_layout("canvas").has_warnings(&[]).finds("earlier-attempt", &[files[0]]);
    outcome
        .has_entries(&["one | sum | one_LATE_11_1000_sum-1.py", "two | sum | two_12_500_sum-2.py"]);
    let results = &outcome.report()["results"];
    assert!(results[0]["late"] == true && results[1]["late"] != true);
}

#[test]
fn blackboard_counts_the_last_attempt_at_each_problem() {
    let [first, second] =
        ["09", "10"].map(|day| format!("HW_1_s_one_attempt_2026-03-{day}-10-00-00"));
    let names =
        [format!("{first}_sum.py"), format!("{first}_max-gap.py"), format!("{second}_sum.c")];
    let scratch = class(&names.each_ref().map(String::as_str));
    scratch
        .write(format!("class/{second}.txt"), "Name: Student One (s_one)\r\nAssignment: HW_1\r\n");
    let outcome = dry(&scratch, &format!("class {TWO}"));
    outcome
        .has_layout("blackboard")
        .has_warnings(&[])
        .finds("earlier-attempt", &[&names[1], &names[0]]);
    outcome.has_entries(&[
        &format!("s_one | max-gap | {}", names[1]),
        &format!("s_one | sum | {}", names[2]),
    ]);
    scratch.write("names.csv", "\"One, Student\"\n");
    dry(&scratch, &format!("class {TWO} --roster names.csv")).has_rows(&["One, Student"]);
}

#[test]
fn classroom_names_contestants_by_their_logins() {
    let files = ["intro-s-1/sum.py", "intro-s-1/.git/HEAD", "intro-s-2/src/sum.py"];
    found(&files, TWO).has_layout("classroom").has_rows(&["s-1", "s-2"]).has_warnings(&[]);
    found(&["x-submissions/x-a-b/sum.py", "x-submissions/x-a-c/sum.py"], TWO)
        .has_rows(&["a-b", "a-c"]);
    found(&["team-a/sum.py", "team-b/sum.py"], TWO).has_rows(&["team-a", "team-b"]);
}
