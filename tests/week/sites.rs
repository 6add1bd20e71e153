//! From each site's download to its sheet and its ZIP. Two students are called Student One.

use std::fs;

use super::HALF;
use super::importers::{self, Marks, Pages};
use crate::archives::forge::{Item, zip};
use crate::support::Scratch;
use crate::support::scripts::ADD;

const GRADE: &str = "grade download.zip --problem sum --scoring sum --time-zone Europe/Berlin \
    --due '2024-09-24 23:59' --late 10%/day --roster sheet.csv --upload filled.csv --feedback pages.zip";

/// Each program ends in a comment that tells whose page it is on.
fn with_download(files: &[(&str, &str, &str)]) -> Scratch {
    let scratch = Scratch::with_sum();
    let texts =
        Vec::from_iter(files.iter().map(|(_, program, sign)| format!("{program} # {sign}\n")));
    let items =
        Vec::from_iter(files.iter().zip(&texts).map(|(file, text)| Item::file(file.0, text)));
    scratch.write("download.zip", zip(&items));
    scratch
}

fn marks(expected: &[(&str, f64)]) -> Marks {
    expected.iter().map(|it| (it.0.to_owned(), it.1)).collect()
}

fn zipped(scratch: &Scratch) -> Vec<u8> {
    fs::read(scratch.path("pages.zip")).unwrap()
}

/// Each is an id, the sign of its work, its total, and a name that must not be on its page.
#[track_caller]
fn check_pages(pages: &Pages, expected: &[(&str, &str, &str, &str)]) {
    assert_eq!(Vec::from_iter(pages.keys()), Vec::from_iter(expected.iter().map(|it| it.0)));
    for (id, sign, total, stranger) in expected {
        let page = pages[*id].split_once("</style>").unwrap().1;
        assert!(
            page.contains(sign) && page.contains(&format!("<dt>Total</dt><dd>{total}</dd>")),
            "{id}: {page}"
        );
        assert!(!page.contains(stranger) && !page.contains("20 22"), "{id}: {page}");
    }
}

#[test]
fn moodle_takes_a_german_worksheet_and_a_page_for_each() {
    let scratch = with_download(&[
        ("Student One_11_assignsubmission_file/sum.sh", ADD, "by-11"),
        ("Student One_12_assignsubmission_file/v1/sum.sh", ADD, "early"),
        ("Student One_12_assignsubmission_file/v2/sum.sh", HALF, "by-12"),
        ("Student_Two_13_assignsubmission_file/sum.sh", ADD, "by-13"),
    ]);
    let row = |id, name, status, time| {
        format!(
            "Teilnehmer/in{id},\"{name}\",s{id}@example.org,\"{status}\",,\"10,00\",Ja,\"{time}\",-,\r\n"
        )
    };
    let sheet = [
        "\u{feff}ID,\"Vollständiger Name\",E-Mail-Adresse,Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
         \"Zuletzt geändert (Abgabe)\",\"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"\r\n".to_owned(),
        row(11, "Student One", "Abgegeben", "Dienstag, 24. September 2024, 23:59"),
        row(12, "Student One", "Abgegeben", "Mittwoch, 25. September 2024, 00:00"),
        row(13, "Student_Two", "Abgegeben - Verlängert bis: Freitag, 27. September 2024, 12:00", "Freitag, 27. September 2024, 11:00"),
        row(14, "Student Four", "Keine Abgabe", "-"),
    ]
    .concat();
    scratch.write("sheet.csv", &sheet).judge(GRADE).exits(0).says("marks are out of 10");
    let (filled, words) = (
        scratch.read("filled.csv"),
        ["ID", "Bewertung", "Zuletzt geändert (Bewertung)", "Teilnehmer/in"],
    );
    assert_eq!(
        importers::moodle_marks(&filled, words, 10.0),
        marks(&[("11", 10.0), ("12", 4.5), ("13", 10.0), ("14", 0.0)])
    );
    let emptied = ["10", "\"4,5\"", "0"]
        .iter()
        .fold(filled, |text, it| text.replace(&format!("\",{it},\"10,00"), "\",,\"10,00"));
    assert_eq!(emptied, sheet);
    let pages = importers::moodle_pages(zipped(&scratch), |id| {
        ["11", "12", "13", "14"].into_iter().filter(|it| *it == id).collect()
    });
    check_pages(
        &pages,
        &[
            ("11", "by-11", "10 / 10", "Two"),
            ("12", "by-12", "4.5 / 10", "Two"),
            ("13", "by-13", "10 / 10", "Student One"),
            ("14", "Nothing was handed in", "0 / 10", "Student One"),
        ],
    );
}

#[test]
fn moodle_takes_a_teams_page_by_the_groups_id() {
    let scratch = with_download(&[
        ("Red_12_assignsubmission_file/sum.sh", ADD, "by-red"),
        ("Blue_11_assignsubmission_file/sum.sh", HALF, "by-blue"),
    ]);
    let row = |id, name, team, day| {
        format!("\"Participant {id}\",{name},{team},,100.00,\"{day} September 2024, 9:26 PM\",-\n")
    };
    let head = "Identifier,Full name,Group,Grade,Maximum Grade,Last modified (submission),Last modified (grade)\n";
    let rows = [
        row(11, "Student One", "Red", 26),
        row(12, "Student One", "Blue", 24),
        row(13, "Student Two", "Red", 26),
        row(14, "Student Four", "Blue", 24),
    ];
    scratch.write("sheet.csv", head.to_owned() + &rows.concat());
    scratch.write("adjust.csv", "contestant,due,reason\nStudent Two,2024-09-26,in hospital\n");
    scratch.judge(&format!("{GRADE} --adjust adjust.csv")).exits(0);
    let words = ["Identifier", "Grade", "Last modified (grade)", "Participant "];
    let expected = marks(&[("11", 80.0), ("12", 50.0), ("13", 100.0), ("14", 50.0)]);
    assert_eq!(importers::moodle_marks(&scratch.read("filled.csv"), words, 100.0), expected);
    let pages = importers::moodle_pages(zipped(&scratch), |id| {
        if id == "12" { vec!["11", "13"] } else { vec!["12", "14"] }
    });
    check_pages(
        &pages,
        &[
            ("11", "by-red", "100 / 100", "hospital"),
            ("12", "by-blue", "50 / 100", "Four"),
            ("13", "final marks differ", "100 / 100", "Student One"),
            ("14", "by-blue", "50 / 100", "Student One"),
        ],
    );
}

#[test]
fn canvas_takes_its_gradebook_and_a_comment_for_each() {
    let scratch = with_download(&[
        ("onestudent_101_9001_sum.sh", HALF, "early"),
        ("onestudent_101_9005_sum-1.sh", ADD, "by-101"),
        ("onestudent_LATE_102_9002_sum.sh", ADD, "by-102"),
        ("team_1_103_9003_sum.sh", HALF, "by-team"),
    ]);
    scratch.write(
        "sheet.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (501),Lab 1 (502),Current Score\n\
         ,,,,,,Manual Posting,\n    Points Possible,,,,,5.00,20.00,(read only)\n\
         \"One, Student\",101,007,s1,A,4.00,,80\n\"One, Student\",102,008,s2,A,,,\n\
         \"Two, Student\",103,009,s3,A,,,\n\"Four, Student\",104,010,s4,A,,,\n\
         \"Five, Student\",105,011,s5,A,,EX,\n\"Student, Test\",199,,,A,,,\n",
    );
    scratch.write("teams.csv", "name,canvas_user_id,group_name\n\"Two, Student\",103,Team 1\n\"Four, Student\",104,Team 1\n");
    scratch.write(
        "times.csv",
        "contestant,time\n101,2024-09-24 20:00\ns2,2024-09-27 20:00\nTeam 1,2024-09-25 08:00\n",
    );
    let grade = format!("{GRADE} --teams teams.csv --times times.csv");
    scratch.judge(&grade).exits(2).says("`Quiz (501)`, `Lab 1 (502)`; choose one with --column");
    scratch.judge(&format!("{grade} --column 'lab 1'")).exits(0).says("excused");
    let filled = scratch.read("filled.csv");
    let expected = marks(&[("101", 20.0), ("102", 14.0), ("103", 9.0), ("104", 9.0)]);
    assert_eq!(importers::canvas_marks(&filled, &["501", "502"], "502"), expected);
    assert_eq!(importers::canvas_marks(&filled, &["501", "502"], "501"), marks(&[("101", 4.0)]));
    let attachments = [("101", "9005"), ("102", "9002"), ("103", "9003"), ("104", "9003")];
    check_pages(
        &importers::canvas_pages(zipped(&scratch), &attachments),
        &[
            ("101", "by-101", "20 / 20", "Two"),
            ("102", "by-102", "14 / 20", "Two"),
            ("103", "by-team", "9 / 20", "Four"),
            ("104", "by-team", "9 / 20", "Two"),
        ],
    );
}

#[test]
fn blackboard_takes_its_utf16_sheet() {
    let scratch = with_download(&[
        ("Lab 1_s1_attempt_2024-09-24-20-00-00_sum.sh", HALF, "early"),
        ("Lab 1_s1_attempt_2024-09-25-20-00-00_sum.sh", ADD, "by-s1"),
        ("Lab 1_s2_attempt_2024-09-24-23-58-59_sum.sh", HALF, "by-s2"),
        ("Lab 1_Red_attempt_2024-09-24-10-00-00_sum.sh", ADD, "by-red"),
    ]);
    let rows = [
        [
            "Last Name",
            "First Name",
            "Username",
            "Total [Total Pts: up to 50 Score] |7",
            "Lab 1 [Total Pts: 50 Score] |8",
        ],
        ["One", "Student", "s1", "0", "Needs Grading"],
        ["One", "Student", "s2", "0", "Needs Grading"],
        ["Twø", "Student", "s3", "0", ""],
        ["Four", "Student", "s4", "0", ""],
    ];
    let text = String::from_iter(rows.map(|it| format!("\"{}\"\r\n", it.join("\"\t\""))));
    scratch.write(
        "sheet.csv",
        Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes)),
    );
    scratch.write("teams.csv", "Username,Group\ns3,Red\ns4,Red\n");
    scratch
        .judge(&format!("{GRADE} --teams teams.csv"))
        .exits(0)
        .says("named after the contestants");
    let filled = fs::read(scratch.path("filled.csv")).unwrap();
    assert_eq!(
        importers::blackboard_marks(&filled, "8"),
        marks(&[("s1", 45.0), ("s2", 25.0), ("s3", 50.0), ("s4", 50.0)])
    );
    let by_name =
        |(name, page): (String, String)| (name.split(['~', '.']).next().unwrap().to_owned(), page);
    check_pages(
        &importers::files(zipped(&scratch)).into_iter().map(by_name).collect(),
        &[
            ("Student Four", "by-red", "50 / 50", "Twø"),
            ("Student One _s1_", "by-s1", "45 / 50", "s2"),
            ("Student One _s2_", "by-s2", "25 / 50", "by-s1"),
            ("Student Twø", "by-red", "50 / 50", "Four"),
        ],
    );
}

#[test]
fn brightspace_takes_its_export_and_pages_under_the_downloads_names() {
    let scratch = with_download(&[
        ("21-77 - Student One - Sep 24, 2024 926 PM/sum.sh", HALF, "early"),
        ("21-77 - Student One - Sep 26, 2024 926 AM/sum.sh", ADD, "by-21"),
        ("22-77 - Student One - Sep 24, 2024 1159 PM - sum.sh", HALF, "by-22"),
        ("5-77 - Red - Student Two - Sep 24, 2024 100 PM/sum.sh", ADD, "by-red"),
    ]);
    scratch.write(
        "sheet.csv",
        "OrgDefinedId,Username,Last Name,First Name,Lab Groups,Lab Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\r\n\
         #21,#s1,One,Student,,,#\r\n#22,#s2,One,Student,,,#\r\n#23,#s3,Two,Student,Red,,#\r\n#24,#s4,Four,Student,Red,,#\r\n",
    );
    scratch.judge(GRADE).exits(0);
    let expected = marks(&[("21", 8.0), ("22", 5.0), ("23", 10.0), ("24", 10.0)]);
    assert_eq!(importers::brightspace_marks(&scratch.read("filled.csv"), "Lab"), expected);
    check_pages(
        &importers::brightspace_pages(zipped(&scratch)),
        &[
            ("21-77", "by-21", "8 / 10", "Two"),
            ("22-77", "by-22", "5 / 10", "Two"),
            ("5-77", "by-red", "10 / 10", "Student Two"),
        ],
    );
}
