//! Where each format keeps its statements, limits and samples.

use super::{GIF, has_in_order, kattis, page};
use crate::support::{Scratch, have};

const CURRENT: &str = "problem_format_version: 2025-09\nname: {en: Sum, sv: Summa}\n";

#[test]
fn kattis_has_languages_constants_and_samples_that_are_only_shown() {
    let scratch = kattis(r"\problemname{} Up to $\constant{most}$ or {{most}}.");
    std::fs::rename(scratch.path("k/problem_statement"), scratch.path("k/statement")).unwrap();
    scratch.write(
        "k/problem.yaml",
        format!("{CURRENT}limits: {{time_limit: 3}}\nconstants: {{most: 77}}\n"),
    );
    scratch.write("k/statement/problem.sv.md", "Högst {{most}}.\n\n{{nextsample}}\n\n# Slut\n");
    scratch.write("k/data/sample/1.ans.statement", "three\n");
    has_in_order(
        &page(&scratch, "k"),
        &["<h1>Sum</h1>", "<mn>77</mn>", "or 77.", "1 2\n", "three\n"],
    );
    let swedish = ["<h1>Summa</h1>", "Tidsgräns: 3 s", "Högst 77.", "Exempelindata 1", "<h2>Slut"];
    has_in_order(&page(&scratch, "k --language sv"), &swedish);
    scratch.judge("statement k --language de --html a").exits(2).says("choose among en, sv");
}

#[test]
fn an_interactive_sample_is_its_dialogue_and_never_its_input() {
    let scratch = kattis("Guess.");
    scratch.write("k/problem.yaml", "name: Guess\nvalidation: custom interactive\n");
    scratch.write("k/output_validators/judge.py", "").write("k/data/sample/1.in", "hush\n");
    scratch.judge("statement k --html -").exits(0).says("note[hidden-sample]").never_says("hush");
    scratch
        .write("k/data/sample/1.interaction", ">5\n<lower\n")
        .write("k/data/sample/2.interaction", "<go\n");
    let html = page(&scratch, "k");
    has_in_order(
        &html,
        &["Sample interaction 1", "written\">\n5", "read\">\nlower", "interaction 2", "go"],
    );
    assert!(!html.contains("hush"));
}

#[test]
fn a_time_limit_that_is_to_be_derived_is_measured_or_refused() {
    let scratch = kattis("Add.");
    scratch.remove("k/.timelimit");
    scratch.judge("statement k --html a").exits(2).says("no-time-limit");
    assert!(!scratch.path("a").exists());
    has_in_order(&page(&scratch, "k --time-limit 1500ms"), &["Time limit: 1.5 s"]);
    if have("python3") {
        scratch.write("k/submissions/accepted/a.py", "print(sum(map(int, input().split())))\n");
        let outcome = scratch.judge("statement k --html -");
        let limit = outcome.exits(0).stderr.split("the time limit of ").nth(1).unwrap();
        outcome.says(&format!("Time limit: {}<", limit.split(" is derived").next().unwrap()));
    }
}

#[test]
fn polygon_has_sources_or_sections_and_makes_its_samples() {
    if !have("python3") {
        return;
    }
    let scratch = Scratch::new();
    let manifest = r#"<problem short-name="sum">
      <statements><statement language="russian" path="statements/russian/problem.tex" type="application/x-tex"/></statements>
      <judging input-file="sum.in" output-file=""><testset name="tests">
        <time-limit>2500</time-limit><memory-limit>268435456</memory-limit><test-count>1</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" sample="true"/></tests></testset></judging>
      <assets><solutions><solution tag="main"><source path="solutions/a.py" type="python.3"/></solution></solutions></assets>
    </problem>"#;
    scratch.write("p/problem.xml", manifest).write("p/tests/01", "40 2\n");
    scratch.write("p/solutions/a.py", "print(sum(map(int, open('sum.in').read().split())))\n");
    let russian = r"\begin{problem}{Сумма}{sum.in}{стандартный вывод}{2 секунды}{256 мегабайт}
        Сложите <<числа>>~--- \t{a}. \InputFile Два. \Example
        \begin{example}\exmpfile{example.01}{example.01.a}%
        \end{example} \Note Всё. \end{problem}";
    scratch.write("p/statements/russian/problem.tex", russian);
    scratch
        .write("p/statements/russian/example.01", "7 8\n")
        .write("p/statements/russian/example.01.a", "15\n");
    for (name, text) in [("name", "Sum"), ("legend", "Add."), ("input", "Two."), ("notes", "Done.")]
    {
        scratch.write(format!("p/statement-sections/english/{name}.tex"), text);
    }
    let html = page(&scratch, "p");
    has_in_order(
        &html,
        &["<h1>Сумма</h1>", "2.5 с", "Входной файл: sum.in", "«числа»\u{a0}— <code>a</code>"],
    );
    has_in_order(&html, &["Формат входных данных", "7 8\n", "15\n", "Замечание"]);
    assert!(!html.contains("40 2"));
    let english = ["<h1>Sum</h1>", "Add.", "<h2>Input", "40 2\n", "42\n", "<h2>Notes", "Done."];
    has_in_order(&page(&scratch, "p --language en"), &english);
}

#[test]
fn library_checker_has_its_own_marks() {
    let scratch = Scratch::new();
    let info = "title = 'Sum'\ntimelimit = 2.0\n[[tests]]\nname = 'example.in'\nnumber = 1\n[params]\nN_MAX = 500_000\n";
    let task = "## @{keyword.statement}\n\n@{lang.en}\nAdd.\n@{lang.ja}\n足す。\n@{lang.end}\n\n\
                $a\\_i \\le @{param.N_MAX}$\n\n```\n$A$ $B$\n```\n\n@{example.example_00}\nAfter.\n";
    scratch.write("l/info.toml", info).write("l/task.md", task);
    for name in ["checker.cpp", "verifier.cpp", "sol/correct.cpp"] {
        scratch.write(format!("l/{name}"), "int main() {}\n");
    }
    scratch
        .write("l/gen/example_00.in", "1 2\n")
        .write("l/in/example_00.in", "1 2\n")
        .write("l/out/example_00.out", "3\n");
    let html = page(&scratch, "l --language ja");
    has_in_order(
        &html,
        &[
            "<h2>問題文",
            "足す。",
            "<msub>",
            ">×</mo><msup><mn>10</mn><mn>5<",
            "<pre>",
            "<mi>A",
            "入力例 1",
            "After.",
        ],
    );
    assert!(!html.contains("Add.") && !page(&scratch, "l").contains("足す"));
    scratch.write("l/task.md", task.replace("N_MAX", "M"));
    scratch
        .judge("statement l --html a")
        .exits(1)
        .says("task.md:9: `@{param.M}` stands for nothing");
}

#[test]
fn hydro_has_html_and_its_samples_in_the_text() {
    let scratch = Scratch::new();
    let text = "<h2>题目描述</h2><p>求 a<sub>i</sub> &le; 5<center><img src=\"file://a.gif\"></center></p>\n\n\
                ```input1\n1 2\n```\n\n```output1\n3\n```\n";
    scratch.write("h/problem.yaml", "title: 求和\n").write("h/problem_zh.md", text);
    scratch
        .write("h/additional_file/a.gif", GIF)
        .write("h/testdata/1.in", "5 5\n")
        .write("h/testdata/1.out", "10\n");
    let parts = [
        "<h1>求和</h1>",
        "<h2>题目描述",
        "<sub>i</sub> ≤ 5",
        "data:image/gif",
        "样例输入 1",
        "样例输出 1",
    ];
    has_in_order(&page(&scratch, "h"), &parts);
}

#[test]
fn tps_shows_its_public_examples_and_not_the_graders_secret() {
    let scratch = Scratch::new();
    let about = r#"{"name": "sum", "title": "Sum", "type": "Batch", "has_checker": false,
        "time_limit": 1, "memory_limit": 256}"#;
    let subtasks =
        r#"{"subtasks": {"samples": {"index": 0, "score": 0}, "all": {"index": 1, "score": 100}}}"#;
    scratch.write("t/problem.json", about).write("t/subtasks.json", subtasks);
    scratch.write("t/gen/data", "@subtask samples\nmanual 1.in\n@subtask all\nmanual 1.in\n");
    scratch
        .write("t/gen/manual/1.in", "hush\n1 2\n")
        .write("t/grader/cpp/grader.cpp", "int main() {}\n");
    scratch.write("t/statement/index.md", "# Sum\n\nAdd.\n");
    scratch.judge("statement t --html -").exits(0).says("note[hidden-sample]").never_says("hush");
    scratch.write("t/public/examples/01.in", "1 2\n").write("t/public/examples/01.out", "3\n");
    has_in_order(&page(&scratch, "t"), &["Add.", "Sample input 1</b><pre>\n1 2\n", "3\n"]);
}
