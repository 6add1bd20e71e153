//! A LaTeX statement as Markdown. Of a command that it doesn't know, the arguments are kept.

use super::latex;
use super::tex_layout::{
    CELL, ITEM, ROW, Shape, accented, code_block, escaped, formula, math, word,
};

/// Deeper groups lose their style.
const DEEPEST: usize = 64;

/// With its formulas as plain text.
pub fn to_markdown(source: &str) -> String {
    convert(source, formula)
}

/// With its formulas as LaTeX between dollar signs.
pub fn to_markdown_with_math(source: &str) -> String {
    convert(source, math)
}

fn convert(source: &str, formula: fn(&str, bool) -> String) -> String {
    let source = source.replace([CELL, ITEM, ROW], "\u{fffd}");
    let body = source.split_once("\\begin{document}").map_or(&*source, |(_, body)| body);
    let mut tex = Tex { rest: body, text: String::new(), open: Vec::new(), too_deep: 0, formula };
    while let Some(next) = tex.take() {
        tex.character(next);
    }
    while !tex.open.is_empty() {
        tex.close();
    }
    tex.text.replace([CELL, ITEM, ROW], " ")
}

struct Tex<'a> {
    rest: &'a str,
    /// That of the innermost group.
    text: String,
    /// Each open group or environment, with the text before it.
    open: Vec<(Shape, String)>,
    too_deep: usize,
    formula: fn(&str, bool) -> String,
}

impl<'a> Tex<'a> {
    fn take(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.rest = &self.rest[next.len_utf8()..];
        Some(next)
    }

    fn eat(&mut self, start: &str) -> bool {
        self.rest.strip_prefix(start).map(|rest| self.rest = rest).is_some()
    }

    fn until(&mut self, end: &str) -> &'a str {
        let (inside, rest) = self.rest.split_once(end).unwrap_or((self.rest, ""));
        self.rest = rest;
        inside
    }

    fn option(&mut self) -> &'a str {
        if self.eat("[") { self.until("]") } else { "" }
    }

    /// The next group in braces, as it is written.
    fn argument(&mut self) -> &'a str {
        self.option();
        self.rest = self.rest.trim_start();
        if !self.eat("{") {
            return "";
        }
        let (start, mut depth) = (self.rest, 1);
        while let Some(next) = self.take() {
            match next {
                '\\' => drop(self.take()),
                '{' => depth += 1,
                '}' if depth == 1 => return &start[..start.len() - self.rest.len() - 1],
                '}' => depth -= 1,
                _ => {}
            }
        }
        start
    }

    fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.argument();
        }
    }

    fn begin(&mut self, shape: Shape) {
        match self.open.len() {
            DEEPEST => self.too_deep += 1,
            _ => self.open.push((shape, std::mem::take(&mut self.text))),
        }
    }

    fn close(&mut self) {
        if self.too_deep > 0 {
            self.too_deep -= 1;
        } else if let Some((shape, before)) = self.open.pop() {
            self.text = before + &shape.around(&self.text);
        }
    }

    fn space(&mut self) {
        if !self.text.ends_with([' ', '\n']) {
            self.text.push(' ');
        }
    }

    fn character(&mut self, next: char) {
        match next {
            '\\' => self.command(),
            '{' => self.begin(Shape::Plain),
            '}' => self.close(),
            '%' => {
                self.until("\n");
                self.rest = self.rest.trim_start_matches([' ', '\t']);
                self.text += if self.rest.starts_with('\n') { "\n\n" } else { "" };
            }
            '\n' if self.rest.trim_start_matches([' ', '\t']).starts_with('\n') => {
                self.text += "\n\n";
            }
            ' ' | '\t' | '\n' | '~' => self.space(),
            '$' if self.eat("$") => self.formula("$$", true),
            '$' => self.formula("$", false),
            '&' => self.text.push(CELL),
            '-' if self.eat("--") => self.text.push('—'),
            '-' if self.eat("-") => self.text.push('–'),
            '`' if self.eat("`") => self.text.push('“'),
            '`' => self.text.push('‘'),
            '\'' if self.eat("'") => self.text.push('”'),
            '<' if self.eat("<") => self.text.push('«'),
            '>' if self.eat(">") => self.text.push('»'),
            other => self.text += &escaped(&other.to_string()),
        }
    }

    fn formula(&mut self, end: &str, is_display: bool) {
        let source = self.until(end);
        self.text += &(self.formula)(source, is_display);
    }

    fn command(&mut self) {
        let letters = self.rest.bytes().take_while(u8::is_ascii_alphabetic).count();
        if letters == 0 {
            return self.sign();
        }
        let (name, rest) = self.rest.split_at(letters);
        self.rest = rest.strip_prefix('*').unwrap_or(rest);
        match name {
            "begin" => self.environment(),
            "end" => {
                self.argument();
                self.close();
            }
            "item" => {
                let label = escaped(self.option());
                self.text += &format!("{ITEM}{label}");
            }
            "verb" => {
                let code = self.take().map_or("", |end| self.until(&end.to_string()));
                self.text += &Shape::Code.around(&escaped(code));
            }
            "includegraphics" => {
                let file = escaped(self.argument());
                self.text += &format!("\\[image: {file}\\]");
            }
            "label" | "vspace" | "hspace" | "cline" | "color" | "textcolor" | "href" => {
                self.skip_arguments(1);
            }
            "newcommand" | "renewcommand" | "setlength" | "multicolumn" | "exmp" | "exmpfile" => {
                self.skip_arguments(2);
            }
            "illustration" => self.skip_arguments(3),
            // Polygon's heading for the samples, which are shown after the statement.
            "Example" | "Examples" => {}
            _ => self.other(name),
        }
    }

    fn other(&mut self, name: &str) {
        if let Some(shape) = Shape::of_command(name) {
            self.option();
            self.rest = self.rest.trim_start();
            if self.eat("{") {
                self.begin(shape);
            }
        } else if let (Some(shape), Some((open @ Shape::Plain, _))) =
            (Shape::of_switch(name), self.open.last_mut())
        {
            *open = shape;
            self.rest = self.rest.trim_start();
        } else if let Some(text) = word(name).or_else(|| Some(escaped(&latex::symbol(name)?))) {
            self.text += &text;
        }
    }

    fn sign(&mut self) {
        match self.take() {
            Some('\\') => {
                self.option();
                let in_table = matches!(self.open.last(), Some((Shape::Table, _)));
                self.text += &if in_table { ROW.to_string() } else { "  \n".to_owned() };
            }
            Some('(') => self.formula("\\)", false),
            Some('[') => self.formula("\\]", true),
            Some(' ' | ',' | ';' | ':' | '\n') => self.space(),
            Some('-' | '/' | '!' | '@') | None => {}
            Some(accent @ ('\'' | '`' | '^' | '"' | '~')) => {
                let letter = match self.rest.starts_with('{') {
                    true => self.argument().trim_start_matches('\\').to_owned(),
                    false => String::from_iter(self.take()),
                };
                self.text += &escaped(&accented(&letter, accent));
            }
            Some(other) => self.text += &escaped(&other.to_string()),
        }
    }

    fn environment(&mut self) {
        let name = self.argument();
        let end = format!("\\end{{{name}}}");
        self.option();
        let (shape, arguments) = match name.trim_end_matches('*') {
            "verbatim" | "Verbatim" | "lstlisting" => {
                let code = self.until(&end);
                return self.text += &code_block(code);
            }
            "equation" | "align" | "displaymath" | "gather" => return self.formula(&end, true),
            "tikzpicture" => {
                self.until(&end);
                return self.text += "\\[image\\]";
            }
            "comment" => {
                self.until(&end);
                return;
            }
            "itemize" | "description" | "shortitems" => (Shape::List("- "), 0),
            "enumerate" | "shortnums" => (Shape::List("1. "), 0),
            "tabular" => (Shape::Table, 1),
            "minipage" => (Shape::Block, 1),
            "wrapfigure" => (Shape::Block, 2),
            // Polygon's: the title, the two files and the two limits.
            "problem" => (Shape::Block, 5),
            _ => (Shape::Block, 0),
        };
        self.skip_arguments(arguments);
        self.begin(shape);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::report::statement::prose;

    fn shown(source: &str) -> String {
        let lines = prose::render(&to_markdown(source), "Sum", 60, false);
        lines.iter().map(|line| format!("{line}\n")).collect()
    }

    #[test]
    fn common_commands_are_readable() {
        let source = r"\problemname{Sum} % a remark
Add \emph{two }numbers, 100\% of them --- ``all'' * {\bf (bold)}ly: \texttt{a\_b}, $n \le 10^5$.

\section*{Input}
\begin{itemize}
  \item one
  \begin{enumerate} \item inner \item next \end{enumerate}
  \item two
\end{itemize}
\begin{tabular}{|l|l|} \hline Group & Points \\ \hline 1 & $|x|$ \\ \hline \end{tabular}
\begin{verbatim}
50% {x}
\end{verbatim}";
        let text = shown(source);
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let expected = "Add two numbers, 100% of them — “all” * (bold)ly: `a_b`, n ≤ 10⁵. Input \
                        • one 1. inner 2. next • two Group Points ───── ────── 1 |x| 50% {x}";
        assert_eq!(words, expected, "{text}");
    }

    #[test]
    fn polygons_frame_is_left_out() {
        let source = r"\begin{problem}{Sum}{standard input}{standard output}{1 second}{256 MB}
Add. \InputFile Two. \Examples \begin{example}\exmp{1 2}{3}\end{example}\end{problem}";
        assert_eq!(shown(source), "Add.\n\nInput\n\nTwo.\n");
    }

    #[test]
    fn deep_nesting_keeps_the_text() {
        assert_eq!(shown(&format!("{}deep", "{".repeat(100_000))), "deep\n");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn broken_latex_is_shown_without_control_characters(
            source in r#"(\\(begin\{(tabular|itemize)\}|end|item|verb|emph|label|"|\[)?|[{}$&%\[\n\x1b é]){0,30}"#,
        ) {
            prop_assert!(!shown(&source).contains(|it: char| it.is_control() && it != '\n'));
        }
    }
}
