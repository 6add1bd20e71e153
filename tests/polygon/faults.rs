//! Packages as people save them, and broken ones.

use super::{add_before, edit, package};

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

#[test]
fn files_are_read_however_they_were_saved() {
    let savers: [fn(&str) -> Vec<u8>; 4] = [
        utf16,
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.chars().map(|it| it as u8).collect(),
    ];
    for save in savers {
        let scratch = package();
        scratch.write("p/problem.xml", save(&scratch.read("p/problem.xml")));
        scratch.write("p/tests/01", save("1 0\n")).write("p/tests/01.a", save("1\n"));
        scratch.judge("list p").exits(0).says("Café sum");
        scratch.json("verify p").exits(0).verdicts(&["AC"]);
    }
}

#[test]
fn a_declared_encoding_is_honoured() {
    let scratch = package();
    edit(&scratch, "utf-8", "windows-1251");
    edit(&scratch, "Café sum", "Сумма");
    scratch.judge("list p").says("Сумма");
    let text = scratch.read("p/problem.xml");
    scratch.write("p/problem.xml", encoding_rs::WINDOWS_1251.encode(&text).0);
    scratch.judge("list p").says("Сумма");
}

#[test]
fn stray_spaces_backslashes_and_letter_case_do_no_harm() {
    let scratch = package();
    add_before(&scratch, "<?xml", "\n  ");
    edit(&scratch, ">1500<", ">\n 15<!-- was 1 -->00 <");
    edit(&scratch, "files/check.sh", " Files\\CHECK.sh ");
    edit(&scratch, "\"main\"", "' main '");
    scratch.judge("list p").says("1.5 s");
    scratch.json("verify p --strict").exits(0).verdicts(&["AC"]);
}

#[test]
fn a_fault_is_reported_at_its_line() {
    let group = |inside: &str| format!("<groups>{inside}</groups></testset>");
    let depending = |name, on| {
        format!(
            "<group name='{name}' points='1'><dependencies><dependency group='{on}'/></dependencies></group>"
        )
    };
    for (old, new, code, line, words) in [
        ("</time-limit>", "</limit>", "bad-config", 6, "XML"),
        ("<problem ", "<!DOCTYPE p [<!ENTITY a 'b'>]><problem ", "bad-config", 2, "DTD"),
        ("<names>", &"<a>".repeat(100_000), "bad-config", 3, "nest more than 32"),
        ("<names", &format!("<names{}", " a=''".repeat(100_000)), "bad-config", 3, "attributes"),
        ("1500", "1.5s", "bad-config", 6, "milliseconds"),
        ("268435456", "256", "bad-config", 7, "bytes"),
        (">4<", ">5<", "bad-config", 8, "lists 4"),
        ("tests/%02d<", "tests/%s<", "bad-config", 9, "pattern"),
        ("tests/%02d.a", "../%02d.a", "bad-path", 10, "inside the package"),
        ("files/check.sh", "/check.sh", "bad-path", 21, "inside the package"),
        ("files/gen.sh", "files\\..\\..\\gen.sh", "bad-path", 18, "inside the package"),
        ("output-file=\"\"", "output-file='../out'", "bad-config", 4, "no folder"),
        ("files/check.sh", "files/lost.sh", "missing-source", 21, "files/lost.sh"),
        ("check.sh\" type=\"sh", "check.sh\" type=\"cobol", "unknown-language", 21, "cobol"),
        ("gen 3 0", "lost 3 0", "missing-source", 13, "`lost`"),
        ("sample=\"true\"", "points='-1'", "bad-config", 11, "points"),
        ("</testset>", &group("<group name='a' points='5'/>"), "bad-config", 15, "no tests"),
        ("</testset>", &group(&depending("a", "z")), "bad-config", 15, "no group"),
        (
            "</testset>",
            &group(&(depending("a", "b") + &depending("b", "a"))),
            "bad-config",
            15,
            "each other",
        ),
        ("<judging", "<judging run-count='2'", "unsupported", 4, "interactor"),
        ("<assets>", "<assets><scorer><source/></scorer>", "bad-config", 20, "path"),
    ] {
        let scratch = package();
        edit(&scratch, old, new);
        let finding = scratch.json("verify p").exits(2).says(words).finding(code);
        assert_eq!(
            (&finding["path"], &finding["line"]),
            (&"problem.xml".into(), &line.into()),
            "{words}"
        );
    }
}

#[test]
fn a_lost_test_and_a_link_out_of_the_set_are_errors() {
    let scratch = package();
    scratch.remove("p/tests/01").json("verify p").exits(2).finding("missing-input");
    let outside = package();
    std::os::unix::fs::symlink(outside.path("p/tests/01"), scratch.path("p/tests/01")).unwrap();
    scratch.json("verify p").exits(2).finding("bad-link");
}

#[test]
fn another_testset_is_named_and_not_judged() {
    let scratch = package();
    add_before(&scratch, "<testset ", "<testset name='pretests'/>");
    let finding = scratch.json("verify p").exits(0).says("pretests").finding("unsupported");
    assert_eq!(finding["level"], "note");
}
