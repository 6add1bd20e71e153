//! Sources in Windows code pages.

use encoding_rs::{Encoding, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use super::*;
use crate::support::have;

/// Judges a source, saved in this code page, on a test with this answer.
#[track_caller]
fn prints(name: &str, code_page: &'static Encoding, source: &str, answer: &str) {
    let scratch = Scratch::new();
    scratch.test("p", "1", "\n", answer).write(name, code_page.encode(source).0);
    scratch.json(&format!("run p {name}")).verdicts(&["AC"]);
}

#[test]
fn a_source_that_its_toolchain_refuses_is_converted() {
    prints("a.rs", GBK, "// 计算两个整数的和\nfn main() { println!(\"3\") }", "3");
    if have("python3") {
        prints(
            "a.py",
            WINDOWS_1251,
            "# Программа считает сумму двух чисел\nprint('ответ')",
            "ответ",
        );
    }
    if have("node") {
        prints("a.js", WINDOWS_1252, "console.log('déjà calculé')", "déjà calculé");
    }
    if have("javac") {
        let source =
            "// café\nclass A { public static void main(String[] a) { System.out.print(3); } }";
        prints("A.java", WINDOWS_1252, source, "3");
    }
}

#[test]
fn a_source_that_its_toolchain_takes_keeps_its_bytes() {
    if have("gcc") {
        let source = "#include <stdio.h>\nint main() { // 二つの整数の和の一覧表\n\
                      printf(\"%d\", (int) sizeof \"あ\");\n}";
        prints("a.c", SHIFT_JIS, source, "3");
    }
    if have("python3") {
        prints("a.py", WINDOWS_1251, "# coding: cp1251\nprint(len('ответ'))", "5");
    }
}
