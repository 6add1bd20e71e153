use super::*;

fn timed(times: &[&str]) -> Scratch {
    let names = &["a", "b", "c", "d"][..times.len()];
    let scratch = class_of(names);
    let rows = names.iter().zip(times).map(|(name, time)| format!("{name},{time}\n"));
    scratch.write("times.csv", "contestant,time\n".to_owned() + &String::from_iter(rows));
    scratch
}

fn grade(scratch: &Scratch, flags: &str) -> Outcome {
    scratch.json(&format!("{GRADE} --times times.csv {flags}"))
}

#[test]
fn each_period_begun_costs_its_share_after_the_grace() {
    let scratch =
        timed(&["2025-03-07 12:00", "2025-03-07 12:00:01", "2025-03-08 12:10", "2025-04-30 12:00"]);
    for (flags, totals) in [
        ("--late 10%/day", ["a 100", "b 90", "c 80", "d 0"]),
        ("--late 10%/day --grace 15m", ["a 100", "b 100", "c 90", "d 0"]),
        ("--late '0,5% per hour' --points 10", ["a 10", "b 9.95", "c 8.75", "d 0"]),
        ("--late 50%", ["a 100", "b 50", "c 50", "d 50"]),
        ("", ["a 100", "b 100", "c 100", "d 100"]),
    ] {
        grade(&scratch, &format!("--due '2025-03-07 12:00' {flags}")).exits(0).has_totals(&totals);
    }
    grade(&scratch, "--due 2025-03-07 --late 10%/day")
        .has_totals(&["a 100", "b 100", "c 90", "d 0"]);
    grade(&scratch, "--due 2025-01-01 --due sum=2025-05-01 --late 10%/day")
        .has_totals(&["a 100", "b 100", "c 100", "d 100"]);
    grade(&scratch, "--late 10%/day").exits(2).says("add --due");
    grade(&scratch, "--due 03/07/2025").exits(2).says("3 July 2025 or 7 March 2025");
    grade(&scratch, "--due 2025-03-07 --late 10").exits(2).says("10%/day");
}

#[test]
fn a_change_of_the_clocks_costs_nobody_a_day() {
    let autumn = timed(&["2024-10-27 23:30", "2024-10-28 00:00"]);
    grade(&autumn, "--due '2024-10-26 23:59' --late 10%/day").has_totals(&["a 90", "b 80"]);
    let spring = timed(&["2025-03-31 00:30", "2025-03-31 01:00"]);
    grade(&spring, "--due '2025-03-29 23:59' --late 10%/day").has_totals(&["a 90", "b 80"]);
}

#[test]
fn a_time_with_no_zone_is_local() {
    let scratch = timed(&["2025-03-08T04:00Z"]);
    for (zone, total) in [("America/New_York", "a 100"), ("UTC", "a 90")] {
        let mut command = scratch.command();
        command.env("TZ", zone);
        Outcome::of(
            command,
            "grade class --problem sum --times times.csv --due 2025-03-07 --late 10%/day --json -",
        )
        .has_totals(&[total]);
    }
}

#[test]
fn a_missing_time_is_an_error_for_that_student_alone() {
    let scratch = timed(&["2025-03-07 12:00", ""]);
    let rule = "--due 2025-03-07 --late 10%/day";
    grade(&scratch, rule).exits(1).has_totals(&["a 100", "b -"]).says("`b` has no mark");
    grade(&scratch, &format!("{rule} --dry-run"))
        .exits(0)
        .says("warning[no-time]")
        .says("2025-03-07 12:00");
    scratch.write("adjust.csv", "contestant,mark\nb,70\n");
    grade(&scratch, &format!("{rule} --adjust adjust.csv")).exits(0).has_totals(&["a 100", "b 70"]);
}

#[test]
fn gradescope_and_dated_folders_bring_their_own_times() {
    let scratch = class_of(&["submission_1"]);
    scratch.write("class/submission_metadata.yml", "submission_1:\n  :submitters:\n  - :name: a\n  :created_at: 2025-03-07 15:30:00.123456000 -08:00\n");
    let grade = format!("{GRADE} --due 2025-03-07 --late 10%/day");
    scratch.json(&grade).exits(0).has_totals(&["a 90"]);
    class_of(&["a/2025-03-06_10-00", "a/2025-03-09_10-00", "b/2025-03-06_10-00"])
        .json(&grade)
        .exits(0)
        .has_totals(&["a 80", "b 100"]);
}

#[test]
fn every_report_tells_the_same_story_from_the_saved_results() {
    let scratch = timed(&["2025-03-09 10:00", "2025-03-09 10:00", "2025-03-09 10:00"]);
    scratch.write(
        "adjust.csv",
        "contestant,mark,due,reason\nb,7.5,,<appeal>\nc,,2025-03-10,illness\n",
    );
    let flags = "--due '2025-03-07 23:59' --late 10%/day --points 10 --adjust adjust.csv";
    let outcome = grade(&scratch, flags);
    outcome.exits(0).has_totals(&["a 8", "b 7.5", "c 10"]);
    assert_eq!(outcome.report()["results"][2]["late"], false);
    scratch.write("saved.json", &outcome.stdout).remove("times.csv").remove("adjust.csv");
    let mut command = scratch.command();
    command.env("TZ", "Asia/Tokyo");
    let again = Outcome::of(
        command,
        "report saved.json --csv r.csv --html r.html --markdown r.md --junit r.xml --feedback pages",
    );
    let pages =
        String::from_iter(["a", "b", "c"].map(|it| scratch.read(format!("pages/{it}.html"))));
    let files = ["r.csv", "r.html", "r.md", "r.xml"].map(|it| scratch.read(it));
    for report in files.iter().chain([&pages, &again.exits(0).stdout]) {
        for words in [
            "earned 10, 2 days late (handed in 2025-03-09 10:00, due 2025-03-07 23:59), 20% off, final 8",
            "earned 10, late, set by hand to 7.5 (",
            "extension to 2025-03-10 23:59:59 (illness)",
        ] {
            assert!(report.contains(words), "no {words:?} in {report}");
        }
    }
    assert!(!pages.contains("<appeal>") && files[0].contains("\na,8,8,"));
}

#[test]
fn an_extension_that_ends_before_the_due_time_is_pointed_out() {
    let scratch = timed(&["2025-03-07 12:00"]);
    scratch.write("adjust.csv", "contestant,due\na,2025-03-01\n");
    let flags = "--adjust adjust.csv --late 10%/day --due";
    grade(&scratch, &format!("{flags} 2025-03-07")).says("before the class's");
    assert!(!grade(&scratch, &format!("{flags} 2025-02-20")).text().contains("before the class's"));
}
