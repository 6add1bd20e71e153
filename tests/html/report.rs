use super::browser;
use crate::support::scripts::ADD;
use crate::support::{Scratch, have};

/// It holds no slash, so that it can be a file's name.
const MARKUP: &str = "<img src=x onerror=alert(1)>\"&amp;<!--<script>";
const NAMES: &str = "#listing tbody th";

#[test]
fn a_gradebook_is_sorted_filtered_and_opened() {
    if !have("chromium") {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.write("sum/statement.md", format!("# Sum\n\nPrint $\\frac{{a}}{{b}}$.\n\n{MARKUP}\n"));
    scratch.sh("class/student-1.sh", "echo 3").sh("class/student-2.sh", ADD);
    scratch.sh("class/student-10.sh", ADD);
    scratch
        .sh(&format!("class/{MARKUP}.sh"), &format!("echo '</script><img>'; echo '{MARKUP}' >&2"));
    scratch.judge("grade class --problem sum --scoring sum --html out/report.html").exits(0);
    let mut page = browser::open("chromium", &scratch.path("out/report.html"));

    page.click("#listing thead th:nth-child(3)");
    assert_eq!(page.texts(NAMES), ["student-2", "student-10", "student-1", MARKUP]);
    assert_eq!(page.texts("#listing .total"), ["100", "100", "50", "0"]);
    page.press("Enter");
    assert_eq!(page.texts("#listing .total"), ["0", "50", "100", "100"]);
    page.click("#listing thead th");
    assert_eq!(page.texts(NAMES), [MARKUP, "student-1", "student-2", "student-10"]);

    page.click("#listing tbody button");
    assert_eq!(page.texts("dialog h2"), [MARKUP]);
    assert_eq!(page.texts("dialog .diff td"), ["3", "</script><img>"]);
    assert!(page.texts("dialog figure pre").contains(&MARKUP.to_owned()));
    assert!(page.texts("dialog .source")[0].contains(MARKUP));
    page.click("dialog details:not([open]) summary");
    assert_eq!(page.texts("dialog .diff .expected td"), ["3", "42"]);
    assert_eq!(page.evaluate("document.querySelectorAll('img, script').length"), 2);
    page.press("Escape");
    assert!(page.texts("dialog").is_empty());
    page.wait_until("!location.hash.includes('result')");

    for key in ["/", "T", "-", "1"] {
        page.press(key);
    }
    assert_eq!(page.texts(NAMES), ["student-1", "student-10"]);
    page.press("Tab");
    page.press("i");
    assert_eq!(page.evaluate("document.activeElement.value"), "identical");
    assert_eq!(page.texts(NAMES), ["student-10"]);
    assert_eq!(page.texts("#shown"), ["1 of 4"]);
    page.click("#listing tbody tr:not([hidden]) button");
    assert_eq!(page.texts("dialog .twins"), ["Identical to student-2"]);
    page.press("Enter");

    assert_eq!(page.texts(".tally tbody td:nth-child(2)"), ["75% 3/4", "50% 2/4"]);
    page.click("article summary");
    assert_eq!(page.texts(".statement mfrac").len(), 1);
    assert!(page.texts(".statement")[0].contains("<img src=x onerror=alert(1)>"));

    page.resize(360);
    assert_eq!(page.evaluate("document.documentElement.scrollWidth <= 360"), true);
    page.is_quiet();
}

#[test]
fn verify_lists_its_programs() {
    if !have("chromium") {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.sh("sum/solutions/reference.sh", ADD).sh("sum/solutions/accepted/three.sh", "echo 3");
    scratch.judge("verify sum --html report.html").exits(1);
    let mut page = browser::open("chromium", &scratch.path("report.html"));
    assert_eq!(
        page.texts("#listing tbody td:nth-child(2)"),
        [
            "AC as expected",
            "WA not as expected gets WA on secret/1, but `accepted` permits only AC"
        ]
    );
    page.click("#listing button.WA");
    assert_eq!(page.texts("dialog .diff td"), ["42", "3"]);
    page.is_quiet();
}

#[test]
fn a_run_that_fails_still_writes_its_page() {
    let scratch = Scratch::with_sum();
    scratch
        .judge("run '<nothing>' --html -")
        .exits(2)
        .says("<!doctype html>")
        .says("&#60;nothing&#62;");
}

#[test]
fn a_latex_statement_keeps_its_formulas() {
    let scratch = Scratch::new();
    scratch.write("sum/problem.yaml", "name: Sum\n").write("sum/.timelimit", "2\n");
    scratch.write("sum/data/secret/1.in", "1 2\n").write("sum/data/secret/1.ans", "3\n");
    let statement = r"\problemname{Sum} \section*{Input} \textbf{Two} with $|a| \le \frac{n}{2}$.";
    scratch.write("sum/problem_statement/problem.en.tex", statement).sh("add.sh", ADD);
    let outcome = scratch.judge("run sum add.sh --html -");
    outcome.exits(0).says("<h4>Input</h4>").says("<strong>Two</strong>").says("<mfrac>");
    outcome.never_says("<h4>Sum</h4>");
}
