//! Archives as the download, and in it.

use super::*;
use crate::archives::forge::tar;
use crate::archives::gzip;

fn graded(items: &[Item]) -> Outcome {
    let scratch = Scratch::with_sum();
    scratch.write("class.zip", zip(items));
    let outcome = dry(&scratch, "class.zip --problem sum");
    outcome.never_says("/scratch/");
    outcome
}

/// More than an inner archive may unpack to, or than any may.
fn oversized(entries: usize) -> Vec<Item> {
    let large =
        |index| Item { stated_size: Some(1 << 31), ..Item::file(format!("{index}.py"), "x") };
    (0..entries).map(large).collect()
}

#[test]
fn a_download_that_escapes_or_is_too_large_is_refused() {
    let escaping = [Item::file("a.py", ""), Item::file("../b.py", "")];
    graded(&escaping).exits(2).finds("bad-archive", &["class.zip"]).says("would land outside");
    graded(&oversized(9))
        .exits(2)
        .finds("bad-archive", &["class.zip"])
        .says("unpacks to more than");
}

#[test]
fn a_bad_inner_archive_costs_only_its_owner() {
    let work = [Item::file("x/sum.py", "")];
    let deep = (0..4).fold(zip(&work), |inner, _| zip(&[Item::file("z.zip", inner)]));
    let outcome = graded(&[
        Item::file("a.zip", &zip(&work)[..40]),
        Item::file("b/w.zip", zip(&[Item::file("../../e/sum.py", "")])),
        Item::file("c.zip", zip(&oversized(1))),
        Item::file("d.zip", deep),
        Item::file("e.zip", zip(&work)),
        Item::file("f/w.tar.gz", gzip(&tar(&work))),
        Item::link("g/sum.py", "../e/sum.py"),
    ]);
    outcome.exits(0).has_rows(&["a", "b", "c", "d", "e", "f", "g"]);
    outcome
        .has_entries(&["e | sum | e.zip/x/sum.py", "f | sum | f/w.tar.gz/x/sum.py"])
        .has_warnings(&[
            "bad-archive | a | a.zip",
            "bad-archive | b | b/w.zip",
            "bad-archive | c | c.zip",
            "not-judged | d | d.zip/z.zip/z.zip/z.zip/z.zip",
            "not-judged | g | g/sum.py",
        ]);
}

#[test]
fn names_from_windows_and_macos_come_out_right() {
    let windows = [
        Item::file(b"\x9abung gr\x81n\\sum.py", ""),
        Item::file(b"L\x94sung f\x81r zwei\\sum.py", ""),
    ];
    graded(&windows).has_rows(&["Lösung für zwei", "Übung grün"]);
    let macos = ["e\u{301}quipe/sum.py", "__MACOSX/e\u{301}quipe/._sum.py", "b/sum.py"];
    graded(&macos.map(|it| Item::file(it, ""))).has_rows(&["b", "équipe"]).has_warnings(&[]);
}

#[test]
fn an_archive_named_after_one_problem_may_hold_others() {
    let scratch = class(&["b/sum.py"]);
    scratch.write("class/a/sum.zip", zip(&[Item::file("sum.py", ""), Item::file("maxgap.py", "")]));
    dry(&scratch, &format!("class {TWO}")).has_entries(&[
        "a | max-gap | a/sum.zip/maxgap.py",
        "a | sum | a/sum.zip/sum.py",
        "b | sum | b/sum.py",
    ]);
}
