use proptest::prelude::*;

use super::*;

/// The statements that matter and do something, in their one spelling.
fn doings(file: &str, source: &str) -> String {
    let skeleton = Skeleton::of([(source, Grammar::of_file(file).unwrap())]);
    let (live, streams) = (skeleton.live(&|_| false), skeleton.stream_code());
    let kept = skeleton.statements.iter().enumerate().filter(|(at, it)| {
        live[*at] && !streams[*at] && matches!(it.role, Role::Plain | Role::Loop | Role::Branch)
    });
    Vec::from_iter(kept.map(|(_, it)| String::from_iter(it.words.iter().map(|it| it.text))))
        .join(" ")
}

#[test]
fn every_language_spells_a_counting_loop_one_way() {
    let sources = [
        ("a.c", "int main() { int s = 0, i; for (i = 0; 9 > i; ++i) s = s + i; f(s); }"),
        ("a.cpp", "int main() { long long s{0}; int i = 0; while (i < 9) { s += i; i++; } f(s); }"),
        (
            "a.java",
            "class A { @SuppressWarnings(\"x\") static void main(String[] a) { int s = 0; for (int i = 0; i < 9; i++) { s += i; } f(s); } }",
        ),
        (
            "a.cs",
            "using System; namespace N { class A { static void Main() { var s = 0; for (var i = 0; i < 9; i++) s += i; f(s); } } }",
        ),
        ("a.js", "let s = 0\nfor (let i = 0; i < 9; i++) {\n s += i\n}\nf(s)"),
        (
            "a.go",
            "package main\nfunc main() {\n var s int = 0\n for i := 0; i < 9; i++ {\n s += i\n }\n f(s)\n}",
        ),
        ("a.kt", "fun main() {\n var s: Int = 0\n for (i in 0 until 9) s += i\n f(s)\n}"),
        ("a.rs", "fn main() { let mut s: u64 = 0; for i in 0..9 { s += i; } f(s); }"),
        ("a.py", "'''About.'''\ns = 0\nfor i in range(9): s += i\nf(s)"),
    ];
    for (file, source) in sources {
        assert_eq!(
            doings(file, source).replace("{0}", "0"),
            "s=0 i=0 i<9 s+=i i+=1 f(s)",
            "{file}"
        );
    }
}

#[test]
fn what_has_no_effect_is_left_out() {
    let source = "#define MAX(a, b) (a > b ? a : b)\nint helper(int x);\nint n, idle = 3;\n\
        struct Tree { void add(int x) { g(x); } };\nint unused() { n = 5; return helper(1); }\n\
        int helper(int x) { return x; puts(\"never\"); }\n\
        int main() { int k = 0; k++; for (int i = 0; i < 9; i++) { int t = i * i; } if (0) { h(); } list.add(helper(n)); }";
    assert_eq!(doings("a.cpp", source), "returnx list.add(helper(n))");
    let python = "def bump():\n    global n\n    n = n + 1\ndef spare():\n    print(1)\nn = 0\nbump()\nprint(n)";
    assert_eq!(doings("a.py", python), "globaln n+=1 n=0 bump() print(n)");
    let java = "class Main { static class In { BufferedReader r; int nextInt() { return Integer.parseInt(r.readLine()); } }\n\
        public static void main(String[] a) { f(new In().nextInt()); } }";
    assert_eq!(doings("A.java", java), "f(newIn().nextInt())");
}

#[test]
fn a_callback_has_statements_and_a_stray_quote_costs_one_line() {
    let script =
        "input.on('line', (line) => {\n const { a } = JSON.parse(line)\n out(`${a}\n`)\n})";
    assert_eq!(doings("a.js", script), "a=JSON.parse(line) out(`${a}\n`)");
    assert!(doings("a.c", "int main() { puts(\"open);\n f(1);\n g(2); }").ends_with(" g(2)"));
    assert!(doings("a.py", "x = f(1\ndef g():\n    return 2\ng()").ends_with(" return2 g()"));
}

const PIECES: &str = r##"(if |for |while |else |do |def |class |struct |let |int |fn |case |return |in |range|#define |operator|template|x|y |1|"|'|`|\+\+|:=|=>|\.\.|//|/\*|[=<>(){}\[\];:,.@#!*\\ \n\té]){0,50}"##;

proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 1000, ..crate::seeded() })]

    #[test]
    fn any_text_has_a_skeleton(source in PIECES, file in r"a\.(c|java|js|go|kt|rs|py|rb|hs)") {
        let skeleton = Skeleton::of([(&*source, Grammar::of_file(&file).unwrap())]);
        prop_assert_eq!(skeleton.live(&|_| false).len(), skeleton.stream_code().len());
        for (at, statement) in skeleton.statements.iter().enumerate() {
            prop_assert!(statement.parent < Some(at) && statement.owner <= statement.parent);
            prop_assert!(statement.lines.0 <= statement.lines.1 && statement.lines.1 as usize <= source.split('\n').count());
        }
    }
}
