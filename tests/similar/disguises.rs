//! What counts as evidence, and what does not.

use super::*;

#[test]
fn a_disguised_copy_is_found_in_every_language() {
    for language in &LANGUAGES {
        let scratch = honest_class(language);
        scratch.write(format!("class/thief.{}", language.extension), language.program(3, 3, true));
        let report = scratch.json("similar class").exits(0).report();
        assert_eq!(names(&report), ["s3 thief"], "{}", language.extension);
        assert!(report["pairs"][0]["similarity"].as_f64() > Some(0.6), "{}", report["pairs"]);
        assert_eq!(report["pairs"][0]["matches"][0]["kind"], "passage");
    }
}

#[test]
fn another_language_and_a_source_that_does_not_parse_still_count() {
    let scratch = Scratch::new();
    for (name, seed, is_copy) in [("a", 1, false), ("b", 2, false), ("c", 3, false), ("d", 1, true)]
    {
        scratch.write(
            format!("ruby/{name}.rb"),
            PYTHON.program(seed, 4, false).replace("sum", if is_copy { "z" } else { "sum" }),
        );
        let source = C.program(seed, 4, is_copy);
        scratch.write(
            format!("broken/{name}.c"),
            if is_copy { source.replacen('}', "\"", 1).replacen(';', "", 2) } else { source },
        );
    }
    assert_eq!(pairs(&scratch, "similar ruby"), ["a d"]);
    assert_eq!(pairs(&scratch, "similar broken"), ["a d"]);
}

#[test]
fn a_language_that_few_use_does_not_make_them_alike() {
    let scratch = honest_class(C);
    for seed in 10..14 {
        scratch.write(format!("class/s{seed}.py"), PYTHON.program(seed, 3, false));
        scratch.write(format!("class/idle{seed}.c"), "int main() {}");
    }
    assert_eq!(pairs(&scratch, "similar class"), [""; 0]);
}

#[test]
fn a_file_gives_the_same_score_however_it_was_saved() {
    let scratch = honest_class(C);
    let source = C.program(3, 3, false) + "// die Größe muss für später größer als null sein\n";
    let utf16 =
        Vec::from_iter(format!("\u{feff}{source}").encode_utf16().flat_map(u16::to_le_bytes));
    let score = |bytes: &[u8]| {
        let report = scratch.write("class/thief.c", bytes).json("similar class").report();
        report["pairs"][0]["similarity"].as_f64().unwrap()
    };
    let clean = score(source.as_bytes());
    assert!(clean > 0.9);
    let latin = Vec::from_iter(source.chars().map(|it| it as u8));
    for saved in [
        source.replace('\n', "\r\n").into_bytes(),
        source.replace('\n', "\r").into_bytes(),
        utf16,
        latin,
    ] {
        assert_eq!(score(&saved), clean);
    }
}

#[test]
fn starter_code_and_a_template_that_is_never_called_are_no_evidence() {
    let given = PYTHON.program(99, 8, false).replace("part", "given").replace("main", "start");
    let scratch = Scratch::new();
    for seed in 0..8 {
        let own = PYTHON.program(seed, 2, false);
        let with = |is_given: bool, more: &str| {
            if is_given { format!("{more}{own}") } else { own.clone() }
        };
        scratch.write(format!("all/s{seed}.py"), with(true, &given));
        scratch.write(format!("two/s{seed}.py"), with(seed < 2, &given));
        scratch.write(
            format!("idle/s{seed}.py"),
            with(seed < 2, given.trim_end().trim_end_matches("start()")),
        );
    }
    scratch
        .write("all/untouched.py", &given)
        .write("all/untouched2.py", &given)
        .write("given/start.py", &given);
    assert_eq!(pairs(&scratch, "similar two"), ["s0 s1"]);
    for line in ["two --starter given", "two --starter given/start.py", "all", "idle"] {
        assert_eq!(pairs(&scratch, &format!("similar {line}")), [""; 0], "{line}");
    }
}

#[test]
fn rare_names_constants_and_comments_raise_a_score_and_are_shown() {
    let scratch = honest_class(PYTHON);
    let score = || {
        let report = scratch.json("similar class --min-similarity 0").report();
        assert_eq!(names(&report).len(), 28);
        report["pairs"][names(&report).iter().position(|it| it == "s1 s2").unwrap()].clone()
    };
    let before = score();
    for name in ["class/s1.py", "class/s2.py"] {
        scratch.write(
            name,
            scratch.read(name) + "# dont forget teh remaindr\nremaindr = 40417\nprint(remaindr)\n",
        );
    }
    let after = score();
    assert!(after["similarity"].as_f64() > before["similarity"].as_f64().map(|it| it + 0.05));
    let reasons = crate::support::strings(&after["matches"], "reason").join("\n");
    for clue in ["`# dont forget teh remaindr`", "name `remaindr`; no other hand-in", "`40417`"] {
        assert!(reasons.contains(clue), "{reasons}");
    }
}

#[test]
fn odd_sources_are_compared_or_listed() {
    let scratch = honest_class(C);
    scratch.write(
        "class/minified.c",
        C.program(3, 3, false).replace("#include <stdio.h>", "").replace('\n', ""),
    );
    scratch
        .write("class/huge.c", "x;".repeat(1_500_000))
        .write("class/binary.c", [1, 0, 0, 0, 2, 0, 0, 9]);
    for (name, text) in [
        ("braces", "{"),
        ("brackets", "f("),
        ("branches", "if(x)"),
        ("quotes", "\\\"\n"),
        ("types", "a<"),
        ("names", "int a;"),
    ] {
        scratch.write(format!("class/{name}.c"), format!("int main() {{ {}", text.repeat(20_000)));
    }
    let outcome = scratch.json("similar class --html page.html");
    assert_eq!(names(&outcome.exits(0).report()), ["minified s3"]);
    outcome
        .says("huge.c: not compared: a hand-in's sources may hold")
        .says("binary.c: not compared: it is not text");
}

#[test]
fn a_courses_unit_tests_are_no_evidence_and_code_under_another_name_is_listed() {
    let scratch = Scratch::new();
    for seed in 0..6 {
        scratch.write(format!("class/s{seed}/lab.py"), PYTHON.program(seed, 2, false));
    }
    for seed in 0..2 {
        scratch.write(
            format!("class/s{seed}/test_lab.py"),
            "import pytest\n".to_owned() + &PYTHON.program(9, 9, false),
        );
    }
    scratch.write("class/s0/more.txt", PYTHON.program(1, 2, false));
    let outcome = scratch.json("similar class");
    assert_eq!(names(&outcome.report()), [""; 0]);
    outcome.says("more.txt: not compared: it seems to hold code").says("unit tests");
}

#[test]
fn a_library_with_a_small_demonstration_counts_whole() {
    let scratch = honest_class(PYTHON);
    let library = PYTHON
        .program(20, 5, false)
        .replace("part", "piece")
        .replace("main", "every")
        .replace("\nevery()", "");
    scratch
        .write("class/a.py", &library)
        .write("class/b.py", library + "if __name__ == '__main__':\n    print(1)\n");
    assert_eq!(pairs(&scratch, "similar class"), ["a b"]);
}

#[test]
fn the_same_text_is_told_even_where_everyone_has_it() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c"] {
        scratch.write(format!("class/{name}.c"), C.program(1, 3, false));
    }
    scratch.judge("similar class").exits(0).says("3 hand-ins have the same text");
    scratch.remove("class/c.c").judge("similar class").says("small-class").says("1 pair");
}
