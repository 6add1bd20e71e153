//! The cells that `--upload` leaves alone, and the sheets that it refuses.

use super::*;

const UPLOAD: &str = "--roster sheet.csv --upload filled.csv";

fn sheet(most: u32, rows: &[(&str, &str)]) -> String {
    let row = |(id, (name, grade)): (u32, &(&str, &str))| {
        format!("Participant {id},{name},{grade},{most}.00,-,-\n")
    };
    "Identifier,Full name,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n"
        .to_owned()
        + &String::from_iter((1..).zip(rows).map(row))
}

#[test]
fn a_judge_error_and_a_mark_for_no_work_leave_their_cells() {
    let scratch = class_of(&["a", "b"]);
    scratch
        .sh("sum/checker.sh", r#"grep -q odd "$2" && exit 99; cmp -s "$2" "$3""#)
        .sh("class/b/sum.sh", "echo odd");
    scratch.write("sheet.csv", sheet(100, &[("a", "20"), ("b", "30"), ("c", "40"), ("d", "")]));
    let outcome = scratch.judge(&format!("{GRADE} {UPLOAD}"));
    outcome
        .exits(3)
        .says("b: left as it was")
        .says("c: left as it was")
        .says("a: the sheet held another mark");
    assert_eq!(
        scratch.read("filled.csv"),
        sheet(100, &[("a", "100"), ("b", "30"), ("c", "40"), ("d", "0")])
    );
}

#[test]
fn work_with_no_row_is_an_error_and_gives_nobody_a_zero() {
    let scratch = class_of(&["a", "misspelt"]);
    scratch.write("sheet.csv", sheet(100, &[("a", ""), ("b", "")]));
    scratch.judge(&format!("{GRADE} {UPLOAD}")).exits(1).says("misspelt: the sheet has no row");
    assert_eq!(scratch.read("filled.csv"), sheet(100, &[("a", "100"), ("b", "")]));
}

#[test]
fn marks_take_the_sheets_scale_and_full_marks_add_up_to_it() {
    let scratch = class_of(&["a"]);
    for problem in ["two", "three"] {
        scratch.test(problem, "1", "1 2\n", "3\n").sh(&format!("class/a/{problem}.sh"), ADD);
    }
    scratch
        .write("sheet.csv", sheet(10, &[("a", "")]))
        .write("adjust.csv", "contestant,mark\na,8\n");
    let grade = format!("{GRADE} --problem two --problem three {UPLOAD}");
    scratch.json(&grade).exits(0).has_totals(&["a 10"]);
    scratch.judge(&format!("{grade} --points 5")).exits(2).says("out of 15").says("out of 10");
    scratch.judge(&format!("{grade} --adjust adjust.csv")).exits(2).says("say which with --points");
    assert_eq!(scratch.read("filled.csv"), sheet(10, &[("a", "10")]));
    scratch
        .judge(&format!("{grade} --points 2 --json saved.json"))
        .exits(0)
        .says("warning[sheet-scale]");
    scratch.remove("filled.csv").judge(&format!("report saved.json {UPLOAD}")).exits(0);
    assert_eq!(scratch.read("filled.csv"), sheet(10, &[("a", "6")]));
}

#[test]
fn a_worksheet_in_an_unknown_language_is_told_by_its_shape() {
    let scratch = Scratch::with_sum();
    scratch.sh("class/Student One_7_assignsubmission_file/sum.sh", ADD);
    let sheet = |mark| {
        format!(
            "Tunniste,Koko nimi,Tila,Pisteet,Enimmäispisteet,Muokattu (palautus),Muokattu (arviointi)\n\
             Osallistuja 7,Student One,Palautettu,{mark},\"100,00\",\"24. syyskuuta 2024, 21.26\",-\n"
        )
    };
    scratch
        .write("sheet.csv", sheet(""))
        .judge(&format!("{GRADE} {UPLOAD}"))
        .exits(0)
        .never_says("warning");
    assert_eq!(scratch.read("filled.csv"), sheet("100"));
    let late = scratch.judge(&format!("{GRADE} {UPLOAD} --due 2024-09-24 --late 10%/day"));
    late.exits(1).says("syyskuuta").says("error[no-time]");
}

#[test]
fn a_sheet_that_takes_no_marks_is_refused_before_judging() {
    let scratch = class_of(&["a"]);
    for (sheet, flags, words) in [
        ("name,result\na,\n", UPLOAD, "no grade column"),
        ("Username,Lab [Total Pts: 10 Letter] |8\na,\n", UPLOAD, "does not take points"),
        (
            "Username,Lab [Total Pts: 10 Score] |8\na,\n",
            &format!("{UPLOAD} --column Quiz"),
            "no grade column is called `Quiz`",
        ),
        ("name\na\n", "--upload filled.csv", "give that as --roster"),
        ("name\na\n", "--roster sheet.csv --upload ./sheet.csv", "would replace"),
    ] {
        scratch.write("sheet.csv", sheet).judge(&format!("{GRADE} {flags}")).exits(2).says(words);
        assert!(!scratch.path("filled.csv").exists());
    }
    scratch
        .write("sheet.csv", "name;result\na\n")
        .judge(&format!("{GRADE} {UPLOAD} --column result --points 2.5"))
        .exits(0);
    assert_eq!(scratch.read("filled.csv"), "name;result\na;2,5\n");
}

#[test]
fn work_that_the_sheet_shows_and_the_download_lacks_gets_no_mark() {
    let scratch = class_of(&["a"]);
    let late = |sheet: String| sheet.replace("b,,100.00,-", "b,,100.00,2025-03-07 12:00");
    scratch.write("sheet.csv", late(sheet(100, &[("a", ""), ("b", ""), ("c", "")])));
    scratch.judge(&format!("{GRADE} {UPLOAD}")).exits(3).says("none in the download");
    assert_eq!(
        scratch.read("filled.csv"),
        late(sheet(100, &[("a", "100"), ("b", ""), ("c", "0")]))
    );
    scratch.write("adjust.csv", "contestant,mark\nb,0\n");
    scratch
        .json(&format!("{GRADE} {UPLOAD} --adjust adjust.csv"))
        .has_totals(&["a 100", "b 0", "c 0"]);
}

#[test]
fn typed_work_and_another_assignments_column_are_pointed_out() {
    let scratch = Scratch::with_sum();
    let name = |user: &str| format!("class/Lab 1_{user}_attempt_2025-03-07-10-00-00");
    scratch.sh(&format!("{}_sum.sh", name("a")), ADD);
    for user in ["a", "b"] {
        scratch.write(format!("{}.txt", name(user)), format!("Name: Student {user} ({user})\n"));
    }
    for (title, is_other) in [("Lab 1", false), ("Lab 2", true)] {
        scratch.write("sheet.csv", format!("Username,{title} [Total Pts: 100 Score] |7\na,\nb,\n"));
        let outcome = scratch.judge(&format!("{GRADE} {UPLOAD}"));
        outcome.says("typed into Blackboard").says("b: the sheet gives 0");
        assert_eq!(outcome.text().contains("another assignment"), is_other);
    }
}

#[test]
fn the_work_of_canvass_test_student_is_left_out() {
    let scratch = Scratch::with_sum();
    scratch.sh("class/a_11_500_sum.sh", ADD).sh("class/studenttest_99_550_sum.sh", ADD);
    let sheet = |a, b| format!("Student,ID,Lab (7)\na,11,{a}\nb,12,{b}\n\"Student, Test\",99,\n");
    scratch.write("sheet.csv", sheet("", ""));
    scratch.judge(&format!("{GRADE} {UPLOAD}")).exits(0).says("test student");
    assert_eq!(scratch.read("filled.csv"), sheet("100", "0"));
}
