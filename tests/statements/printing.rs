//! What a page and a PDF hold.

use std::fs::read;
use std::path::Path;

use super::{GIF, SVG, can_print, has_in_order, kattis, page, text_of_pdf};
use crate::support::{Outcome, Scratch, available, repository};

const RICH: &str = r#"# Sum

Add $a_i \le 10^{9}$ to *two* numbers.[^note]

$$\sum_{i=1}^n \left\lfloor \frac{a}{b} \right\rfloor \bmod \binom nk = \begin{cases} \sqrt[3]x & \text{if odd} \\ \hat y \end{cases}$$

$$\begin{aligned} \overline{a} &= \begin{pmatrix} 1 & 2 \end{pmatrix} \\ \boxed{b} &\xrightarrow{c} \underbrace{d}_e \Big| \cancel{f} \end{aligned}$$

![A map of it](map.svg "50%") ![](pixel.gif)

| Group | Points |
| --- | --: |
| small | 40 |

1. First
   - inner

> Quoted

[^note]: A remark.
"#;

#[test]
fn a_statement_has_its_formulas_images_limits_and_samples_in_both_forms() {
    let scratch = Scratch::with_sum();
    scratch.write("sum/statement.md", RICH).write("sum/map.svg", SVG).write("sum/pixel.gif", GIF);
    let html = page(&scratch, "sum");
    let images = ["src=\"data:image/svg+xml;base64,", "src=\"data:image/gif;base64,"];
    has_in_order(
        &html,
        &["<h1>Sum</h1>", "Time limit: 2 s", "512 MiB", "<msub>", "<mfrac>", images[0], images[1]],
    );
    has_in_order(
        &html,
        &["small", "Sample input 1", "1 2\n", "Sample output 1", "3\n", "A remark."],
    );
    assert_eq!((html.matches("Sum").count(), html.contains("20 22")), (1, false));
    if !can_print() {
        return;
    }
    scratch.judge("statement sum --pdf a.pdf").exits(0).says("wrote a.pdf");
    let text = text_of_pdf(&scratch, "a.pdf");
    has_in_order(
        &text,
        &["Sum Time limit: 2 s Memory limit: 512 MiB", "≤ 109 to two", "∑", "small 40"],
    );
    has_in_order(
        &text,
        &["if odd", "inner Quoted", "Sample input 1 Sample output 1 1 2 3", "A remark."],
    );

    std::fs::rename(scratch.path("sum"), scratch.path("moved")).unwrap();
    let mut elsewhere = scratch.command();
    elsewhere.env("TZ", "Asia/Tokyo").env("SOURCE_DATE_EPOCH", "86400");
    Outcome::of(elsewhere, "statement moved --pdf b.pdf").exits(0);
    assert!(read(scratch.path("a.pdf")).unwrap() == read(scratch.path("b.pdf")).unwrap());
}

#[test]
fn a_booklet_letters_its_problems_in_the_order_given() {
    if !can_print() {
        return;
    }
    let scratch = Scratch::with_copy(&repository().join("problems"), "set");
    let problems = "set/sprinkler-layout set/battleship set/creating-an-array";
    scratch
        .judge(&format!("statement {problems} --title 'Cup <1>' --pdf b.pdf --html b.html"))
        .exits(0);
    let titles =
        ["Problem A. Sprinkler Layout", "Problem B. Battleship", "Problem C. Creating an Array"];
    let text = text_of_pdf(&scratch, "b.pdf");
    has_in_order(&text, &["Cup <1> A Sprinkler Layout 1 s, 128 MiB 2 B Battleship"]);
    has_in_order(&text, &titles);
    has_in_order(&scratch.read("b.html"), &[&["<h1>Cup &lt;1&gt;</h1>"][..], &titles].concat());
}

#[test]
fn latex_figures_print_and_a_pdf_image_becomes_an_svg_for_a_page() {
    if !can_print() {
        return;
    }
    let scratch = kattis(
        r"\problemname{Sum}\illustration{0.3}{dot}{By \href{https://example.org}{Ann}}
Text beside it, as in Figure~\ref{map}. \input{more}
\begin{figure}\begin{minipage}{0.4\textwidth}\includegraphics[width=\linewidth]{map}\end{minipage}
\includegraphics[height=1cm]{dot}\caption{The map}\label{map}\end{figure}
\begin{Input}One line.\end{Input} \remainingsamples \section*{Notes} Last.",
    );
    scratch
        .write("k/problem_statement/more.tex", "Included.")
        .write("k/problem_statement/dot.gif", GIF);
    scratch.write("map.typ", "#set page(width: 3cm, height: 2cm)\nDrawn");
    let made = scratch
        .command_of("typst")
        .args(["compile", "--ignore-system-fonts", "map.typ", "k/problem_statement/map.pdf"])
        .status();
    assert!(made.unwrap().success());
    scratch.judge("statement k --pdf k.pdf --html k.html").exits(0);
    let parts =
        ["Time limit: 3 s", "Included.", "Figure 1: The map", "Input", "Sample input 1", "Notes"];
    has_in_order(&text_of_pdf(&scratch, "k.pdf"), &[&parts[..2], &["Drawn"], &parts[2..]].concat());
    has_in_order(
        &scratch.read("k.html"),
        &[&parts[..2], &["data:image/svg+xml"], &parts[2..]].concat(),
    );
}

#[test]
fn cyrillic_and_chinese_are_printed_under_their_own_headings() {
    let fonts = ["/usr/share/fonts/truetype/wqy", "/usr/share/fonts/opentype/noto"];
    if !can_print() || !available("a Chinese font", fonts.iter().any(|it| Path::new(it).exists())) {
        return;
    }
    let scratch = Scratch::with_sum();
    let russian =
        "# Сумма\r\n\r\nДаны два целых числа. Выведите их сумму в единственной строке.\r\n";
    scratch.write("sum/statement.md", encoding_rs::WINDOWS_1251.encode(russian).0);
    scratch.write("sum/statement.ru.md", encoding_rs::WINDOWS_1251.encode(russian).0);
    let chinese = "\u{feff}# 求和\n\n给定两个整数。\n".encode_utf16().flat_map(u16::to_le_bytes);
    scratch.write("sum/statement.zh.md", Vec::from_iter(chinese));
    for (flags, parts) in [
        ("", ["Сумма", "Ограничение по времени: 2 с", "Даны два", "Пример ввода 1"]),
        (
            "--language russian",
            ["Сумма", "Ограничение по времени: 2 с", "Даны два", "Пример ввода 1"],
        ),
        ("--language zh", ["求和", "时间限制", "给定两个整数", "样例输入"]),
    ] {
        scratch.judge(&format!("statement sum {flags} --pdf a.pdf")).exits(0);
        has_in_order(&text_of_pdf(&scratch, "a.pdf"), &parts);
    }
}

#[test]
fn a_long_line_and_a_long_sample_are_printed_whole() {
    if !can_print() {
        return;
    }
    let scratch = Scratch::with_sum();
    scratch.test("sum", "sample/1", format!("{}\n", "x".repeat(500)), "y\n".repeat(200));
    scratch.write("sum/statement.md", format!("# Sum\n\n$${}z$$\n", "z + ".repeat(99)));
    scratch.judge("statement sum --pdf a.pdf").exits(0);
    let text = text_of_pdf(&scratch, "a.pdf");
    let count = |letter| text.matches(letter).count();
    assert_eq!((count("x"), count(" y"), count("𝑧")), (500, 200, 100), "{text}");
}

#[test]
fn a_pdf_is_passed_on_alone_and_refused_elsewhere() {
    let scratch = kattis("");
    scratch.remove("k/problem_statement/problem.en.tex").write("k/problem.pdf", "%PDF-1.4 ours");
    scratch.judge("statement k --pdf a.pdf").exits(0).says("note[ready-pdf]");
    assert_eq!(scratch.read("a.pdf"), "%PDF-1.4 ours");
    for flags in ["--html b", "--title Cup --pdf b"] {
        scratch.judge(&format!("statement k {flags}")).exits(2).says("this statement is a PDF");
        assert!(!scratch.path("b").exists());
    }
}
