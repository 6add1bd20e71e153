use std::path::Path;

use proptest::prelude::*;

use super::markdown::{self, Lines};
use super::to_markdown::to_markdown;
use super::tree::{Kind, Node, plain_text, visit};
use super::{Audience, Document, Parsed, Words, choose, formula, tex};
use crate::model::{Markup, Problem, Statement, Statements, Test};

fn latex(source: &str) -> Parsed {
    tex::parse(source.to_owned(), Path::new("a.tex"), Words::of("en"), None)
}

fn marked(source: &str) -> Parsed {
    markdown::parse(Lines::of(source), Path::new("a.md"), false)
}

fn for_site(parsed: &Parsed) -> String {
    to_markdown(&parsed.body, Audience::Site)
}

/// Each one's line and message.
fn faults(parsed: Parsed) -> Vec<String> {
    let findings = parsed.faults.into_findings(&Problem::default());
    findings.iter().map(|it| format!("{}: {}", it.line.unwrap(), it.message)).collect()
}

fn is_tidy(node: &Node) -> bool {
    let all_are = |is_it: fn(&Kind) -> bool| {
        node.children().iter().all(|it| matches!(it, Node::Element(kind, _) if is_it(kind)))
    };
    let holds = match node {
        Node::Gap | Node::Reference(..) => false,
        Node::Element(Kind::List(_), _) => all_are(|it| *it == Kind::Item),
        Node::Element(Kind::Table { .. }, _) => all_are(|it| *it == Kind::Row),
        Node::Element(Kind::Row, _) => all_are(|it| matches!(it, Kind::Cell(_))),
        _ => true,
    };
    holds && node.children().iter().all(is_tidy)
}

#[test]
fn macros_are_written_out_in_text_and_in_formulas() {
    let parsed = latex(
        r"\newcommand{\most}{10^5} \newcommand\range[2][1]{$#1\le#2\le\most$} \def\who{Ina}
\newenvironment{hint}{\textbf{Hint:} }{\par}
\who{} has \range{n} and \range[0]{k}. \begin{hint}\SI{3}{\centi\metre}, Erd\H{o}s\end{hint}",
    );
    let expected =
        "Ina has $1\\le n\\le10^5$ and $0\\le k\\le10^5$. **Hint**: 3\u{202f}cm, Erdős\n";
    assert_eq!(for_site(&parsed), expected);
    assert_eq!(faults(parsed), [""; 0]);
    let defined = marked("$\\gdef\\half#1{\\frac{#1}{2}}$Print $\\half n$.");
    assert_eq!(for_site(&defined), "Print $\\frac{n}{2}$.\n");
}

#[test]
fn references_get_the_numbers_of_what_they_name() {
    let text = for_site(&latex(
        r"See \ref{b}, \eqref{e} and \ref{i}.
\begin{figure}\caption{A}\end{figure} \begin{figure}\caption{B}\label{b}\end{figure}
\begin{equation}x\label{e}\end{equation}
\begin{enumerate}[start=4]\item y\label{i}\end{enumerate}",
    ));
    assert_eq!(
        text,
        "See 2, (1) and 4.\n\nFigure 1: A\n\nFigure 2: B\n\n$$x\\qquad(1)$$\n\n4. y\n"
    );
}

#[test]
fn a_table_keeps_its_cells_in_their_columns() {
    let expected = "| a |  | b |\n| --- | --- | --- |\n| 1 | $\\vert x\\vert$ | 3 |\n";
    let from_latex =
        r"\begin{tabular}{|l|c|r|}\multicolumn{2}{c}{a} & b\\ 1 & $|x|$ & 3\\ \hline\end{tabular}";
    let from_html = "<table><tr><td colspan=2>a<td>b<tr><td>1<td>$|x|$<td>3</table>";
    assert_eq!(for_site(&latex(from_latex)), expected);
    assert_eq!(for_site(&marked(from_html)), expected);
    assert_eq!(for_site(&marked("| a | | b |\n|-|-|-|\n| 1 | $|x|$ | 3 |")), expected);
}

#[test]
fn a_tall_cell_takes_the_place_of_the_empty_ones_below_it() {
    let parsed = latex(r"\begin{tabular}{ll}\multirow{2}{*}{a} & b\\ & c\\ d & e\end{tabular}");
    let (cells, _) = super::grid::layout(parsed.body[0].children());
    let places = Vec::from_iter(cells.iter().map(|it| (it.row, it.column, it.cell.rows)));
    assert_eq!(places, [(0, 0, 2), (0, 1, 1), (1, 1, 1), (2, 0, 1), (2, 1, 1)]);
}

#[test]
fn formulas_are_found_as_sites_find_them() {
    for (source, expected) in [
        ("$ n $ costs $5 or $6", "$n$ costs \\$5 or \\$6\n"),
        ("$$\na\n- b\n=\nc\n$$", "$$a - b = c$$\n"),
        (r"$\text{if $x$ is}$", "$\\text{if }x\\text{ is}$\n"),
        ("\\begin{gather}\na\n\\end{gather}", "$$\\begin{gather} a \\end{gather}$$\n"),
        ("```\n$ a $\n```", "```\n$ a $\n```\n"),
        ("a<b and c>d, <i>e</i> <u>", "a&lt;b and c>d, *e* &lt;u>\n"),
    ] {
        assert_eq!(for_site(&marked(source)), expected, "{source}");
    }
}

#[test]
fn commands_that_the_converter_lacks_are_supplied() {
    for tex in [
        r"\sum_{\substack{i\\j}} \boxed{x} \tag{1}",
        r"\textcolor{red}{x} \mbox{if} \t{a_b} 5%",
        r"\begin{split} a &= b \end{split}",
        r"a &= b \\ c &= d",
    ] {
        assert!(formula::to_mathml(tex, true).is_ok(), "{tex}");
    }
    assert!(formula::to_mathml(&format!("{}x{}", "x^{".repeat(50), "}".repeat(50)), true).is_err());
}

#[test]
fn what_never_ends_is_named_at_its_line() {
    for (source, words) in [
        ("\n\\def\\a{\\a}\\a", "2: macros and included files nest"),
        ("\n\\def\\a{\\a x}$\\a$", "2: macros and included files nest"),
        ("\n\\def\\a#1{\\a{#1#1}}\\a{x}", "2: macros and included files nest"),
        ("\n$x\n\ny", "2: this formula never ends"),
        ("\n\\label{x", "2: this command's argument never ends"),
        ("\n\\begin{verbatim}x", "2: this never ends"),
        ("\n\\begin{itemize}", "2: \\begin{itemize} never ends"),
        (&"\\emph{".repeat(1000), "1: groups nest more than 40 deep"),
    ] {
        let faults = faults(latex(source));
        assert!(faults[0].starts_with(words), "{source}: {faults:?}");
    }
    assert!(faults(marked(&"> ".repeat(1000)))[0].contains("more than 40 deep"));
}

#[test]
fn markdown_for_a_site_has_no_title_or_samples_and_names_its_images() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("problem.tex");
    let source = r"\begin{problem}{Sum}{in}{out}{1 s}{1 MB} Add $a$. \includegraphics{my map}
        \Example\begin{example}\exmp{1 2}{3}\end{example}\Note Easy.\end{problem}";
    std::fs::write(&path, source).unwrap();
    std::fs::write(folder.path().join("my map.svg"), "<svg/>").unwrap();
    let all = vec![Statement { language: None, path, markup: Markup::Latex, title: None }];
    let mut problem = Problem {
        root: folder.path().into(),
        statements: Statements { all, ..Statements::default() },
        ..Problem::default()
    };
    let document = Document::read(&problem, &choose(&problem, None, true).unwrap()).unwrap();
    assert!(document.to_markdown(&problem).contains("```\n1 2\n```"), "no test is a sample");
    problem.tests.push(Test { sample: true, ..Test::default() });
    assert_eq!(document.to_markdown(&problem), "Add $a$. ![](my-map.svg)\n\n## Notes\n\nEasy.\n");
    assert_eq!((&*document.images[0].name, &*plain_text(&document.title)), ("my-map.svg", "Sum"));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn broken_latex_gives_a_tidy_tree_that_lacks_no_text(
        source in r"(\\(begin|end)\{(tabular\}\{ll|itemize|center)\}|\\(item|emph|bf|footnote|caption|\\) |[{}&\n 李]){0,40}",
    ) {
        let body = latex(&source).body;
        prop_assert!(body.iter().all(|it| it.is_block() && is_tidy(it)));
        prop_assert_eq!(plain_text(&body).matches('李').count(), source.matches('李').count());
    }

    #[test]
    fn any_macros_end(source in r"(\\def\\a#1|\\newcommand\\b\[1\]|\\let|\\a|\\b|#1|[{}$\[\]é%\n]){0,14}") {
        prop_assert!(latex(&source).body.iter().all(is_tidy));
    }

    #[test]
    fn broken_markdown_gives_a_tidy_tree_that_lacks_no_text(
        source in r"(</?(b|p|ul|li|table|tr|td|pre|h2)>|\n\n|- |&amp;|[*`<>&\n 李]){0,40}",
    ) {
        let body = marked(&source).body;
        prop_assert!(body.iter().all(|it| it.is_block() && is_tidy(it)));
        prop_assert_eq!(plain_text(&body).matches('李').count(), source.matches('李').count());
    }

    #[test]
    fn dollars_lose_no_letter(source in r"(\\|\$|\$\$|[{}|é\n ]){0,30}") {
        let mut letters = 0;
        visit(&mut marked(&source).body, &mut |node| match node {
            Node::Text(text) => letters += text.matches('é').count(),
            Node::Formula(it) => letters += formula::standard(&it.tex).matches('é').count(),
            _ => {}
        });
        prop_assert_eq!(letters, source.matches('é').count());
    }

    #[test]
    fn text_stays_text_in_markdown(text in r"[!-~]([ -~]{0,20}[!-~])?") {
        let written = to_markdown(&[Node::text(&text)], Audience::Site);
        prop_assert_eq!(plain_text(&marked(&written).body), text);
    }
}
