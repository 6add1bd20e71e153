//! The pages on a phone's width and by keyboard, in each browser.

use serde_json::{Value, json};

use super::browser::{self, BROWSERS, Browser};
use crate::support::scripts::ADD;
use crate::support::{Scratch, have};

const NAMES: &str = "#listing tbody th";
const GROUPS: &str = "time_limit = 10
[[group]]\nname = 'secret/small'\npoints = 30
[[group]]\nname = 'secret/large'\npoints = 70\nrequires = ['secret/small']";
const FITS: &str = "document.documentElement.scrollWidth <= 320";

/// `Jo O'Neil` and `student-4` fail the small subtask alike, `student-3` crashes on the large one,
/// and `Søren` is right but slow.
fn graded() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("sum/problem.toml", GROUPS)
        .write("sum/statement.md", "# Sum\n\nNot \\(x^2\\).\n");
    scratch.test("sum", "sample/a-rather-long-name", "1 2\n", "3\n");
    scratch.test("sum", "secret/small/1", "7001 7002\n", "14003\n");
    scratch.test("sum", "secret/large/1", "8110001 8220002\n", "16330003\n");
    let wrong = "read a b\nif [ $a = 7001 ]; then echo 'no idea'; else echo $((a + b)); fi";
    scratch.sh("class/Jo O'Neil.sh", wrong).sh("class/student-4.sh", &format!("{wrong} # mine"));
    scratch.sh("class/Søren.sh", ADD);
    scratch.sh(
        "class/student-3.sh",
        "read a b; [ $a = 8110001 ] && echo half-done && exit 3; echo $((a + b))",
    );
    let mut saved = scratch.json("grade class --problem sum --points 10").exits(0).report();
    // No clock would put a real run near the limit each time.
    let is_slow = |it: &&mut Value| it["contestant"] == "Søren";
    saved["results"].as_array_mut().unwrap().iter_mut().find(is_slow).unwrap()["tests"][2]["cpu_ms"] =
        json!(9000);
    scratch.write("saved.json", saved.to_string());
    scratch.judge("report saved.json --html report.html --feedback pages").exits(0);
    scratch.sh("sum/solutions/reference.sh", ADD).sh("sum/solutions/accepted/wrong.sh", wrong);
    scratch.judge("verify sum --html verify.html").exits(1);
    scratch.write(
        "runs.csv",
        "contestant,problem,time,verdict\n<b>one,A,5,WA\n<b>one,A,9,AC\ntwo,A,3,AC\ntwo,B,4,WA\n",
    );
    scratch.judge("standings runs.csv --html standings.html").exits(0);
    scratch
}

fn close(page: &mut Browser) {
    page.press("Escape");
    page.wait_until("!document.querySelector('dialog').open && !location.hash.includes('result')");
}

fn search_and_open(page: &mut Browser) {
    page.write("/oneil");
    assert_eq!(page.texts(NAMES), ["Jo O'Neil"]);
    page.press("Enter");
    assert_eq!(page.texts("dialog h2"), ["Jo O'Neil"]);
    assert_eq!(page.texts("dialog .texts pre"), ["7001 7002", "14003", "no idea"]);
    let subtasks =
        ["SKIP secret/large requires secret/small, which failed 0 / 7", "WA secret/small 0 / 3"];
    assert_eq!(page.texts("dialog .row:has(> b)"), subtasks);
    assert_eq!(page.texts("dialog .facts div")[0], "Mark 0 / 10");
    assert!(!page.texts("dialog")[0].contains("100"));
    assert_eq!(page.texts("dialog .source .keyword")[0], "if");
    assert_eq!(page.evaluate("document.querySelector('dialog').scrollWidth <= 320"), true);
}

fn follow_the_address(page: &mut Browser) {
    let opened = page.evaluate("location.href");
    page.evaluate("history.back()");
    page.wait_until("!document.querySelector('dialog').open");
    assert_eq!(page.texts(NAMES), ["Jo O'Neil"]);
    page.visit(opened.as_str().unwrap());
    assert_eq!(page.texts("dialog h2"), ["Jo O'Neil"]);
    close(page);
    assert_eq!(page.texts(NAMES), ["Jo O'Neil"]);
    let bare = opened.as_str().unwrap().split('#').next().unwrap();
    page.visit(bare);
    page.write("/soren");
    assert_eq!(page.texts(NAMES), ["Søren"]);

    page.visit(bare);
    page.click("#listing thead th:nth-child(3)");
    page.press("Enter");
    let sorted = page.evaluate("location.href");
    page.visit(sorted.as_str().unwrap());
    assert_eq!(page.texts("#listing .total"), ["0", "0", "3", "10"]);
}

fn see_the_class(page: &mut Browser) {
    assert_eq!(page.evaluate(FITS), true);
    let mistakes = page.texts("#mistakes summary");
    assert!(
        mistakes.len() == 1 && mistakes[0].starts_with("2× wrong answer on secret/small/1"),
        "{mistakes:?}"
    );
    page.click("#mistakes summary");
    assert_eq!(page.texts("#mistakes button"), ["Jo O'Neil", "student-4"]);

    page.click("#listing button.RTE");
    assert_eq!(page.texts("dialog .texts pre"), ["8110001 8220002", "16330003", "half-done"]);
    let before = page.evaluate("scrollY");
    (0..8).for_each(|_| page.scroll_at(100, 300));
    page.wait_until("document.querySelector('dialog').scrollTop > 0");
    assert_eq!(page.evaluate("scrollY"), before);
    assert_eq!(page.evaluate("getComputedStyle(document.documentElement).overflowY"), "hidden");
    close(page);

    assert_eq!(page.texts("#problems .people button"), ["Søren 9.00 s AC"]);
    page.click(".dot");
    assert_eq!(page.texts("dialog h2"), ["Søren"]);
    assert!(page.texts("dialog .chosen")[0].contains("9.00 s"));
    close(page);
    page.press("/");
    page.press("Tab");
    page.press("n");
    assert_eq!(page.texts(NAMES), ["Søren"]);
    page.click("article summary");
    assert_eq!(page.texts(".statement msup").len(), 1);
}

fn see_the_others(page: &mut Browser, scratch: &Scratch) {
    page.show(&scratch.path("pages/student-3.html"));
    assert_eq!(page.evaluate(FITS), true);
    let names = "[...document.querySelectorAll('.row > :nth-child(2)')].map(it => it.offsetWidth)";
    assert_eq!(
        page.evaluate(&format!("Math.min(...{names}) >= 100")),
        true,
        "{}",
        page.evaluate(names)
    );
    assert_eq!(page.texts(".row > b"), ["0 / 7", "3 / 3"]);
    let all = page.evaluate("document.body.textContent").to_string();
    for secret in ["16330003", "7002", "Søren", "Neil", "student-4", "/ 100", "/100"] {
        assert!(!all.contains(secret), "{secret} is in the feedback");
    }

    page.show(&scratch.path("verify.html"));
    assert_eq!(page.evaluate(FITS), true);
    assert_eq!(page.texts(".squares [data-test]").concat(), "·····W");
    assert_eq!(page.texts(".squares td:nth-child(2)"), ["<1%", "<1%"]);
    page.click(".squares .WA");
    assert!(page.texts("dialog .reasons")[0].contains("WA"), "{:?}", page.texts("dialog .reasons"));
    assert!(page.texts("dialog .chosen")[0].contains("secret/small/1"));

    page.show(&scratch.path("standings.html"));
    assert_eq!(page.evaluate(FITS), true);
    assert_eq!(
        page.texts("#listing tbody tr"),
        ["1 two 1 3 3 1 try ✗ 1 try", "2 <b>one 1 29 9 2 tries"]
    );
    page.is_quiet();
}

#[test]
fn every_page_works_at_320_pixels() {
    let scratch = graded();
    for program in BROWSERS.into_iter().filter(|it| have(it)) {
        println!("in {program}");
        let mut page = browser::open(program, &scratch.path("report.html"));
        page.resize(320);
        page.wait_until("innerWidth === 320");
        search_and_open(&mut page);
        follow_the_address(&mut page);
        see_the_class(&mut page);
        see_the_others(&mut page, &scratch);
    }
}
