//! Opening the report of a large class, beside a page with the same gradebook and nothing else.

use std::path::Path;

use crate::browser::{self, BROWSERS, Browser};
use crate::support::is_small;
use crate::support::race::{Race, Table, timed};
use crate::support::workload::{Workload, succeed};

const TESTS: usize = 20;
const PROBLEMS: [&str; 3] = ["one", "two", "three"];
const DRAWN: &str = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))";

fn write_class(workload: &Workload, count: usize) {
    for problem in PROBLEMS {
        for test in 0..TESTS {
            workload.write(&format!("problems/{problem}/tests/{test}.in"), format!("{test} 1\n"));
            workload
                .write(&format!("problems/{problem}/tests/{test}.ans"), format!("{}\n", test + 1));
        }
        // Few programs differ, so that grading is quick. Half of them fail most tests.
        for index in 0..count {
            let sign = if index % 2 == 0 { '+' } else { '*' };
            let padding = format!("if false; then echo 'line {}'; fi # and a remark\n", index % 10)
                .repeat(40);
            workload.write(
                &format!("class/student-{index}/{problem}.sh"),
                format!("{padding}read a b; echo $((a {sign} b))\n"),
            );
        }
    }
}

/// Until the page is drawn and has answered a key.
fn open(page: &mut Browser, path: &Path, rows: usize) -> f64 {
    page.visit("about:blank");
    let seconds = timed(|| {
        page.show(path);
        page.evaluate(DRAWN);
        page.press("/");
    });
    assert_eq!(page.evaluate("document.querySelector('#listing tbody').rows.length"), rows);
    seconds
}

pub fn measure(table: &mut Table) {
    let count = if is_small() { 4 } else { 1000 };
    let workload = Workload::new();
    write_class(&workload, count);
    let mut grade = workload.command(env!("CARGO_BIN_EXE_judge"));
    succeed(
        grade.args("grade class --problem problems --scoring sum -q --html report.html".split(' ')),
    );
    let (report, bare) = (workload.path("report.html"), workload.path("bare.html"));
    let whole = std::fs::read_to_string(&report).expect("the report");
    let (_, from_table) = whole.split_once("<table id=\"listing\"").expect("a gradebook");
    workload.write(
        "bare.html",
        format!(
            "<!doctype html><table id=\"listing\"{}</table>",
            from_table.split("</table>").next().unwrap_or_default()
        ),
    );
    for program in &BROWSERS[..if is_small() { 1 } else { 2 }] {
        let page = std::cell::RefCell::new(browser::open(program, &bare));
        let times = Race::default()
            .with("judge", || open(&mut page.borrow_mut(), &report, count))
            .with("its bare table", || open(&mut page.borrow_mut(), &bare, count))
            .run(5);
        let name = format!(
            "a report of {count} contestants ({} MB) opens in {program}",
            whole.len() / 1_000_000
        );
        table.row(&name, &times, ["judge", "its bare table"], 3.0);
    }
}
