//! The Markdown for LaTeX's groups, environments and fixed words.

use super::latex;

/// These stand for `\item`, `&` and `\\` until their list or table ends.
pub const ITEM: char = '\u{1}';
pub const CELL: char = '\u{2}';
pub const ROW: char = '\u{3}';

#[derive(Debug, Clone, Copy)]
pub enum Shape {
    Plain,
    Block,
    Marked(&'static str),
    Code,
    Heading(&'static str),
    List(&'static str),
    Table,
}

impl Shape {
    /// That of a command's argument.
    pub fn of_command(name: &str) -> Option<Self> {
        Some(match name {
            "problemname" => Self::Heading("#"),
            "section" => Self::Heading("##"),
            "subsection" | "subsubsection" | "paragraph" => Self::Heading("###"),
            "emph" | "textit" | "textsl" | "underline" => Self::Marked("*"),
            "textbf" => Self::Marked("**"),
            "sout" => Self::Marked("~~"),
            "texttt" | "t" | "url" => Self::Code,
            "caption" => Self::Block,
            _ => return None,
        })
    }

    /// That of the group in which a command such as `\bf` stands.
    pub fn of_switch(name: &str) -> Option<Self> {
        Some(match name {
            "it" | "em" | "itshape" => Self::Marked("*"),
            "bf" | "bfseries" => Self::Marked("**"),
            "tt" | "ttfamily" => Self::Code,
            _ => return None,
        })
    }

    /// `text` is Markdown already.
    pub fn around(self, text: &str) -> String {
        let core = text.trim();
        match self {
            Self::Plain => text.to_owned(),
            _ if core.is_empty() => text.to_owned(),
            Self::Block => format!("\n\n{core}\n\n"),
            Self::Heading(level) => format!("\n\n{level} {}\n\n", one_line(core)),
            // Markdown's marks work only when they touch a word.
            Self::Marked(mark) => {
                let start = text.find(char::is_alphanumeric).unwrap_or(text.len());
                let (before, rest) = text.split_at(start);
                let words = rest.trim_end_matches(|it: char| !it.is_alphanumeric());
                match words.is_empty() || text.contains(['\n', '`', '*', '$']) {
                    true => text.to_owned(),
                    false => format!("{before}{mark}{words}{mark}{}", &rest[words.len()..]),
                }
            }
            Self::Code if core.contains(['`', '|']) || core.replace("\\$", "").contains('$') => {
                text.to_owned()
            }
            Self::Code => format!("`{}`", unescaped(&one_line(core))),
            Self::List(bullet) => {
                let indent = format!("\n{}", " ".repeat(bullet.len()));
                let items = core.split(ITEM).map(str::trim).filter(|item| !item.is_empty());
                let items = items.map(|it| format!("{bullet}{}\n", it.replace('\n', &indent)));
                format!("\n\n{}\n", String::from_iter(items))
            }
            Self::Table => table(core),
        }
    }
}

fn one_line(text: &str) -> String {
    text.split_ascii_whitespace().collect::<Vec<_>>().join(" ")
}

fn table(text: &str) -> String {
    let rows = || text.split(ROW).filter(|row| !row.trim().is_empty());
    let columns = rows().map(|row| row.split(CELL).count()).max().unwrap_or(1);
    let mut table = "\n\n".to_owned();
    for (index, row) in rows().enumerate() {
        table += &format!("| {} |", one_line(row).replace(CELL, " | "));
        if index == 0 {
            let missing = columns - row.split(CELL).count();
            table += &format!("{}\n|{}", " |".repeat(missing), "-|".repeat(columns));
        }
        table.push('\n');
    }
    table + "\n"
}

pub fn escaped(text: &str) -> String {
    let escape = |it: char| it.is_ascii_punctuation().then_some('\\').into_iter().chain([it]);
    text.chars().flat_map(escape).collect()
}

fn unescaped(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace('\\', "")).collect::<Vec<_>>().join("\\")
}

pub fn formula(source: &str, is_display: bool) -> String {
    let text = escaped(&one_line(&latex::readable(source)));
    if is_display { Shape::Block.around(&text) } else { text }
}

pub fn math(source: &str, is_display: bool) -> String {
    // A bar would end a table's cell.
    let text = one_line(&source.replace("\\|", "\\Vert ").replace('|', "\\vert "));
    match is_display {
        _ if text.is_empty() || source.contains(['$', '%']) => formula(source, is_display),
        true if text.contains('&') && !text.contains("\\begin") => {
            Shape::Block.around(&format!("$$\\begin{{aligned}}{text}\\end{{aligned}}$$"))
        }
        true => Shape::Block.around(&format!("$${text}$$")),
        false => format!("${text}$"),
    }
}

pub fn code_block(code: &str) -> String {
    let longest = code.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 3);
    format!("\n\n{fence}\n{}\n{fence}\n\n", code.trim_start_matches('\n').trim_end())
}

pub fn accented(letter: &str, accent: char) -> String {
    let combining = match accent {
        _ if letter.is_empty() => accent,
        '`' => '\u{300}',
        '\'' => '\u{301}',
        '^' => '\u{302}',
        '~' => '\u{303}',
        _ => '\u{308}',
    };
    format!("{letter}{combining}")
}

/// What a command without arguments stands for.
pub fn word(name: &str) -> Option<String> {
    let text = match name {
        "InputFile" | "OutputFile" | "Interaction" | "Scoring" | "Note" | "Notes" => {
            return Some(Shape::Heading("##").around(name.trim_end_matches("File")));
        }
        "par" | "bigskip" | "medskip" | "smallskip" => "\n\n",
        "newline" | "linebreak" => "  \n",
        "textbackslash" => "\\\\",
        "textasciitilde" => "\\~",
        "textless" => "\\<",
        "textgreater" => "\\>",
        "LaTeX" | "TeX" => name,
        "aa" => "å",
        "o" => "ø",
        "ae" => "æ",
        "ss" => "ß",
        "ref" => "\\#",
        _ => return None,
    };
    Some(text.to_owned())
}
