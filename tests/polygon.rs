//! Polygon packages.

mod faults;
mod home;
mod judging;

use crate::support::Scratch;

const SUM: &str = "read a b; echo $((a + b))\n";
const CHECKER: &str = "[ \"$(cat $2)\" = \"$(cat $3)\" ]\n";
const TESTS: &str = r#"<test method="manual" sample="true"/>
<test cmd="gen 2 0" method="generated"/>
<test cmd="gen 3 0" method="generated"/>
<test cmd="gen 4 0" method="generated"/>"#;
const MANIFEST: &str = r#"<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem short-name="sum">
<names><name language="french" value="Somme"/><name language="english" value="Café sum"/></names>
<judging input-file="" output-file="">
<testset name="tests">
<time-limit>1500</time-limit>
<memory-limit>268435456</memory-limit>
<test-count>4</test-count>
<input-path-pattern>tests/%02d</input-path-pattern>
<answer-path-pattern>tests/%02d.a</answer-path-pattern>
<tests>TESTS</tests>
</testset>
</judging>
<files><resources></resources><executables>
<executable><source path="files/gen.sh" type="sh"/><binary path="files/gen.exe"/></executable>
</executables></files>
<assets>
<checker type="testlib"><source path="files/check.sh" type="sh"/></checker>
<validators><validator><source path="files/val.sh" type="sh"/></validator></validators>
<solutions><solution tag="main"><source path="solutions/sum.sh" type="sh"/></solution></solutions>
</assets>
</problem>
"#;

/// The standard package `p`: add two integers. Test n is `n 0`, and only the first is on disk.
fn package() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("p/problem.xml", MANIFEST.replace("TESTS", TESTS))
        .write("p/tests/01", "1 0\n")
        .write("p/files/gen.sh", "echo $1 $2\n")
        .write("p/files/check.sh", CHECKER)
        .write("p/files/val.sh", "grep -qx '[0-9] [0-9]'\n")
        .write("p/solutions/sum.sh", SUM);
    scratch
}

#[track_caller]
fn edit(scratch: &Scratch, old: &str, new: &str) {
    let text = scratch.read("p/problem.xml");
    assert!(text.contains(old), "no {old:?} in:\n{text}");
    scratch.write("p/problem.xml", text.replacen(old, new, 1));
}

#[track_caller]
fn add_before(scratch: &Scratch, place: &str, new: &str) {
    edit(scratch, place, &format!("{new}{place}"));
}

/// A solver that does `action` on one test.
fn failing_on(test: u32, action: &str) -> String {
    format!("read a b; if [ $a = {test} ]; then {action}; fi; echo $((a + b))\n")
}
