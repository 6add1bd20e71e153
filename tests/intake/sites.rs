//! Brightspace, Gradescope, Canvas's rarer names, and names that only look like a site's.

use serde_json::json;

use super::*;

/// The file that counts among one student's attempts on these dates.
fn last_of(dates: &[&str]) -> Outcome {
    let names: Vec<String> =
        dates.iter().map(|it| format!("11-77 - Student One - {it} - sum.py")).collect();
    found(&names.iter().map(String::as_str).collect::<Vec<_>>(), ONE)
}

#[test]
fn brightspace_gives_one_row_to_all_of_a_students_attempts() {
    let files = [
        "1001-77 - Student One - Sep 24, 2024 926 PM/sum.py",
        "1001-77 - Student One - Sep 25, 2024 1001 AM/sum.py",
        "1002-77 - Student Two - Sep 24, 2024 930 PM - my - sum.py",
        "index.html",
    ];
    let scratch = class(&files);
    scratch.write("names.csv", "OrgDefinedId,Last Name,First Name\n#7,One,Student\n#8,Two,Student");
    let outcome = dry(&scratch, "class.zip --problem sum --roster names.csv");
    outcome.has_layout("brightspace").has_warnings(&[]).finds("earlier-attempt", &[files[0]]);
    outcome.has_rows(&["Student One", "Student Two"]).has_entries(&[
        &format!("Student One | sum | {}", files[1]),
        &format!("Student Two | sum | {}", files[2]),
    ]);
}

#[test]
fn brightspace_dates_are_put_in_order_in_any_locale() {
    for dates in [
        ["Sep 24, 2024 1159 AM", "Sep 24, 2024 1201 PM", "Sep 24, 2024 100 PM"],
        ["Dec 31, 2024 1100 PM", "Jan 1, 2025 1205 AM", "Jan 1, 2025 105 AM"],
        ["30 juin 2024 23 h 00", "9 juil. 2024 9 h 05", "2 août 2024 8 h 00"],
        ["28 februari 2025 2300", "3 mrt 2025 900", "3 mrt 2025 1000"],
        ["30-09-2024 900", "01-10-2024 900", "02-10-2024 800"],
        ["9-30-2024 900 AM", "10-1-2024 900 AM", "11-1-2024 800 AM"],
    ] {
        let expected = format!("Student One | sum | 11-77 - Student One - {} - sum.py", dates[2]);
        last_of(&dates).has_warnings(&[]).has_entries(&[&expected]);
    }
}

#[test]
fn attempts_whose_order_is_in_doubt_are_not_guessed_at() {
    for dates in [["1-2-2025 900", "2-1-2025 900"], ["1 xyz 2025 900", "2 xyz 2025 900"]] {
        last_of(&dates).has_entries(&[]).says("can't be put in order");
        last_of(&dates[..1]).has_warnings(&[]).has_rows(&["Student One"]);
    }
}

const METADATA: &str = "---
submission_101:
  :submitters:
  - :name: Student One
    :sid: '007'
    :email: s1@example.org
  :history:
  - :submitters:
    - :name: Student Gone
submission_102:
  :submitters:
  - :name: Student Two
    :sid:
";

#[test]
fn gradescope_names_come_from_its_metadata_however_that_was_saved() {
    let scratch = class(&["export/submission_101/sum.py", "export/submission_102/a.py"]);
    let windows = format!("\u{feff}{}", METADATA.replace('\n', "\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [METADATA.into(), windows.into_bytes(), utf16] {
        scratch.write("class/export/submission_metadata.yml", saved);
        let outcome = dry(&scratch, "class --problem sum");
        outcome.has_layout("gradescope").has_warnings(&[]).has_entries(&[
            "Student One | sum | export/submission_101/sum.py",
            "Student Two | sum | export/submission_102/a.py",
        ]);
        let ids = json!([["Student id", "007"], ["Email", "s1@example.org"]]);
        assert_eq!(outcome.report()["contestants"][0]["ids"], ids);
    }
}

#[test]
fn a_gradescope_export_that_is_not_whole_says_so() {
    let scratch = class(&["submission_101/sum.py", "submission_103/sum.py"]);
    let grade = || dry(&scratch, "class --problem sum");
    grade().has_warnings(&["unknown-naming | - | -"]).says("without its `submission_metadata.yml`");
    scratch.write("class/submission_metadata.yml", METADATA);
    grade().has_rows(&["Student One", "Student Two", "submission_103"]).has_warnings(&[
        "layout | - | submission_metadata.yml",
        "unknown-naming | - | submission_103",
    ]);
    scratch.write("class/submission_metadata.yml", "a:\n  b: 1\n c: [\n");
    grade().exits(2).says("submission_metadata.yml:3").says("not valid YAML");
}

#[test]
fn canvas_may_hide_names_and_rename_a_file_at_random() {
    let uuid = "0f8fad5b-d9cb-469f-a165-70867728950e";
    let files = ["anon_aB3d9_500_sum.py", &format!("LATE_anon_12345_501_sum-{uuid}.py")];
    let outcome = found(&files, TWO);
    outcome.has_layout("canvas").has_warnings(&[]).says("grading is anonymous").has_entries(&[
        &format!("anon_12345 | sum | {}", files[1]),
        &format!("anon_aB3d9 | sum | {}", files[0]),
    ]);
    assert_eq!(outcome.report()["results"][0]["late"], true);
}

#[test]
fn names_that_only_look_like_a_sites_are_said_to() {
    for (name, site) in [
        ("11-77 - Student One - yesterday/sum.py", "from Brightspace"),
        ("Student One_x_assignsubmission_file/sum.py", "from Moodle"),
        ("HW_s1_attempt_24.09.2024/sum.py", "from Blackboard"),
        ("12345_67890_sum.py", "from Canvas"),
        ("Student One 2024-09-24 21-26/sum.py", "from a course site"),
    ] {
        let files = [name, "s2/sum.py", "hw1-2024-s3/sum.py"];
        found(&files, ONE).has_warnings(&["unknown-naming | - | -"]).says(site).never_says("more)");
        found(&files, "--problem sum --layout by-contestant").has_warnings(&[]);
    }
}

#[test]
fn a_download_from_google_classroom_is_said_to_name_nobody() {
    let scratch = class(&["sum.py", "sum(1).py", "sum(2).py"]);
    dry(&scratch, "class --problem sum").says("Google Classroom");
    dry(&scratch, &format!("class {TWO}")).says("Google Classroom");
    found(&["HW-20240924T212600Z-001/a.py", "HW-20240924T212600Z-001/b.py"], ONE)
        .says("Google Classroom");
}
