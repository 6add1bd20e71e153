//! A statement reads nothing outside its problem, runs nothing, and stays text.

use std::os::unix::fs::symlink;

use super::{GIF, can_print, has_in_order, kattis, page, text_of_pdf};
use crate::support::Scratch;

/// They lie in the problem's own set, where its other files' links may lead.
fn add_decoys(scratch: &Scratch, beside_statement: &str) {
    scratch.write("judge.toml", "").write("decoy.tex", "DECOY").write("decoy.gif", GIF);
    for name in ["decoy.tex", "decoy.gif"] {
        symlink(scratch.path(name), scratch.path(beside_statement).join(format!("link-{name}")))
            .unwrap();
    }
    symlink(scratch.root(), scratch.path(beside_statement).join("up")).unwrap();
}

/// Each of the first `lines` is refused, and with `--force` no decoy gets in.
#[track_caller]
fn refuses(scratch: &Scratch, problem: &str, file: &str, lines: usize) {
    let outcome = scratch.judge(&format!("statement {problem} -v --html a.html"));
    for line in 1..=lines {
        outcome.exits(1).says(&format!("{file}:{line}: "));
    }
    let html = page(scratch, &format!("{problem} --force"));
    assert!(!html.contains("DECOY") && !html.contains("<img"), "{html}");
    if can_print() {
        scratch.judge(&format!("statement {problem} --force --pdf a.pdf")).exits(0);
        assert!(!text_of_pdf(scratch, "a.pdf").contains("DECOY"));
        let pdf = std::fs::read(scratch.path("a.pdf")).unwrap();
        assert!(!String::from_utf8_lossy(&pdf).replace(' ', "").contains("/Subtype/Image"));
    }
}

#[test]
fn latex_reads_no_outside_file_and_runs_nothing() {
    let scratch = kattis("");
    add_decoys(&scratch, "k/problem_statement");
    let root = scratch.root().display();
    let lines = [
        r"\input{../../decoy}".to_owned(),
        format!(r"\input {root}/decoy.tex"),
        r"\include{link-decoy}".to_owned(),
        r"\lstinputlisting{up/decoy.tex}".to_owned(),
        r"\verbatiminput{k/../../decoy.tex}".to_owned(),
        r"\includegraphics{link-decoy}".to_owned(),
        format!(r"\graphicspath{{{{../../}}{{{root}/}}}}\includegraphics{{decoy.gif}}"),
        r"\def\far{../..}\illustration{0.3}{\far/decoy}{}".to_owned(),
        format!(r"\immediate\write18{{touch {root}/ran}}"),
        format!(r#"\input{{|"touch {root}/ran"}}"#),
        r"\exmpfile{../../decoy.tex}{link-decoy.tex}".to_owned(),
    ];
    scratch.write("k/problem_statement/problem.en.tex", lines.join("\n"));
    refuses(&scratch, "k", "problem.en.tex", lines.len());
    assert!(!scratch.path("ran").exists());
}

#[test]
fn markdown_and_its_drawings_read_no_outside_file() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/pictures/keep", "");
    add_decoys(&scratch, "sum/pictures");
    let root = scratch.root().display();
    let svg = |inside: &str| format!("<svg xmlns='http://www.w3.org/2000/svg'>{inside}</svg>");
    scratch.write("sum/refers.svg", svg(&format!("<image href='{root}/decoy.gif'/>")));
    let entity = format!("<!DOCTYPE svg [<!ENTITY e SYSTEM '{root}/decoy.tex'>]>");
    scratch.write("sum/entity.svg", entity + &svg("<text>&e;</text>"));
    scratch.write("sum/deep.svg", svg(&"<g><!-- </g> -->".repeat(50_000)));
    let lines = [
        "![](../decoy.gif)".to_owned(),
        "![](%2e%2e/decoy.gif)".to_owned(),
        format!("![]({root}/decoy.gif)"),
        format!("a <img src='file://{root}/decoy.gif'>"),
        "![](pictures/link-decoy.gif)".to_owned(),
        "![](pictures/up/decoy.gif)".to_owned(),
        "![](refers.svg)".to_owned(),
        "![](entity.svg)".to_owned(),
        "![](deep.svg)".to_owned(),
    ];
    scratch.write("sum/statement.md", lines.join("\n"));
    refuses(&scratch, "sum", "statement.md", lines.len());

    symlink("../decoy.tex", scratch.path("sum/statement.de.md")).unwrap();
    let outcome = scratch.judge("statement sum --language de --force --html -");
    outcome.exits(2).says("lies outside the problem").never_says("DECOY");
}

#[test]
fn text_stays_text_in_a_page_and_in_typst() {
    let scratch = Scratch::with_sum();
    let typst = r#"")] #read("main.typ") #panic() @x // = a"#;
    let script = "<script>alert(1)</script>";
    let statement = format!(
        "# {typst}\n\n{typst}\n\n{script}\n\n`{typst}` $\\text{{\")]\\#panic()}}$ \
         [a](javascript:b) [c](<https://example.org/\")#panic()>) <b onclick=\"d()\">e</b>\n\n\
         ```\n{typst}\\\n```\n\n![\"><script>](dot.gif)\n"
    );
    scratch.write("sum/statement.md", statement).write("sum/dot.gif", GIF);
    scratch.test("sum", "sample/1", format!("{typst}\\\n"), format!("</pre>{script}\n"));
    let html = page(&scratch, &format!("sum --title '{script}'"));
    assert!(
        !["<script", "javascript:", "onclick", "org/\""].iter().any(|it| html.contains(it)),
        "{html}"
    );
    assert_eq!(html.matches("&lt;script&gt;alert(1)").count(), 3);
    if can_print() {
        scratch.judge(&format!("statement sum --title '{typst}' --pdf a.pdf")).exits(0);
        has_in_order(
            &text_of_pdf(&scratch, "a.pdf"),
            &[typst, typst, script, typst, "#panic()", typst, typst],
        );
    }
}
