//! `judge statement`, with the real typesetter in the real sandbox.

mod confined;
mod faults;
mod formats;
mod printing;

use crate::support::{Scratch, have};

const SVG: &str = "<svg xmlns='http://www.w3.org/2000/svg' width='40' height='20'><rect width='40' height='20'/></svg>";
/// One black pixel.
const GIF: &[u8] =
    b"GIF89a\x01\0\x01\0\x80\0\0\0\0\0\xff\xff\xff,\0\0\0\0\x01\0\x01\0\0\x02\x02D\x01\0;";

fn can_print() -> bool {
    have("typst") && have("pdftotext")
}

/// With one space between any two words.
fn text_of_pdf(scratch: &Scratch, name: &str) -> String {
    let output = scratch.command_of("pdftotext").args(["-layout", name, "-"]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The page's body, for these arguments.
#[track_caller]
fn page(scratch: &Scratch, arguments: &str) -> String {
    let outcome = scratch.judge(&format!("statement {arguments} --html -"));
    outcome.exits(0).stdout.split_once("<body>").unwrap().1.to_owned()
}

#[track_caller]
fn has_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest =
            rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in its place:\n{text}")).1;
    }
}

/// The Kattis package `k`, with this statement in English.
fn kattis(latex: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("k/problem.yaml", "name: Sum\n").write("k/.timelimit", "3\n");
    scratch.write("k/problem_statement/problem.en.tex", latex);
    for (name, text) in [
        ("sample/1.in", "1 2\n"),
        ("sample/1.ans", "3\n"),
        ("secret/1.in", "20 22\n"),
        ("secret/1.ans", "42\n"),
    ] {
        scratch.write(format!("k/data/{name}"), text);
    }
    scratch
}
