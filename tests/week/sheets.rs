//! Times and adjustments, as people save them.

use super::*;

const RULE: &str = "--due '2025-03-07 23:59' --late 10%/day --points 10";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn each_way_of_saving_gives_the_same_marks() {
    let scratch = class_of(&["Student Öne", "b", "c"]);
    let saved: [(Vec<u8>, Vec<u8>); 4] = [
        (
            "contestant,time\nStudent Öne,2025-03-08 10:00\nb,2025-03-13 10:00\nc,2025-03-08 10:00\n".into(),
            "contestant,mark,due,reason\nb,7.5,,appeal\nc,,2025-03-14,ill\n".into(),
        ),
        (
            b"Abgaben;\r\n;\r\nName;Time\r\nStudent \xd6ne;08.03.25 10:00\r\n\r\nB;13.03.25 10:00\r\nc;08.03.25 10:00\r\n".into(),
            "\u{feff}sep=;\r\nReason;Contestant;Mark (of 10);Due\r\nappeal;b;7,5;\r\nill;c;;14.03.2025\r\n;;;\r\n".into(),
        ),
        (
            utf16("Student\tSubmitted at\r\n\"Öne, Student\"\t3/8/2025 10:00 AM\r\nb\t3/13/2025 10:00 AM\r\nc\t3/8/2025 10:00 AM\r\n"),
            utf16("Appeals, week 9\r\n\r\nname\tproblem\tgrade\textension\r\nb\tSUM\t7.50\t\r\nc\tSum\t\tMarch 14, 2025\r\n"),
        ),
        (
            "contestant,time\rstudent one,\"Sat, 8 Mar 2025 09:00:00 +0000\"\rb,1741856400\rc,2025-03-08T09:00Z\r".into(),
            "contestant,mark,due\nb,\"7,5\"\nStudent Öne,,\nc,-,14/03/2025 23:59\n".into(),
        ),
    ];
    for (times, adjust) in saved {
        scratch.write("times.csv", times).write("adjust.csv", adjust);
        let outcome =
            scratch.json(&format!("{GRADE} {RULE} --times times.csv --adjust adjust.csv"));
        outcome.exits(0).has_totals(&["b 7.5", "c 10", "Student Öne 9"]).never_says("warning");
    }
}

#[test]
fn a_row_in_doubt_is_an_error_that_names_its_line_and_cause() {
    let scratch = Scratch::with_sum();
    for name in ["Student One_11", "Student One_12", "Student Two_13"] {
        scratch.sh(&format!("class/{name}_assignsubmission_file/sum.sh"), ADD);
    }
    scratch.write("grades.csv", "kept");
    for (flag, sheet, line, cause) in [
        (
            "adjust",
            "contestant,mark\n\nStudent One,5\n",
            3,
            "`Student One (11)` or `Student One (12)`",
        ),
        ("adjust", "contestant,mark\nStudnet Two,5\n", 2, "did you mean `Student Two`?"),
        ("adjust", "name,id,mark\nStudent Two,11,5\n", 2, "name and ids disagree"),
        ("adjust", "contestant,mark,reason\n13,7,5\n", 2, "write 7.5"),
        ("adjust", "contestant,mark\n13,7,5\n", 2, "more cells"),
        ("adjust", "contestant,mark\n13,+2\n", 2, "write the whole mark"),
        ("adjust", "contestant,mark\n13,NaN\n", 2, "not a mark"),
        (
            "adjust",
            "contestant,mark\n13,5\nStudent Two,6\n",
            3,
            "line 2 gives `Student Two` another mark",
        ),
        ("adjust", "contestant,problem,mark\n13,smu,5\n", 2, "no problem `smu`"),
        ("adjust", "contestant,problme,mark\n13,sum,5\n", 1, "did you mean `problem`?"),
        ("adjust", "contestant,result\n13,5\n", 1, "no column `mark`"),
        ("times", "contestant,time\n13,03/04/2025 10:00\n", 2, "3 April 2025 or 4 March 2025"),
        (
            "times",
            "contestant,time\n11,13/04/2025 10:00\n12,04/13/2025 10:00\n13,03/04/2025 10:00\n",
            4,
            "or 4 March",
        ),
        ("times", "contestant,time\n13,2025-03-04\n", 2, "no time of day"),
        (
            "times",
            "contestant,time\n13,2025-03-04 10:00\n13,2025-03-05 10:00\n",
            3,
            "2 times here, and 1 attempt",
        ),
    ] {
        let outcome = scratch
            .write("sheet.csv", sheet)
            .judge(&format!("{GRADE} {RULE} --{flag} sheet.csv --csv grades.csv"));
        outcome.exits(2).says(&format!("sheet.csv:{line}:")).says(cause);
        assert_eq!(scratch.read("grades.csv"), "kept");
    }
    scratch.write("sheet.csv", "contestant,mark\nStudent One (11),4\n12,500\n");
    let outcome = scratch.json(&format!("{GRADE} --adjust sheet.csv"));
    outcome
        .exits(0)
        .has_totals(&["Student One (11) 4", "Student One (12) 500", "Student Two 100"])
        .says("high-mark");
}

#[test]
fn a_mark_is_for_its_problem_or_else_the_total() {
    let scratch = class_of(&["a", "b"]);
    scratch.test("two", "1", "1 2\n", "3\n").test("other", "1", "", "");
    scratch.write("adjust.csv", "contestant,problem,mark\na,two,30\nb,,150\nb,other,1\n");
    let outcome = scratch.json(&format!("{GRADE} --problem two --adjust adjust.csv"));
    outcome
        .exits(0)
        .has_totals(&["a 130", "b 150"])
        .says("the marks add up to 100, set by hand to 150");
}
