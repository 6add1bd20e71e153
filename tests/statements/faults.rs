//! What can't be printed is named, and nothing half made is left.

use super::{can_print, has_in_order, kattis, text_of_pdf};
use crate::support::{Outcome, Scratch};

#[test]
fn each_fault_has_its_file_and_line_and_the_old_file_stays() {
    let scratch = kattis(
        "\\problemname{Sum}\n\\mystery{kept}\n\\begin{tikzpicture}\n\\draw;\\end{tikzpicture}\n\
         $\\frac{1}$\n\\includegraphics{old}\n\\includegraphics{gone.png}\n\\ref{none}\n\\input{part}",
    );
    scratch
        .write("k/problem_statement/old.eps", "%!PS")
        .write("k/problem_statement/part.tex", "\n\\other");
    scratch.write("a.html", "old");
    let outcome = scratch.judge("statement k --html a.html");
    for words in [
        "problem.en.tex:2: the command \\mystery is not known",
        "problem.en.tex:3: a `tikzpicture` drawing",
        "problem.en.tex:5: the formula `\\frac{1}`",
        "problem.en.tex:6: the image `old` is not a PNG",
        "problem.en.tex:7: the image `gone.png` is missing",
        "problem.en.tex:8: no figure",
        "part.tex:2: the command \\other",
        "nothing was written",
    ] {
        outcome.exits(1).says(words);
    }
    assert_eq!(scratch.read("a.html"), "old");
    scratch.judge("statement k --html a.html --force").exits(0).says("warning[missing-image]");
    has_in_order(
        &scratch.read("a.html"),
        &["<mark><code>\\mystery", "kept", "[image]", "$\\frac{1}$", "[gone.png]"],
    );
    if can_print() {
        scratch.judge("statement k --pdf a.pdf --force").exits(0);
        has_in_order(&text_of_pdf(&scratch, "a.pdf"), &["\\mystery", "kept", "[gone.png]"]);
    }
}

#[test]
fn a_line_of_markdown_is_named_after_a_formula_of_several() {
    let scratch = Scratch::with_sum();
    scratch.write(
        "sum/statement.md",
        "# Sum\n\n$$\na\n$$\n\n$\\nosuch$\n\n<p>\n<img src='https://example.org/a.png'></p>\n",
    );
    let outcome = scratch.judge("statement sum --html a");
    outcome.exits(1).says("statement.md:7: the formula").says("statement.md:10: the image");
}

#[test]
fn verify_warns_of_a_missing_image_in_any_language() {
    let scratch = Scratch::with_sum();
    scratch
        .write("sum/statement.de.md", "# Summe\n\n![](karte.png) ![](https://example.org/a.png)\n");
    let outcome = scratch.json("verify sum");
    let finding = outcome.exits(0).never_says("example.org").finding("missing-image");
    assert_eq!(
        (finding["path"].as_str(), finding["line"].as_u64()),
        (Some("statement.de.md"), Some(3))
    );
    scratch.write("sum/karte.png", "").json("verify sum").never_says("missing-image");
}

#[test]
fn a_sample_that_is_missing_or_huge_is_an_error() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/tests/sample/1.in", "1\n".repeat(40_000));
    scratch
        .judge("statement sum --html a")
        .exits(1)
        .says("1.in: this sample is larger than 64 KiB");
    scratch.remove("sum/tests/sample/1.ans");
    scratch.judge("statement sum --html a --force").exits(1).says("missing-answer");
    assert!(!scratch.path("a").exists());
}

#[test]
fn a_character_that_no_font_has_and_a_damaged_image_are_named() {
    if !can_print() {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.write("sum/statement.md", "# Sum\n\nAdd \u{378}.\n");
    let print = || scratch.judge("statement sum --pdf a.pdf --html a.html");
    print().exits(1).says("statement.md:3: no font here has").says("U+0378");
    scratch
        .write("sum/statement.md", "# Sum\n\n\n![](a.jpg)\n")
        .write("sum/a.jpg", b"\xff\xd8\xff\xe0 cut");
    print().exits(2).says("statement.md:4: the image `a.jpg` can't be printed");
    assert!(!scratch.path("a.pdf").exists() && !scratch.path("a.html").exists());
}

#[test]
fn without_typst_a_page_is_still_made_and_a_pdf_says_what_to_install() {
    let scratch = Scratch::with_sum();
    let judge = |line| {
        let mut command = scratch.command();
        command.env("PATH", scratch.path("nothing"));
        Outcome::of(command, line)
    };
    judge("statement sum --html a.html").exits(0);
    judge("statement sum --pdf a.pdf").exits(3).says("install Typst 0.14 or later");
    judge("doctor").says("install Typst 0.14 or later");
    scratch.write("sum/statement.md", "# Sum\n\n![](a.pdf)\n").write("sum/a.pdf", "%PDF-1.4");
    judge("statement sum --html b.html").exits(1).says("statement.md:3: the image `a.pdf`");
}

#[test]
fn wrong_usage_is_refused_before_any_work() {
    let scratch = Scratch::with_sum();
    scratch.write("bare/1.in", "1\n").write("bare/1.ans", "1\n");
    for (line, words) in [
        ("sum", "--pdf"),
        ("sum --pdf a --html ./a", "the same file"),
        ("sum --html sum", "that is a folder"),
        ("sum --html a --language klingon", "a language's code"),
        ("sum nosuch --html a", "nosuch"),
        ("sum bare --html a", "there is no statement"),
    ] {
        scratch.judge(&format!("statement {line}")).exits(2).says(words);
        assert!(!scratch.path("a").exists(), "{line}");
    }
}
