//! Ordinary hand-ins keep their marks, however their authors laid them out.

mod data;
mod drivers;
mod encodings;
mod names;
mod projects;
mod unread;

use crate::support::{Outcome, Scratch};

const SUM_PY: &str = "print(sum(map(int, input().split())))\n";
const ADD_C: &str = "int add(int a, int b) { return a + b; }\n";

/// A C program that prints `add` of its input, after these lines.
fn calling_add(start: &str) -> String {
    let main = "int main(void) { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", add(a, b)); }";
    format!("#include <stdio.h>\n{start}\n{main}\n")
}

/// The problem `sum`, and these files in `class/`.
fn class(files: &[(&str, impl AsRef<[u8]>)]) -> Scratch {
    let scratch = Scratch::with_sum();
    for (name, content) in files {
        scratch.write(format!("class/{name}"), content);
    }
    scratch
}

fn grade(scratch: &Scratch) -> Outcome {
    scratch.json("grade class --problem sum --layout by-contestant")
}
