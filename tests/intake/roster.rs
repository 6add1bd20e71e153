//! Class lists.

use serde_json::json;

use super::*;

fn with_roster(files: &[&str], roster: impl AsRef<[u8]>) -> Outcome {
    let scratch = class(files);
    scratch.write("names.csv", roster);
    dry(&scratch, "class --problem sum --roster names.csv")
}

#[test]
fn a_roster_is_read_however_it_was_saved() {
    let plain = "Name,Student ID\nÉlève Two,007\nStudent Absent,8\nStudent One,9\n";
    let utf16 = format!("\u{feff}{}", plain.replace(',', "\t").replace('\n', "\r\n"));
    let rosters: [Vec<u8>; 8] = [
        plain.into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("\u{feff}sep=;\nClass list, spring;\n\n{};\n", plain.replace(',', ";")).into(),
        format!("Students\n{plain}").into(),
        b"Name,Student ID\r\xc9l\xe8ve Two,=\"007\"\rStudent Absent,8\rStudent One,9\r".into(),
        "Last name,First name,ID number,Group\nTwo,Élève,007,x\nAbsent,Student,8,x\nOne,Student,9,y".into(),
        "007,Élève Two\n8,Student Absent\n9,Student One\n".into(),
        "Two, Élève,007\nAbsent, Student,8\nOne, Student,9\n".into(),
    ];
    for roster in rosters {
        let outcome = with_roster(&["one_student.py", "ELEVE-TWO.py"], roster);
        outcome.has_rows(&["Élève Two", "Student Absent", "Student One"]).has_warnings(&[]);
        outcome
            .has_entries(&["Student One | sum | one_student.py", "Élève Two | sum | ELEVE-TWO.py"]);
        assert_eq!(outcome.report()["contestants"][0]["ids"][0][1], "007");
    }
}

#[test]
fn a_canvas_gradebook_matches_by_id_or_by_name() {
    let roster = "Student,ID,SIS Login ID,Section,Sum (77)\n    Points Possible,,,,10\n\
                  \"One, Student\",12,s2,A,\n\"One, Student\",11,s1,A,\n\"Two, Student\",,s3,A,\n\
                  \"Student, Test\",99,x,A,\n";
    let outcome = with_roster(&["onestudent_11_5_a.py", "twostudent_13_6_a.py"], roster);
    outcome.has_rows(&["One, Student (12)", "One, Student (11)", "Two, Student"]).has_warnings(&[]);
    outcome.has_entries(&[
        "One, Student (11) | sum | onestudent_11_5_a.py",
        "Two, Student | sum | twostudent_13_6_a.py",
    ]);
    let ids = json!([["ID", "11"], ["SIS Login ID", "s1"], ["Canvas id", "11"]]);
    assert_eq!(outcome.report()["contestants"][1]["ids"], ids);
}

#[test]
fn work_that_fits_nobody_or_several_keeps_a_row_of_its_own() {
    let roster =
        "name,email\nStudent One,s1@example.org\nTwin,t1@example.org\nTwin,t2@example.org\n";
    let outcome = with_roster(&["S1.py", "twin.py", "stranger.py"], roster);
    outcome.has_rows(&[
        "Student One",
        "Twin (t1@example.org)",
        "Twin (t2@example.org)",
        "stranger",
        "twin",
    ]);
    outcome.has_warnings(&["not-on-roster | - | names.csv", "roster-ambiguous | - | names.csv"]);

    let namesakes = ["Twin_1_assignsubmission_file_/a.py", "Twin_2_assignsubmission_file_/a.py"];
    with_roster(&namesakes, "Twin\n")
        .has_rows(&["Twin (3)", "Twin (1)", "Twin (2)"])
        .finding("roster-ambiguous");
    let worksheet = "Identifier,Full name\nParticipant 2,Twin\nParticipant 1,Twin\n";
    with_roster(&namesakes, worksheet).has_rows(&["Twin (Participant 2)", "Twin (Participant 1)"]);
}

#[test]
fn a_roster_that_would_be_misread_is_refused() {
    for (roster, words) in [
        ("name,id\n", "names nobody"),
        ("name,id\n\"a,1\nb,2\n", "never closes"),
        ("name,id\nOne, Student,1\n", "more cells"),
        ("name,id\na,1.23457E+11\n", "rounded"),
        ("PK\u{3}\u{4}\0\0", "save the spreadsheet as CSV"),
    ] {
        with_roster(&["a.py"], roster).exits(2).finds("bad-roster", &["names.csv"]).says(words);
    }
}
